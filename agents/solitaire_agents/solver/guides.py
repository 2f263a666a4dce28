"""What the search tries first. A guide changes how soon a win is found, never a verdict."""

from dataclasses import dataclass

from solitaire_gym import rules
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import whole_number


@dataclass(frozen=True)
class Guide:
    """The cost of each feature of a position, and how the two queues share the work."""

    cards_left: int = 4
    """Each point of score still needed."""
    above_lower: int = 0
    """Each card that lies above one of lower rank."""
    above_lower_in_suit: int = 0
    broken_link: int = 0
    """Each tableau card on one that would not take it."""
    off_suit_link: int = 0
    face_down: int = 0
    tall_pile: int = 0
    """A quarter of the square of each tableau pile's height."""
    full_pile: int = 0
    unsorted_pile: int = 0
    """Each pile with a broken link."""
    full_cell: int = 0
    no_room: int = 0
    """No cell or pile is empty."""
    stock_card: int = 0
    waste_card: int = 0
    reserve_card: int = 0
    above_wanted: int = 0
    """Each card above one that a foundation takes."""
    uneven_foundations: int = 0
    uneven_ranks: int = 0
    """Each pair of tableau cards of equal rank."""
    chance_used: int = 0
    """Each redeal, merci or miss."""
    mobility: int = 0
    """Taken off for each legal move."""
    kinship: int = 0
    """Each pair in a grid that differs in suit along a row, or in rank down a column."""
    step: int = 4
    """Every four moves made, in the greedy queue."""
    noise: int = 0
    stage_size: int = 0
    """The stock cards that make a row of the greedy queue; with 0 it has one row."""
    greedy_turn: int = 1
    beam_turn: int = 1
    widening: int = 8
    """A sweep through a queue's rows adds about one part in so many to the search."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            whole_number(name, value, int(name == "widening"), 1000)
        if not self.greedy_turn + self.beam_turn:
            raise ValueError("greedy_turn and beam_turn cannot both be 0")


GUIDES = {
    "cells": Guide(
        cards_left=23,
        above_lower=12,
        above_lower_in_suit=7,
        broken_link=12,
        full_pile=3,
        unsorted_pile=1,
        full_cell=15,
        above_wanted=8,
        uneven_foundations=8,
        step=3,
        greedy_turn=3,
    ),
    "spaces": Guide(
        cards_left=21,
        above_lower=10,
        above_lower_in_suit=4,
        broken_link=21,
        off_suit_link=11,
        full_pile=30,
        unsorted_pile=11,
        no_room=6,
        reserve_card=6,
        above_wanted=9,
        uneven_foundations=2,
        step=24,
    ),
    "fans": Guide(
        cards_left=45,
        above_lower=16,
        above_lower_in_suit=3,
        broken_link=4,
        tall_pile=1,
        full_pile=1,
        unsorted_pile=1,
        above_wanted=3,
        chance_used=30,
        step=6,
    ),
    "any group": Guide(
        cards_left=2,
        above_lower=3,
        above_lower_in_suit=4,
        broken_link=2,
        face_down=14,
        full_pile=3,
        stock_card=9,
        uneven_foundations=2,
        mobility=1,
        step=3,
    ),
    "passes": Guide(
        cards_left=10,
        above_lower=1,
        above_lower_in_suit=9,
        broken_link=3,
        face_down=6,
        stock_card=5,
        waste_card=6,
        reserve_card=50,
        uneven_foundations=1,
        chance_used=100,
        mobility=1,
        step=3,
    ),
    "one pass": Guide(
        cards_left=10,
        above_lower=6,
        above_lower_in_suit=11,
        broken_link=2,
        full_pile=5,
        unsorted_pile=1,
        stock_card=2,
        waste_card=5,
        face_down=6,
        reserve_card=3,
        above_wanted=1,
        uneven_foundations=2,
        mobility=1,
        step=2,
        stage_size=1,
    ),
    "row deals": Guide(
        cards_left=16,
        above_lower=11,
        above_lower_in_suit=1,
        broken_link=17,
        face_down=10,
        full_pile=5,
        unsorted_pile=1,
        full_cell=13,
        stock_card=3,
        reserve_card=7,
        above_wanted=3,
        uneven_foundations=3,
        mobility=1,
        step=2,
        stage_size=1,
    ),
    "runs": Guide(
        cards_left=2,
        above_lower=1,
        above_lower_in_suit=2,
        broken_link=30,
        off_suit_link=46,
        face_down=1,
        full_pile=11,
        unsorted_pile=2,
        no_room=1,
        stock_card=14,
        mobility=1,
        step=1,
        stage_size=1,
        greedy_turn=3,
    ),
    "by hand": Guide(
        cards_left=17,
        above_lower=24,
        above_lower_in_suit=21,
        full_pile=10,
        stock_card=9,
        above_wanted=1,
        uneven_foundations=2,
        step=10,
        stage_size=1,
    ),
    "one foundation": Guide(
        cards_left=15,
        tall_pile=8,
        full_pile=1,
        stock_card=2,
        uneven_ranks=18,
        mobility=1,
        step=0,
        greedy_turn=0,
    ),
    "no building": Guide(
        cards_left=22,
        tall_pile=2,
        full_pile=4,
        stock_card=1,
        waste_card=7,
        uneven_foundations=2,
        uneven_ranks=1,
        chance_used=54,
        step=3,
        stage_size=1,
    ),
    "discards": Guide(
        cards_left=13,
        tall_pile=5,
        full_pile=9,
        stock_card=2,
        waste_card=2,
        uneven_ranks=3,
        chance_used=57,
        mobility=1,
        step=3,
        stage_size=1,
    ),
    "memory": Guide(chance_used=8, step=0, beam_turn=0),
    "poker": Guide(cards_left=1, kinship=8, step=0, greedy_turn=0),
    "tower": Guide(cards_left=0, beam_turn=0),
    "other": Guide(
        cards_left=8,
        broken_link=3,
        tall_pile=1,
        full_pile=1,
        stock_card=5,
        chance_used=73,
        mobility=1,
        step=2,
    ),
}


def kind_of(game: Game) -> str:
    """The key of the game's guide, from its mechanics."""
    tableau, onto = game.tableau, game.stock.onto if game.stock else None
    match game.mechanic:
        case rules.Memory():
            return "memory"
        case rules.PokerLines():
            return "poker"
        case rules.Tower():
            return "tower"
        case None | rules.FinishedRuns() if tableau and tableau.groups == "any":
            return "any group"
        case rules.FinishedRuns():
            return "runs"
        case None if tableau and tableau.build:
            if onto == "waste":
                return "one pass" if game.redeals == 0 else "passes"
            if onto:
                return "by hand" if onto == "by hand" else "row deals"
            if game.cells:
                return "cells"
            return "spaces" if tableau.spaces == "any" else "fans"
        case None if game.foundations and len(game.foundations.piles) == 1:
            return "one foundation"
        case None:
            return "no building"
        case rules.Pairs() | rules.Outranked():
            return "discards"
    return "other"


def guide_for(game: Game) -> Guide:
    return GUIDES[kind_of(game)]
