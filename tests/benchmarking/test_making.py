import pickle
import zipfile
from collections import Counter

import gymnasium as gym
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import solitaire_agents
from solitaire_agents import benchmark, evaluate, make
from solitaire_agents.training.algorithms import ALGORITHMS
from solitaire_gym import SolitaireEnv
from solitaire_gym.sb3 import make_vec_env


@pytest.fixture
def env():
    env = gym.make("solitaire_gym/FreeCell-v0")
    env.reset(options={"deal": 1})
    return env


class Nth:
    def __init__(self, seed, n=0):
        self.seed, self.n = seed, n

    def act(self, view):
        return view.allowed_actions()[self.n]


def test_every_public_name_loads():
    assert all(getattr(solitaire_agents, name) for name in solitaire_agents.__all__)


def test_random_is_uniform_over_seeds_and_repeats_for_one(env):
    view = env.unwrapped.view()
    allowed = view.allowed_actions().tolist()
    counts = Counter(make("random", env, seed).act(view) for seed in range(200 * len(allowed)))
    assert sorted(counts) == allowed
    assert all(150 < count < 250 for count in counts.values())
    agent = make("Random", env, seed=5)
    assert len({agent.act(view) for _ in range(20)}) == 1


def test_a_class_gets_the_seed_and_its_options(env):
    agent = make(Nth, env, seed=3, n=-1)
    assert (agent.seed, agent.n) == (3, -1)


@pytest.mark.parametrize(
    ("agent", "options", "cause"),
    [
        ("gredy", {}, "Did you mean 'greedy'"),
        ("no_such_module:Agent", {}, "No module named 'no_such_module'"),
        ("json:Missing", {}, "no attribute 'Missing'"),
        ("random", {"nodes": 3}, "nodes"),
        (Nth(0), {"n": 1}, "Only an agent's class takes options"),
        (7, {}, "7 is not an agent"),
    ],
)
def test_mistakes_are_named(env, agent, options, cause):
    with pytest.raises(ValueError, match=cause):
        make(agent, env, **options)


def test_a_path_is_never_unpickled(env, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    (tmp_path / "model.zip").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(ValueError, match=r"model\.zip"):
        make(tmp_path / "model.zip", env)
    assert not (tmp_path / "sprung").exists()


def test_a_saved_sb3_model_is_called_what_it_is(env, tmp_path):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        archive.writestr("data", "{}")
    with pytest.raises(ValueError, match=r"as Stable-Baselines3 saves.*--agent my_module:model"):
        make(tmp_path / "model.zip", env)


def test_a_model_that_learned_from_normalised_observations_is_shown_them():
    env = VecNormalize(make_vec_env("Golf", 4))
    model = MaskablePPO("MlpPolicy", env, n_steps=8, batch_size=32, n_epochs=1, seed=0).learn(32)
    env.training, actions, done = False, [], False
    env.set_options({"deal": 0})
    observations = env.reset()
    while not done:
        chosen, _ = model.predict(observations, action_masks=env.action_masks(), deterministic=True)
        observations, _, (done, *_), _ = env.step(chosen)
        actions.append(chosen[0])
    assert evaluate("Golf", model, deals=1, workers=1).replay(0).actions == actions


def test_a_stock_maskable_ppo_model_plays_as_it_does_in_its_own_environment():
    env = SolitaireEnv("Golf", observation="cards")
    model = MaskablePPO("MlpPolicy", env, seed=0, device="cpu")
    evaluation = evaluate("Golf", model, deals=3)
    observation, _ = env.reset(options={"deal": 2})
    actions = []
    while not env.state.end:
        action, _ = model.predict(observation, action_masks=env.action_masks(), deterministic=True)
        actions.append(int(action))
        observation, *_ = env.step(action)
    assert evaluation.replay(2).actions == actions
    with pytest.raises(ValueError, match="does not fit Yukon"):
        evaluate("Yukon", model)


@pytest.mark.parametrize("algorithm", ["ppo", "dqn"])
def test_a_move_scoring_model_plays_as_its_saved_policy_does(algorithm, tmp_path):
    env = make_vec_env("Golf", n_envs=2, observation="moves")
    model = ALGORITHMS[algorithm](
        "MovePolicy", env, seed=0, device="cpu", policy_kwargs={"mixed_precision": False}
    )
    model.to_policy("Golf").save(tmp_path / "policy.safetensors")
    live, saved = benchmark("Golf", {"live": model, "saved": tmp_path}, deals=2, workers=1)
    assert not live.failures
    assert live.replay(1).actions == saved.replay(1).actions
