"""The rules of the puzzles. A pile is written from its bottom to its top."""

from collections import Counter

import numpy as np
import pytest

from env_helpers.play import random_states
from env_helpers.positions import Table, run
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv
from solitaire_gym.cards import RANKS
from solitaire_gym.constants import NO_MOVE, WON


def test_accordion_covers_one_or_three_places_to_the_left():
    table = Table("Accordion", tableau=["5C", "9D", "9H", "2C"], stock="KS")
    assert table.moves == {"9H>t2", "2C>t1", "deal"}
    assert table.play("2C>t1", "deal")["tableau"] == ["2C", "9D", "9H", "KS"]


def test_double_jump_covers_three_places_to_the_right_and_wins_with_three_left():
    table = Table("DoubleJump", tableau=["5C", "9D", "9H", "2C"], stock="9S")
    assert table.moves == {"5C>t4", "deal"}
    assert table.play("5C>t4")["tableau"] == ["9D", "9H", "5C"] and not table.info["end"]
    assert table.play("deal", "9D>t4").info["is_success"]


def gaps_rows(*rows):
    return [card.strip("_") for row in rows for card in row.split()]


_GAPS = gaps_rows(
    "2C 3C 4C _  6C 7C 8C 9C TC JC QC KC _",
    "_  3D 4D 5D 6D 7D 8D 9D TD JD QD KD 5C",
    "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH _",
    "2S 2D 3S 4S 5S 6S 7S 8S 9S TS JS QS KS",
)


def test_a_gap_takes_its_left_neighbours_successor_or_at_the_left_end_a_two():
    table = Table("Gaps", tableau=_GAPS)
    assert table.moves == {"5C>t4", "2C>t14", "2D>t14", "2H>t14", "2S>t14", "redeal"}
    assert table.info["score"] == 3 + 0 + 12 + 1
    assert table.play("2H>t14").info["score"] == 3 + 1 + 0 + 1


def test_a_redeal_of_gaps_keeps_the_runs_and_leaves_a_gap_after_each():
    places = Table("Gaps", tableau=_GAPS).play("redeal")["tableau"]
    assert [place for place, card in enumerate(places) if not card] == [3, 13, 38, 40]
    assert (places[:3], places[26:40]) == (_GAPS[:3], _GAPS[26:40])
    assert places != _GAPS and sorted(places) == sorted(_GAPS)


@pytest.mark.parametrize("groups", ["single", "run", "any"])
def test_a_finished_pile_of_the_fifteen_puzzle_no_longer_moves(groups):
    finished = [f"{rank}C {rank}D {rank}H {rank}S" for rank in RANKS[2:]]
    tableau = ["AC AD AH", "2C 2D 2H AS", "2S", *finished]
    table = Table("FifteenPuzzle", {"groups": groups}, tableau=tableau)
    assert {move[0] for move in table.moves} <= {"A", "2"}
    assert table.info["score"] == 44
    assert not table.play("AS>t1").moves_of("A") and table.info["score"] == 48


def test_hanoi_puts_a_card_on_any_higher_one():
    table = Table("TowersOfHanoi", tableau=["9H 8H 2H", "AH 3H 4H 7H", "6H 5H"])
    assert table.moves == {"2H>t2", "2H>t3", "5H>t2"} and table.info["score"] == 2


def test_clock_puts_the_card_in_hand_under_its_pile_and_ends_on_the_fourth_king():
    placed = [f"{rank}C {rank}D {rank}H {rank}S" for rank in RANKS[2:12]]
    tableau = ["AC AD AH <KS>", "2C 2D 2H <2S>", *placed, "KC KD KH"]
    table = Table("Clock", tableau=tableau, cells=["AS"]).play("deal")
    assert (table["tableau"][0], table["cells"]) == ("AS AC AD AH", ["KS"])
    assert (table.play("deal").info["end"], table.info["score"]) == (NO_MOVE, 51)


def test_clock_wins_one_deal_in_13():
    deals, env = 20_000, SolitaireVectorEnv("Clock", 2000)
    wins = 0
    for first in range(0, deals, env.num_envs):
        env.reset(options={"deal": range(first, first + env.num_envs)})
        # A win takes all 52 moves, which leaves no time to win a second deal.
        wins += sum(env.step(np.zeros(2000, int))[-1]["is_success"].sum() for _ in range(52))
    assert wins / deals == pytest.approx(1 / 13, abs=3.3 * (12 / 13**2 / deals) ** 0.5)


