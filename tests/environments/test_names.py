"""Games by the names that people give them."""

import pytest

from solitaire_gym import find_game
from solitaire_gym.games import BUILT_IN


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("Spider Solitaire", "Spider"),
        ("golf solitaire", "Golf"),
        ("Clock Patience", "Clock"),
        ("Russian Solitaire", "RussianSolitaire"),
        ("Spanish Solitaire", "SpanishPatience"),
        ("Solitaire: Klondike", "Klondike"),
        ("The Fan", "Fan"),
        ("40 Thieves", "FortyThieves"),
        ("Streets & Alleys", "StreetsAndAlleys"),
        ("Will o' the Wisp", "WillOTheWisp"),
    ],
)
def test_a_name_as_it_is_said(said, name):
    assert find_game(said).name == name


def test_every_name_and_alias_takes_either_word():
    for game in BUILT_IN:
        for name in (game.name, *game.aliases):
            assert find_game(f"{name} Solitaire") is find_game(f"{name} patience") is game, name


@pytest.mark.parametrize(
    ("said", "meant"), [("Spyder Solitaire", "Spider"), ("Solitaire", "Klondike")]
)
def test_a_suggestion_goes_by_the_name_itself(said, meant):
    with pytest.raises(ValueError, match=f"Did you mean '{meant}'"):
        find_game(said)
