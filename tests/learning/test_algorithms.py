import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO

import solitaire_agents
from solitaire_agents.policy.file import Policy, tensor_shapes
from solitaire_agents.policy.network import compile_network, logits_and_values
from solitaire_agents.training import Config, MoveA2C, MoveDQN, MovePolicy, MovePPO
from solitaire_agents.training.game_mix import GameMix
from solitaire_agents.training.network import MoveNetwork, Positions
from solitaire_agents.training.packing import pack, take
from solitaire_gym import SolitaireEnv
from solitaire_gym.sb3 import make_vec_env

SCRIPTS = Path(__file__).parents[2] / "scripts"
SMALL = {
    MovePPO: {"n_steps": 16, "batch_size": 64},
    MoveA2C: {},
    MoveDQN: {"learning_starts": 128, "batch_size": 32, "buffer_size": 256},
}


def strict_env(game="Klondike", **keywords):
    return make_vec_env(game, 8, observation="moves", illegal_action="raise", **keywords)


def tensors(batch):
    return {key: torch.as_tensor(array) for key, array in batch.items()}


def mixed_batch():
    env = GameMix(Config(["Klondike", "Spider", "Pyramid"]).tables(), 12)
    env.seed(0)
    return env.reset()


def seeded_network(width, mixed_precision=False):
    torch.manual_seed(0)
    return MoveNetwork(width, mixed_precision)


@pytest.mark.parametrize("width", [5, 64, 100])
def test_the_compiled_network_equals_the_torch_one(width):
    batch, network = mixed_batch(), seeded_network(width)
    weights = {name: weight.numpy() for name, weight in network.state_dict().items()}
    compiled = logits_and_values(
        compile_network(Policy(weights, (), {}), SolitaireEnv("Spider").tables), batch
    )
    for ours, theirs in zip(compiled, network(Positions(tensors(batch))), strict=True):
        assert ours.std() > 1e-3
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-5)


def test_a_batch_has_the_gradient_of_its_positions_taken_singly():
    batch, network = mixed_batch(), seeded_network(16)

    def plain(position):
        rows = (position["moves"].float() - network.centre) * network.row_scale
        embedded = network.embed(rows).relu()
        inputs = torch.cat([embedded.mean(0), position["summary"][0] * network.summary_scale])
        advice, outlook = network.heads(network.context(inputs).relu()).chunk(2)
        logits = network.logit((network.compare(embedded) + advice).relu())[:, 0]
        return logits.log_softmax(0)[0] + network.value(outlook.relu())[0]

    positions = Positions(tensors(batch))
    logits, values = network(positions)
    together = (positions.log_softmax(logits)[positions.starts] + values).sum()
    singly = sum(plain(tensors(take(batch, np.array([i])))) for i in range(positions.size))
    gradients = (
        torch.autograd.grad(loss, list(network.parameters())) for loss in (together, singly)
    )
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_shaping_pays_for_progress_and_the_value_gives_it_back():
    games = Config(["Spider", "Klondike"]).tables()
    shaped, plain = GameMix(games, 8, shaping=True), GameMix(games, 8)
    for env in (shaped, plain):
        env.seed(0)
        first = batch = env.reset()
    extra = np.zeros(8)
    for _ in range(5):
        actions = batch["actions"][batch["counts"].cumsum() - batch["counts"]]
        batch, rewards, dones, _ = shaped.step(actions)
        extra += rewards - plain.step(actions)[1]
        assert not dones[:4].any()
    assert extra[:4].any()
    assert not extra[4:].any()

    zeros = {name: np.zeros(shape, np.float32) for name, shape in tensor_shapes(1).items()}
    network = compile_network(Policy(zeros, (), {}, {"shaping": True}), games[0])
    gained = logits_and_values(network, batch)[1] - logits_and_values(network, first)[1]
    np.testing.assert_allclose(gained[:4], extra[:4], atol=1e-6)


def test_mixed_precision_stays_close():
    positions = Positions(tensors(mixed_batch()))
    outputs = (seeded_network(64, mixed)(positions) for mixed in (True, False))
    torch.testing.assert_close(*outputs, atol=0.02, rtol=0)


def test_actions_are_drawn_with_their_stated_chances():
    env = strict_env()
    policy = MovePPO("MovePolicy", env, seed=0).policy
    policy.network.logit.weight.data *= 30
    batch = tensors(take(pack(env.reset()), np.zeros(4000, int)))
    actions, _, log_probs = policy(batch)
    assert len(actions.unique()) > 1
    for action in actions.unique():
        drawn = actions == action
        assert drawn.float().mean() == pytest.approx(log_probs[drawn][0].exp().item(), abs=0.03)
    torch.testing.assert_close(policy.evaluate_actions(batch, actions)[1], log_probs)


@pytest.mark.parametrize("algorithm", SMALL)
def test_no_algorithm_ever_takes_a_masked_action(algorithm, tmp_path):
    model = algorithm("MovePolicy", strict_env(step_limit=12), seed=0, **SMALL[algorithm])
    before = model.policy.weights()
    model.learn(512)
    assert all(not np.array_equal(model.policy.weights()[name], before[name]) for name in before)

    model.save(tmp_path / "model")
    env = SolitaireEnv("Klondike", observation="moves")
    observation, info = env.reset(seed=1)
    loaded = algorithm.load(tmp_path / "model")
    assert info["action_mask"][loaded.predict(observation)[0]]
    action = model.predict(observation, deterministic=True)[0]
    assert solitaire_agents.make(loaded, env).act(env.view()) == action


def test_the_policy_works_in_sb3s_own_ppo():
    model = PPO(MovePolicy, strict_env("Golf"), n_steps=8, batch_size=32, n_epochs=1).learn(128)
    assert np.isfinite(model.logger.name_to_value["train/loss"])


def test_another_observation_is_refused():
    with pytest.raises(ValueError, match='observation="moves"'):
        MovePPO("MovePolicy", make_vec_env("Golf", 8))


def test_the_dqn_target_takes_its_maximum_over_the_moves_that_follow():
    # Every game is truncated by its first step, so the next position is never the new deal.
    env = strict_env(step_limit=1, deals=[2**32 + 5])
    model = MoveDQN("MovePolicy", env, learning_starts=10**6, seed=0).learn(64)
    model.q_net_target.network.value.bias.data.fill_(-50)  # Below a masked action's, were that 0.
    samples = model.replay_buffer.sample(32)
    q_values = model.q_net_target(samples.next_observations)
    assert not samples.dones.any()
    single = SolitaireEnv("Klondike")
    for action, q in zip(samples.actions[:, 0].tolist(), q_values, strict=True):
        single.reset(options={"deal": 2**32 + 5})
        allowed = single.step(action)[4]["action_mask"].astype(bool)
        assert q[allowed].min() > q[~allowed].max()
        assert q.max().item() == pytest.approx(-50, abs=5)


@pytest.mark.parametrize("name", ["ppo", "a2c", "dqn", "maskable_ppo"])
def test_the_scripts_run(name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["script", "AuldLangSyne", "2000"])
    runpy.run_path(str(SCRIPTS / f"train_{name}.py"))
    assert "greedy" in capsys.readouterr().out