def poker_points(hand):
    ranks = sorted(RANKS.index(card[0]) for card in hand)
    shape = sorted(Counter(ranks).values(), reverse=True)
    flush = len({card[1] for card in hand}) == 1
    if ranks in (list(range(ranks[0], ranks[0] + 5)), [0, 9, 10, 11, 12]):
        return 30 if flush else 12
    return (
        8
        if flush
        else {(4, 1): 16, (3, 2): 10, (3, 1): 6, (2, 2): 3, (2, 1): 1}.get(tuple(shape[:2]), 0)
    )


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("TS JS QS KS AS", 30),
        ("3H AH 2H 5H 4H", 30),
        ("9C 9D 9H 2C 9S", 16),
        ("AC 2D 3C 4C 5C", 12),
        ("AC KD QC JC TC", 12),
        ("4C 4D 4H KC KD", 10),
        ("QC KC AC 2C 3C", 8),
        ("4C 4D 4H KC QD", 6),
        ("4C 4D 5H KC KD", 3),
        ("4C 4D 5H KC QD", 1),
        ("QC KD AC 2C 3C", 0),
    ],
)
def test_a_poker_line_scores_when_its_fifth_card_lands(hand, points):
    *placed, last = hand.split()
    table = Table("PokerSquares", tableau=placed, stock=f"... {last}")
    assert table.info["score"] == 0 and len(table.moves) == 21
    assert table.play(f"{last}>t5").info["score"] == points == poker_points(hand.split())


def test_poker_squares_ends_after_25_cards_with_the_total_of_its_ten_lines():
    env, rng, ends = SolitaireEnv("PokerSquares", target=15), np.random.default_rng(0), set()
    for deal in range(60):
        env.reset(options={"deal": deal})
        for _ in range(25):
            info = env.step(rng.choice(env.state.allowed_actions()))[-1]
        grid = np.reshape(env.position()["tableau"], (5, 5))
        total = sum(map(poker_points, [*grid, *grid.T]))
        assert (info["score"], info["end"]) == (total, WON if total >= 15 else NO_MOVE)
        ends.add(info["end"])
    assert ends == {WON, NO_MOVE}


def test_memo_shows_a_miss_until_the_next_turn_and_removes_a_pair():
    table = Table("Memo", tableau=["<2C>", "<3C>", "<2D>", "<3D>"]).play("turn t1")
    assert table.moves == {"turn t2", "turn t3", "turn t4"}
    assert table.play("turn t2")["tableau"][:2] == ["2C", "3C"] and table["misses_left"] == 79
    assert table.play("turn t1")["tableau"][:2] == ["2C", "<3C>"]
    assert table.play("turn t3")["tableau"][:4] == ["", "<3C>", "", "<3D>"]


def test_one_miss_more_than_the_limit_loses():
    table = Table("Memo", {"misses": 1}, tableau=["<2C>", "<3C>", "<2D>", "<3D>"])
    assert table.play("turn t1", "turn t2").info["end"] == 0
    assert table.play("turn t1", "turn t2").info["end"] == NO_MOVE


def test_findit_wants_the_targets_twin():
    table = Table("Findit", tableau=["<2C>", "<2D>", "<3C>"], stock="3C 2C 2D").play("turn t1")
    assert (table["tableau"][0], table["misses_left"]) == ("2C", 79)
    assert table.moves == {"turn t2", "turn t3"}
    table.play("turn t2")
    assert (table["tableau"][:3], table["stock"]) == (["<2C>", "", "<3C>"], "3C 2C")
    assert table.env.view().position()["stock"] == "<??> 2C"


def test_findit_keeps_its_two_decks_apart():
    deck = sorted(card for suit in "CDHS" for card in run("A", "K" + suit).split())
    env = SolitaireEnv("Findit")
    next(random_states(env, np.random.default_rng(0), 1))
    for position in (env.position(), env.view().sample(0).position()):
        assert sorted(position["stock"].split()) == deck
        assert position["stock"].split() != [card.strip("<>") for card in position["tableau"]]
