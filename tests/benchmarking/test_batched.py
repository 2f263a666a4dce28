"""Agents with `act_batch` or `reset` play the games that a plain agent would, under its guards."""

import os
import time

import numpy as np
import pytest

from env_helpers.benchmarks import first, games_played
from solitaire_agents import benchmark, evaluate, load_results, make
from solitaire_agents.benchmarking import batch_play
from solitaire_agents.cli import main
from solitaire_agents.players.making import BUILT_IN
from solitaire_agents.policy.shipped import WEIGHTS
from solitaire_gym import SolitaireEnv


def choice(memory, observation, allowed):
    """Depends on every observation since the deal began."""
    memory = (31 * memory + int(observation.sum())) % 1009
    return memory, allowed[memory % len(allowed)]


class Remembering:
    observation = "cards"

    def reset(self):
        self.memory = 0

    def act(self, view):
        self.memory, action = choice(self.memory, view.observation(), view.allowed_actions())
        return action


class RememberingMany:
    observation = "cards"
    memories = None

    def act_batch(self, observations, masks, starts):
        if self.memories is None:
            self.memories = np.full(len(masks), -1)
        assert masks.dtype == starts.dtype == bool
        self.memories[starts] = 0
        rows = zip(self.memories, observations, masks, strict=True)
        chosen = [choice(memory, seen, mask.nonzero()[0]) for memory, seen, mask in rows]
        self.memories[:], actions = zip(*chosen, strict=True)
        return actions


class First:
    """Does what `faults` says on the opening of each deal that it lists."""

    def __init__(self, faults=()):
        self.faults = {}
        for deal, fault in dict(faults).items():
            self.faults[SolitaireEnv("Golf").reset(options={"deal": deal})[0].tobytes()] = fault

    def act_batch(self, observations, masks, starts):
        actions = masks.argmax(1)
        for row in np.flatnonzero(starts):
            if fault := self.faults.get(observations[row].tobytes()):
                actions[row] = fault(masks[row])
        return actions


def played(game, agent, deals, **how):
    return games_played(benchmark(game, {"a": agent}, deals, **{"workers": 1, **how}))


@pytest.mark.parametrize("batch_size", [None, 1, 7, 40])
def test_a_recurrent_batch_plays_as_one_agent_that_is_reset(batch_size):
    games, deals = ["Golf", "LaBelleLucie", ("Klondike", {"step_limit": 9})], range(40, 15, -1)
    together = played(games, RememberingMany(), deals, batch_size=batch_size)
    assert together == played(games, Remembering, deals) and len(together) == 75


def test_a_batch_agent_plays_single_views_through_make_and_watch(tmp_path, monkeypatch):
    expected = evaluate("Golf", Remembering, 2, workers=1)
    env = SolitaireEnv("Golf")
    agent = make(RememberingMany, env)
    for deal in range(2):
        env.reset(options={"deal": deal})
        agent.reset()
        for action in expected.replay(deal).actions:
            assert agent.act(env.view()) == action
            env.step(action)
    monkeypatch.setattr(os, "batch_agent", RememberingMany, raising=False)
    saved = tmp_path / "game.json"
    watch = ["watch", "Golf", "--deal", "1", "--agent", "os:batch_agent", "--save", str(saved)]
    assert main(watch) == 0
    assert str(expected.replay(1).actions) in saved.read_text()


def test_a_new_agent_is_ready_to_act_on_the_observation_that_it_wants():
    env = SolitaireEnv("FreeCell")
    env.reset(options={"deal": 0})
    agent, cards = make(Remembering, env), SolitaireEnv("FreeCell", observation="cards")
    _, action = choice(0, cards.reset(options={"deal": 0})[0], env.view().allowed_actions())
    assert agent.act(env.view()) == action


def test_a_dict_of_observations_follows_its_row():
    class ByFeatures:
        observation, mask_in_observation = "moves", True

        def act_batch(self, observations, masks, starts):
            assert (observations["action_mask"] == masks).all()
            return observations["observation"]["actions"][:, 0]

    assert played("Golf", ByFeatures, 12, batch_size=5) == played("Golf", first, 12)


@pytest.mark.parametrize("name", [*BUILT_IN, WEIGHTS / "golf.safetensors"], ids=os.path.basename)
def test_every_shipped_agent_can_be_reset(name):
    env = SolitaireEnv("Golf")
    env.reset(options={"deal": 0})
    agent = make(name, env)
    agent.reset()
    assert env.action_masks()[agent.act(env.view())]


def assert_only_these_fail(agent, errors, deals, **how):
    results = benchmark("Golf", {"a": agent}, deals, **how)
    failures = results["Golf", "a"].failures
    assert failures.keys() == errors.keys()
    assert all(errors[deal] in failures[deal] for deal in errors)
    sound = played("Golf", first, [deal for deal in range(deals) if deal not in errors])
    assert sound.items() <= games_played(results).items()


def test_a_wrong_action_or_an_error_costs_only_its_own_deal():
    faults = {0: np.argmin, 3: lambda _: -1, 4: lambda _: 2**40, 9: lambda _: 1 / 0}
    faults[29] = faults[9]
    errors = {0: "masked", 3: "out of range", 4: "out of range", 9: "move 1: Zero", 29: "line"}
    assert_only_these_fail(First(faults), errors, 30, workers=1, batch_size=8)


def test_a_hang_or_a_death_costs_only_its_own_deal():
    agent = First({1: lambda _: time.sleep(99), 2: lambda _: os._exit(1)})
    errors = {1: "limit of 0.3 seconds", 2: "died"}
    assert_only_these_fail(agent, errors, 5, deal_seconds=0.3, batch_size=2)


@pytest.mark.parametrize("returned", [None, np.zeros(4), np.zeros((4, 1), int), [0]])
def test_an_agent_that_returns_no_actions_is_told_so_and_given_up(returned):
    class Wrong:
        def act_batch(self, observations, masks, starts):
            return returned

    failures = evaluate("Golf", Wrong, 100, workers=1, batch_size=4).failures
    assert "whole numbers of shape (4,)" in failures[0] and "not played" in failures[99]
    assert len(failures) == 100


def test_a_game_without_end_fails(monkeypatch):
    monkeypatch.setattr(batch_play, "MAX_MOVES", 50)
    endless = {"prune": False, "stall_limit": None, "step_limit": None}
    record = evaluate("TowersOfHanoi", First(), 3, workers=1, batch_size=2, **endless)
    assert all("not ended after 50" in record.failures[deal] for deal in range(3))


def test_an_interrupted_batch_resumes_and_another_agent_does_not(tmp_path):
    def interrupt(mask):
        raise KeyboardInterrupt

    how = {"out": tmp_path / "results.jsonl", "batch_size": 8}
    with pytest.raises(KeyboardInterrupt):
        played("Golf", First({40: interrupt}), 60, **how)
    assert 30 < load_results(how["out"])["Golf", "a"].deals <= 40
    assert played("Golf", First(), 60, **how) == played("Golf", first, 60)
    other = First(dict.fromkeys(range(60), lambda mask: mask.nonzero()[0][-1]))
    with pytest.raises(ValueError, match=r"plays deal .* differently"):
        played("Golf", other, 60, **how)
