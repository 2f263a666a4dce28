"""TriPeaks: three peaks whose covered cards lie face down."""

import pytest

from solitaire_gym import GameState, make_tables
from solitaire_gym.cards import card_text

LEFT_PEAK = [
    *("<9C>", "", ""),
    *("<KD>", "<5S>", "", "", "", ""),
    *("AH", "2H", "7D", "", "", "", "", "", ""),
    *[""] * 10,
]


def playing(tableau, top):
    used = {card.strip("<>") for card in (*tableau, top)}
    rest = [card for card in map(card_text, range(1, 53)) if card not in used]
    position = {"tableau": tableau, "foundations": [" ".join([*rest, top])], "stock": ""}
    return GameState(make_tables("TriPeaks")).start_position(position)


def take(state, card):
    (action,) = [a for a in state.allowed_actions() if card_text(state.move(a).card) == card]
    state.step(action)


def test_the_deal_shows_the_bottom_row_and_one_card_to_start():
    position = GameState(make_tables("TriPeaks")).start_deal(0).position()
    assert [pile.startswith("<") for pile in position["tableau"]] == [True] * 18 + [False] * 10
    assert (len(position["stock"].split()), len(position["foundations"][0].split())) == (23, 1)


def test_a_card_turns_up_once_both_of_its_covers_are_gone():
    state = playing(LEFT_PEAK, "3S")
    take(state, "2H")
    assert state.position()["tableau"][3:5] == ["<KD>", "<5S>"]
    take(state, "AH")
    assert state.position()["tableau"][:5] == ["<9C>", "", "", "KD", "<5S>"]
    take(state, "KD")  # The ranks wrap.
    assert state.score == 25


def test_clearing_the_peaks_wins():
    state = playing(["9C", *[""] * 27], "TC")
    take(state, "9C")
    assert (state.end, state.score) == (1, 28)


def test_a_face_down_card_needs_a_cover():
    with pytest.raises(ValueError, match=r"tableau\[0\] is face down, though nothing covers it"):
        playing(["<9C>", *[""] * 27], "TC")
