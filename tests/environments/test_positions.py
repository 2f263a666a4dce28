"""Positions as people type them, and positions that cannot be."""

import copy

import pytest

from env_helpers.positions import Table, run, up_to
from solitaire_gym import SolitaireEnv

_CLEAN = {
    "tableau": ["<KH> <QH> TH", "JH", "", "", "", "", ""],
    "foundations": up_to("KC KD 9H JS"),
    "stock": "KS",
    "waste": "QS",
}


@pytest.mark.parametrize(
    "pile",
    [
        "<KH> <QH> 10H",
        "<kh> <qh> th",
        "<K♥> <Q♡> 10♥️",
        "  <KH>\t< QH >   TH\r\n",
        "<KH>, <QH>, TH",
        "<KH><QH>TH",
        "<KH>\u00a0<QH>\u00a0TH",
    ],
)
def test_a_pile_is_read_as_people_type_it(pile):
    typed = copy.deepcopy(_CLEAN)
    typed["tableau"][0] = pile
    assert Table("Klondike", **typed).env.position() == _CLEAN


def test_suit_foundations_may_come_in_any_order():
    typed = _CLEAN | {"foundations": _CLEAN["foundations"][::-1]}
    assert Table("Klondike", **typed).env.position() == _CLEAN


def test_loading_starts_a_new_episode_and_leaves_the_position_alone():
    env, position = SolitaireEnv("Klondike", step_limit=2), copy.deepcopy(_CLEAN)
    env.reset(seed=0)
    env.step(0)
    info = env.reset(options={"position": position})[1]
    assert (info["deal"], info["score"], position) == (-1, 46, _CLEAN)
    assert not env.step(0)[3]


_KLONDIKE = [
    ({"tableau": ["<KH> <QH> 1H", "JH"]}, r"tableau\[0\], '1H' is not a card"),
    ({"tableau": ["<KH> <QH> TH", "JH", "KS"]}, r"1 of KS.*tableau\[2\], stock"),
    ({"waste": ""}, "missing.*QS"),
    ({"tableau": ["<KH> QH <TH>", "JH"]}, r"tableau\[0\] has TH face down on top"),
    ({"tableau": ["KH <QH> TH", "JH"]}, "QH face down on a face-up card"),
    ({"waste": "<QS>"}, "waste can hide 0 cards"),
    ({"tableau": [*_CLEAN["tableau"], ""]}, "tableau has 8 piles, and Klondike has 7"),
    ({"foundations": [*up_to("KC KD 9H"), "2S AS " + run("3", "JS")]}, "cannot begin with 2S"),
    ({"foundations": [*up_to("KC KD 9H"), "AS 3S 2S " + run("4", "JS")]}, "3S on AS"),
    ({"foundations": up_to("- - 9H JS"), "stock": "..."}, "stock and waste hold 28"),
    ({"redeals_left": 1}, "redeals_left is given, but there is no limit"),
    ({"base_rank": "7"}, "Klondike has no base_rank"),
    ({"tablau": []}, "Did you mean 'tableau'"),
]
_OTHERS = [
    ("FreeCell", {"tableau": ["..."]}, r"tableau\[0\] has 52 cards"),
    ("FreeCell", {"cells": ["KC KD"], "foundations": up_to("QC QD KH KS")}, r"cells\[0\] has 2"),
    ("Canfield", {"foundations": up_to("KC KD KH KS")}, "base_rank is missing"),
    ("LaBelleLucie", {"foundations": up_to("KC KD KH KS"), "redeals_left": 3}, "redeals_left"),
    ("Spiderette", {"tableau": ["KS"]}, "cannot all have left play"),
    ("Pyramid", {"tableau": ["6C"]}, "cannot all have left play"),
    ("Pyramid", {"tableau": ["", "6C", "7C"]}, r"tableau\[0\] is empty, though 6C still covers"),
    ("Accordion", {"tableau": ["6C", "", "7C"]}, "row has a gap"),
    ("Memo", {"tableau": ["2C", "2D"]}, "2C 2D are turned up together"),
    ("Memo", {"tableau": ["2C", "3C", "2D", "<3D>"]}, "shows 3 cards"),
    ("Findit", {"tableau": ["2C"], "stock": "2C"}, "2C is turned up and is the target"),
    ("Findit", {"tableau": ["<2C>", "<2C>"], "stock": "3C 3C"}, "holds both of 2C"),
    ("Osmosis", {"foundations": ["5H", "5S 6S"], "stock": "...", "base_rank": "5"}, "a rank that"),
    ("PokerSquares", {"tableau": ["2C 3C"], "stock": "..."}, r"tableau\[0\] has 2"),
]


@pytest.mark.parametrize(
    ("game", "position", "message"),
    [("Klondike", _CLEAN | change, message) for change, message in _KLONDIKE] + _OTHERS,
)
def test_an_impossible_position_names_its_card_or_pile(game, position, message):
    with pytest.raises(ValueError, match=f"Impossible {game} position: .*{message}"):
        Table(game, **position)
