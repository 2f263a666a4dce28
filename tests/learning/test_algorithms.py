import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import solitaire_agents
from solitaire_agents.policy.file import Policy, tensor_shapes
from solitaire_agents.policy.network import compile_network, logits_and_values
from solitaire_agents.training import Config, MoveA2C, MoveDQN, MovePolicy, MovePPO
from solitaire_agents.training.environment import TrainingEnv
from solitaire_agents.training.network import MoveNetwork, Positions
from solitaire_agents.training.packing import pack, take
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv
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
    env = TrainingEnv(Config(["Klondike", "Spider", "Pyramid"]).tables(), 12)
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
    shaped, plain = TrainingEnv(games, 8, shaping=True), TrainingEnv(games, 8)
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


@pytest.mark.parametrize("in_torch", [False, True])
def test_actions_are_drawn_with_their_stated_chances(in_torch):
    env = strict_env()
    policy = MovePPO("MovePolicy", env, seed=0).policy
    policy.network.logit.weight.data *= 30
    batch = tensors(take(pack(env.reset()), np.zeros(4000, int)))
    with torch.set_grad_enabled(in_torch):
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


@pytest.mark.parametrize("algorithm", SMALL)
def test_learning_in_a_loop_of_single_updates_goes_on_learning(algorithm):
    settings = SMALL[algorithm] | ({"learning_starts": 0} if algorithm is MoveDQN else {})
    model = algorithm("MovePolicy", strict_env(), seed=0, **settings)
    for _ in range(4):
        before = model.policy.weights()["embed.weight"]
        model.learn(8 * getattr(model, "n_steps", 1), reset_num_timesteps=False)
        assert model.policy.optimizer.param_groups[0]["lr"] == model.lr_schedule(1)
        assert not np.array_equal(model.policy.weights()["embed.weight"], before)


def test_within_one_call_the_learning_rate_still_falls():
    model = MovePPO("MovePolicy", strict_env(), **SMALL[MovePPO]).learn(4 * 8 * 16)
    assert model.policy.optimizer.param_groups[0]["lr"] == pytest.approx(model.lr_schedule(1) / 4)


def test_a_dqn_batch_from_one_environment_is_drawn_from_the_whole_buffer():
    env = make_vec_env("Golf", 1, observation="moves")
    model = MoveDQN("MovePolicy", env, learning_starts=10**6, buffer_size=1000, seed=0).learn(2500)
    samples = model.replay_buffer.sample(512)
    positions = Positions(samples.observations)
    assert len(positions.summary.unique(dim=0)) > 350  # 401 are expected
    taken = positions.actions == positions.spread(samples.actions[:, 0])
    assert (positions.sum(taken.float()) == 1).all()


@pytest.mark.parametrize("algorithm", SMALL)
@pytest.mark.parametrize("finished", [[1], [0, 1, 2]])
def test_a_finished_game_in_a_batch_gets_action_0(algorithm, finished):
    model = algorithm("MovePolicy", strict_env(), seed=0, **SMALL[algorithm])
    model.exploration_rate = 0.5
    observations, info = SolitaireVectorEnv("Klondike", 3, observation="moves").reset(seed=0)
    observations["actions"][finished], info["action_mask"][finished] = -1, 0
    for deterministic in (True, False):
        actions = model.predict(observations, deterministic=deterministic)[0]
        assert not actions[finished].any()
        assert info["action_mask"][range(3), actions].sum() == 3 - len(finished)


def test_choosing_a_move_reduces_only_floats(monkeypatch):
    """Some of torch's devices cannot reduce whole numbers."""
    reduced, scatter = [], torch.Tensor.scatter_reduce
    monkeypatch.setattr(
        torch.Tensor, "scatter_reduce", lambda t, *a, **k: reduced.append(t) or scatter(t, *a, **k)
    )
    env = strict_env()
    positions = Positions(tensors(env.reset()))
    positions.choose(torch.zeros(len(positions.actions), requires_grad=True), False)
    assert {each.dtype for each in reduced} == {torch.float32}


def test_normalised_features_are_refused():
    with pytest.raises(ValueError, match="norm_obs=False"):
        MovePPO("MovePolicy", VecNormalize(strict_env())).learn(1)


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
