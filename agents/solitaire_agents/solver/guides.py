"""What the search tries first. A guide changes how soon a win is found, never a verdict."""

from dataclasses import dataclass

from solitaire_gym import rules
from solitaire_gym.checks import whole_number
from solitaire_gym.rules import Game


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
        cards_left=6,
        above_lower=6,
        above_lower_in_suit=2,
        broken_link=3,
        full_pile=5,
        full_cell=5,
        no_room=3,
        above_wanted=2,
        step=8,
        greedy_turn=3,
        tall_pile=1,
        unsorted_pile=2,
        uneven_foundations=1,
    ),
    "spaces": Guide(
        cards_left=6,
        above_lower=10,
        above_lower_in_suit=4,
        broken_link=6,
        full_pile=20,
        unsorted_pile=8,
        no_room=8,
        above_wanted=2,
        reserve_card=6,
        tall_pile=1,
        uneven_foundations=2,
        step=6,
        mobility=1,
        off_suit_link=1,
    ),
    "fans": Guide(
        cards_left=8,
        above_lower=10,
        above_lower_in_suit=10,
        broken_link=4,
        full_pile=2,
        unsorted_pile=2,
        above_wanted=2,
        chance_used=40,
        tall_pile=1,
        mobility=1,
        uneven_foundations=1,
    ),
    "any group": Guide(
        cards_left=3,
        above_lower=3,
        above_lower_in_suit=4,
        broken_link=6,
        face_down=12,
        full_pile=4,
        stock_card=6,
        tall_pile=1,
        mobility=1,
        uneven_foundations=1,
    ),
    "passes": Guide(
        cards_left=4,
        above_lower=4,
        above_lower_in_suit=8,
        face_down=20,
        broken_link=4,
        stock_card=6,
        waste_card=6,
        reserve_card=20,
        uneven_foundations=2,
        chance_used=60,
        full_pile=3,
        mobility=1,
    ),
    "one pass": Guide(
        cards_left=4,
        above_lower=8,
        above_lower_in_suit=4,
        broken_link=6,
        full_pile=10,
        unsorted_pile=4,
        stock_card=8,
        waste_card=10,
        face_down=8,
        above_wanted=1,
        uneven_foundations=1,
        mobility=1,
        reserve_card=6,
        stage_size=1,
    ),
    "row deals": Guide(
        cards_left=6,
        above_lower=8,
        above_lower_in_suit=6,
        broken_link=8,
        full_pile=10,
        unsorted_pile=4,
        stock_card=10,
        face_down=6,
        reserve_card=6,
        above_wanted=1,
        uneven_foundations=1,
        mobility=1,
        full_cell=6,
        stage_size=1,
    ),
    "runs": Guide(
        cards_left=3,
        above_lower=3,
        above_lower_in_suit=3,
        broken_link=14,
        off_suit_link=7,
        face_down=6,
        full_pile=14,
        unsorted_pile=6,
        no_room=8,
        stock_card=10,
        mobility=1,
        tall_pile=1,
        stage_size=1,
    ),
    "by hand": Guide(
        cards_left=8,
        above_lower=8,
        above_lower_in_suit=8,
        above_wanted=2,
        full_pile=4,
        tall_pile=1,
        stock_card=6,
        uneven_foundations=2,
        stage_size=1,
    ),
    "one foundation": Guide(
        cards_left=16,
        tall_pile=6,
        uneven_ranks=3,
        full_pile=2,
        mobility=2,
        stock_card=1,
        step=0,
        greedy_turn=0,
    ),
    "memory": Guide(chance_used=8, step=0, beam_turn=0),
    "poker": Guide(cards_left=2, kinship=4, step=0, greedy_turn=0),
    "tower": Guide(cards_left=0, beam_turn=0),
    "other": Guide(
        cards_left=10,
        mobility=3,
        tall_pile=2,
        chance_used=60,
        broken_link=4,
        full_pile=4,
        stock_card=2,
        waste_card=2,
        uneven_ranks=1,
        uneven_foundations=1,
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
    return "other"


def guide_for(game: Game) -> Guide:
    return GUIDES[kind_of(game)]
