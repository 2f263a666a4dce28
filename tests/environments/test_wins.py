"""Every game can be won through `step`, from a position a few moves from the end."""

from collections import Counter
from heapq import heappop, heappush

import gymnasium as gym
import pytest

import solitaire_gym
from env_helpers.play import after, every_game
from env_helpers.positions import completed, run
from solitaire_gym import rules
from solitaire_gym.cards import RANKS, RED_SUITS, SUITS
from solitaire_gym.constants import WON

_SETS = [f"{rank}C {rank}D {rank}H {rank}S" for rank in RANKS]
_ROWS = [[*run("2", "K" + suit).split(), ""] for suit in SUITS]
_LAST_RUN = {"tableau": ["KS QS JS TS 9S 8S 7S", "6S 5S 4S", "3S 2S AS"]}
_LAST_PAIR = {"tableau": ["6C", "", "6D"]}
_ENDGAMES = {
    **dict.fromkeys(["Spider", "Spiderette", "WillOTheWisp", "SimpleSimon", "Scorpion"], _LAST_RUN),
    **dict.fromkeys(["SimplePairs", "MonteCarlo", "Nestor", "Doublets"], _LAST_PAIR),
    "Pyramid": {"tableau": ["6C", "KD"], "stock": "7D"},
    "FivePiles": {"tableau": ["6C 7D"], "stock": "KD"},
    "FourteenOut": {"tableau": ["6C AD", "8D KD"]},
    "BlockTen": {"tableau": ["TC", "TD", "TH", "TS", "4C", "6D", "QC", "QD"]},
    "AcesUp": {"tableau": ["AC 2C", "AD"], "stock": "AH AS"},
    "Accordion": {"tableau": ["6C", "6D"], "stock": "7D"},
    "DoubleJump": {"tableau": ["6C", "2D", "3H"], "stock": "6S"},
    "Gaps": {"tableau": [*_ROWS[0], *_ROWS[1], *_ROWS[2], "", *_ROWS[3][1:-1], "2S"]},
    "FifteenPuzzle": {"tableau": ["AC AD AH 2S", "2C 2D 2H AS", *_SETS[2:]]},
    "TowersOfHanoi": {"tableau": ["9H 8H 7H 6H 5H 4H", "3H 2H AH"]},
    "Clock": {"tableau": ["AC AD AH <KS>", *_SETS[1:12], "KC KD KH"], "cells": ["AS"]},
    "PokerSquares": {
        "tableau": [*(rank + suit for suit in SUITS for rank in "23456"), "7S", "8S", "9S"],
        "stock": "... JS TS",
    },
    "Memo": {"tableau": ["<6C>", "<7C>", "<6D>", "<7D>"]},
    "Findit": {"tableau": ["<6C>", "<7C>"], "stock": "6C 7C"},
}


def filled_foundations(game):
    """The whole pack laid on the foundations, as their declaration has it, from an ace as base."""
    left = Counter({rank + suit: game.pack.copies for suit in SUITS for rank in RANKS})
    piles = []
    for foundation in game.foundations.piles:
        start = foundation.start if isinstance(foundation.start, int) else rules.ACE
        pile, suits = [], foundation.suit or SUITS
        for place in range(min(foundation.length or 13, left.total())):
            rank = RANKS[(start - 1 + place * max(foundation.build.steps)) % 13]
            suit = next(suit for suit in suits if left[rank + suit])
            pile.append(rank + suit)
            left[rank + suit] -= 1
            suits = {
                rules.ANY_SUIT: SUITS,
                rules.SAME_SUIT: suit,
                rules.ALTERNATE_COLORS: "CS" if suit in RED_SUITS else RED_SUITS,
            }[foundation.build.suits]
        piles.append(pile)
    return piles


def endgame(game):
    if not game.foundations:
        return _ENDGAMES[game.name]
    piles = filled_foundations(game)
    last = next(pile for pile in reversed(piles) if pile)
    cards = [last.pop() for _ in range(3)]
    position = {"foundations": [" ".join(pile) for pile in piles]}
    if game.foundations.base:
        position["base_rank"] = "A"
    if game.has_waste:
        return position | {"stock": " ".join(cards[:2]), "waste": cards[2]}
    if game.stock and game.goal != "clear tableau":
        return position | {"stock": " ".join(cards)}
    return position | {"tableau": cards}


def winning_line(start):
    """Search the highest scores first."""
    waiting, seen = [(0, 0, start, [])], set()
    while waiting:
        *_, state, line = heappop(waiting)
        for action in state.allowed_actions():
            successor = after(state, action)
            if successor.end == WON:
                return [*line, action]
            if (key := str(successor.position())) not in seen:
                seen.add(key)
                heappush(waiting, (-successor.score, len(seen), successor, [*line, action]))
    raise AssertionError("The position cannot be won.")


@every_game
@pytest.mark.parametrize("reward", ["score", "win"])
def test_a_win_ends_the_game_and_pays_1_on_top_of_the_score(game, reward):
    env = gym.make(solitaire_gym.env_id(game), reward=reward, illegal_action="raise")
    core = env.unwrapped
    _, start = env.reset(seed=0, options={"position": completed(core, endgame(core.game))})
    steps = [env.step(action) for action in winning_line(core.state)]
    assert not any(terminated or info["is_success"] for _, _, terminated, _, info in steps[:-1])
    _, _, terminated, truncated, info = steps[-1]
    assert (terminated, truncated, info["is_success"], info["end"]) == (True, False, True, WON)
    assert start["score"] < info["score"] == core.tables.top_score
    assert not info["action_mask"].any()
    gain = (info["score"] - start["score"]) / core.tables.top_score if reward == "score" else 0
    assert sum(step[1] for step in steps) == pytest.approx(1 + gain)
