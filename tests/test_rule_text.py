"""The rules as English."""

import re

import pytest

from solitaire_gym import find_game
from solitaire_gym.games import BUILT_IN
from solitaire_gym.rule_text import rule_sections, rule_text, summary
from solitaire_gym.rules import Build, Pack
from solitaire_gym.tables.options import accepted_options, with_options

OTHER_VALUES = {
    "draw": [2],
    "redeals": [0, 5, None],
    "spaces": ["any", "kings", "none", "waste"],
    "auto_fill": ["none", "reserve", "waste", "stock"],
    "groups": ["single", "run", "suit_run", "any", "cells", "supermove", "one_or_all"],
    "face_down": [0, 1],
    "piles": [1, 5],
    "cells": [5],
    "suits": [1, 2],
    "depth": [3],
    "target": [100],
    "misses": [0, 1],
}
# Carpet's places are never the player's to fill, and Strategy is over once its foundations open.
WITHOUT_EFFECT = {("Carpet", "spaces"), ("Strategy", "worry_back")}


def rules(name, **options):
    return " ".join(rule_sections(with_options(find_game(name), options)).values())


def test_klondike_in_full():
    assert rule_sections(find_game("Klondike")) == {
        "Deal": "Shuffle one deck. The tableau is seven piles of 1, 2, 3, 4, 5, 6 and 7 cards, "
        "with only the top card of each face up. The other 24 cards are the face-down stock.",
        "Play": "Available for play: the top card of each tableau pile and the waste. An available "
        "card may go to a foundation or onto the tableau. A face-down card turns up when it is "
        "uncovered.",
        "Foundations": "The four foundations are built up in suit, from ace to king. A top card "
        "may move again, to the tableau.",
        "Tableau": "Build down in alternate colours: a card goes on a card of the other colour one "
        "rank higher. A run (face-up cards at the top of a pile, each properly built on the one "
        "beneath) may move as a unit, whole or in part. The lowest card moved must fit where it "
        "lands. A space takes only a king, or a group that starts with one. A whole pile may not "
        "move into a space.",
        "Stock": "At any time, draw: turn three cards, or as many as are left, face up onto the "
        "waste one by one. When the stock is empty you may turn the waste over, unshuffled, to be "
        "the stock again, any number of times.",
        "Goal": "Get all 52 cards onto the foundations. Each card there scores one point. The game "
        "is lost when no move is left.",
    }


@pytest.mark.parametrize(
    ("name", "options", "phrase"),
    [
        ("AgnesBernauer", {}, "only a card of the rank just below the base rank"),
        ("Alternation", {}, "cards 2, 4 and 6 of each pile face down"),
        ("Bisley", {}, "f5 to f8 are built down in suit, from king to ace"),
        ("BlockTen", {}, "Tens never leave"),
        ("Calculation", {}, "f3 is built up by threes in any suit, from three to king"),
        ("Canfield", {}, "The other 34 cards"),
        ("Canfield", {"wrap": False}, "the base rank and the rank just below it are not"),
        ("Congress", {"prefill": False}, "The other 96 cards"),
        ("DoubleJump", {}, "three places to its right"),
        ("Elisabeth", {}, "A reserve card never goes onto the tableau"),
        ("FreeCell", {"groups": "supermove"}, "doubles that limit"),
        ("Golf", {"dead_king": True}, "No tableau card may go on a king"),
        ("GrandfathersClock", {}, "f1 from ten to ace; f2 from jack to two"),
        ("Pyramid", {}, "A king is discarded alone"),
        ("Scorpion", {"face_down": 4}, "lowest four cards face down in the first four piles"),
        ("SeahavenTowers", {}, "the middle two dealt a card"),
        ("Spider", {"suits": 2}, "four sets of the ace to king of hearts and spades"),
        ("Windmill", {"worry_back": True}, "to an unlike foundation"),
        ("Yukon", {}, "the lowest 0, 1, 2, 3, 4, 5 and 6 are face down"),
    ],
)
def test_distinctive_rules_are_stated(name, options, phrase):
    assert phrase in rules(name, **options)


@pytest.mark.parametrize("game", BUILT_IN, ids=lambda game: game.name)
def test_every_option_changes_the_text(game):
    for name, option in accepted_options(game).items():
        values = {option.read(game), *OTHER_VALUES.get(name, (True, False))}
        if name == "groups" and game.tableau.spaces != "any":
            values.remove("supermove")  # Spaces do not count, so it is the same rule as "cells".
        texts = {rule_text(with_options(game, {name: value})) for value in values}
        assert len(texts) == len(values) or (game.name, name) in WITHOUT_EFFECT, name
        for text in texts:
            assert text.isascii()
            assert max(map(len, text.splitlines())) < 80
            assert not re.search(
                r"None\b(?! moves)|[{}]|\.\.|\S  | [,.]", text.replace("\n  ", " ")
            )


def test_no_two_games_read_the_same():
    assert len({rules(game.name) for game in BUILT_IN}) == len(BUILT_IN)


def test_summaries_are_one_short_line():
    assert (
        summary(find_game("FreeCell")) == "Eight piles built down in alternate colours; four cells."
    )
    assert all(re.fullmatch(r"[A-Z0-9].{10,170}\.", summary(game)) for game in BUILT_IN)


def test_a_declared_game_is_described_by_its_own_pack_and_steps():
    klondike = find_game("Klondike")
    tableau = klondike.tableau.but(build=Build((-1, -3), "same suit"))
    text = " ".join(
        rule_sections(klondike.variant("Mine", pack=Pack(ranks=10), tableau=tableau)).values()
    )
    assert "from ace to ten" in text
    assert "A space takes only a ten" in text
    assert "same suit one rank higher or three ranks higher" in text
    assert "king" not in text
