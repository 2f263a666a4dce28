"""How episodes end, what they pay, and that they do end."""

import gymnasium as gym
import numpy as np
import pytest

from env_helpers.play import every_game, rng_for
from env_helpers.positions import Table, up_to
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, sample_actions
from solitaire_gym.constants import NO_MOVE, RUNNING, STALLED, STEP_LIMIT, WON
from solitaire_gym.sb3 import make_vec_env

# Clock has one move at every turn, and this position is won with the third.
_CLOCK = {
    "tableau": [
        "AC AD AH <2S>",
        "2C 2D 2H <KS>",
        *(f"{rank}C {rank}D {rank}H {rank}S" for rank in "3456789TJQ"),
        "KC KD KH",
    ],
    "cells": ["AS"],
}


@every_game
def test_no_policy_plays_for_ever_or_earns_more_than_its_score(game):
    """First legal, last legal and random play end by themselves, with no step limit to help."""
    env, rng = SolitaireVectorEnv(game, 12, step_limit=None), rng_for(game)
    info = env.reset(seed=0)[-1]
    running, returns, first_scores = np.ones(12, bool), np.zeros(12), info["score"]
    for _ in range(5000):
        masks = info["action_mask"]
        actions = sample_actions(masks, rng)
        actions[:4], actions[4:8] = (
            masks[:4].argmax(1),
            masks.shape[1] - 1 - masks[4:8, ::-1].argmax(1),
        )
        _, rewards, terminated, truncated, info = env.step(actions)
        returns += rewards
        gains = (info["score"] - first_scores) / env.tables.top_score + info["is_success"]
        assert np.allclose(returns[running], gains[running]) and not truncated.any()
        running &= ~terminated
        if not running.any():
            return
    pytest.fail("A game is still running.")


def shuttle(table, moves, most=10_000):
    """Repeat the moves until the game ends or one is masked, and return how many were made."""
    for count in range(most):
        if table.info["end"] or moves[count % len(moves)] not in table.moves:
            return count
        table.play(moves[count % len(moves)])
    return most


@pytest.mark.parametrize(
    ("moves", "allowed_with_prune"),
    [(["QH>t2", "QH>t1"], 1), (["QH>f3", "QH>t1"], 1), (["deal", "redeal"], 1)],
)
def test_going_round_in_circles_earns_nothing_and_ends(moves, allowed_with_prune):
    position = {"tableau": ["KC QH", "KS"], "foundations": up_to("QC KD JH QS"), "stock": "KH"}
    assert shuttle(Table("Klondike", {"prune": True}, **position), moves) == allowed_with_prune

    table = Table("Klondike", {"step_limit": 50}, **position)
    assert (shuttle(table, moves), table.info["end"]) == (50, STEP_LIMIT)

    table = Table("Klondike", {"stall_limit": 9}, **position)
    assert shuttle(table, moves) in (9, 10) and table.info["end"] == STALLED

    table = Table("Klondike", **position)
    assert sum(table.play(move).reward for move in moves * 3) == pytest.approx(0)


def test_the_stall_count_is_observed_and_progress_clears_it():
    position = {"tableau": ["KC QH", "KS"], "foundations": up_to("QC KD JH QS"), "stock": "KH"}
    table = Table("Klondike", {"stall_limit": 1000}, **position)
    shuttle(table, ["QH>t2", "QH>t1"], 300)
    assert table.observation[-1, 3:5].tolist() == [300 % 256, 1]
    assert table.play("deal").observation[-1, 3:5].tolist() == [0, 0]


@pytest.mark.parametrize(("limit", "end"), [(2, STEP_LIMIT), (3, WON), (4, WON)])
def test_a_win_on_the_last_allowed_step_is_a_win_on_every_path(limit, end):
    flags, start, steps = (end == WON, end != WON), {"position": _CLOCK}, range(min(limit, 3))

    single = gym.make("solitaire_gym/Clock-v0", step_limit=limit)
    single.reset(options=start)
    results = [single.step(0)[2:4] for _ in steps]
    assert results == [(False, False)] * (len(steps) - 1) + [flags]

    for keyword in ("step_limit", "max_episode_steps"):
        vector = gym.make_vec("solitaire_gym/Clock-v0", 1, **{keyword: limit})
        vector.reset(options=start)
        assert [tuple(np.ravel(vector.step([0])[2:4])) for _ in steps] == results

    adapter = make_vec_env("Clock", step_limit=limit)
    adapter.set_options(start)
    adapter.reset()
    _, _, done, (info,) = [adapter.step(np.array([0])) for _ in steps][-1]
    assert done.all() and (info["is_success"], info["TimeLimit.truncated"]) == flags


def test_illegal_actions_count_toward_the_step_limit_and_the_last_mask_stays():
    env = SolitaireEnv("Clock", step_limit=3)
    env.reset(seed=0)
    infos = [env.step(1)[-1] for _ in range(3)]
    assert [info["end"] for info in infos] == [RUNNING, RUNNING, STEP_LIMIT]
    assert infos[-1]["action_mask"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("position", "end", "reward"),
    [
        ({"tableau": ["5C"], "foundations": ["... 9H"]}, NO_MOVE, 0),
        ({"foundations": ["..."]}, WON, 1),
    ],
)
def test_a_start_that_is_dead_or_won_offers_one_pass(position, end, reward):
    table = Table("Golf", **position)
    assert (table.moves, table.info["end"], table.info["is_success"]) == ({"pass"}, RUNNING, False)
    assert (table.play("pass").info["end"], table.reward) == (end, reward)


def test_a_deal_with_no_opening_move_is_not_dealt_again():
    env = SolitaireVectorEnv("BlockTen", 2000)
    info = env.reset(seed=0)[-1]
    dead = info["action_mask"][:, -1] == 1
    assert dead.any() and info["action_mask"].any(1).all()
    info = env.step(info["action_mask"].argmax(1))[-1]
    assert (info["end"][dead] == NO_MOVE).all()


def test_the_stall_limit_is_off_by_default_without_prune():
    assert SolitaireEnv("FreeCell", prune=False).tables.stall_limit is None
    assert SolitaireEnv("FreeCell").tables.stall_limit


def test_the_limits_leave_room_for_the_longest_best_play_in_hanoi():
    tables = SolitaireEnv("TowersOfHanoi").tables
    assert min(tables.stall_limit, tables.step_limit) > 350
