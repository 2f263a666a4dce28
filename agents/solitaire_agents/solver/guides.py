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


CELLS = Guide(
    cards_left=6, above_lower=6, above_lower_in_suit=2, broken_link=3, full_pile=5, full_cell=5,
    no_room=3, above_wanted=2, step=8, greedy_turn=3,
)
OPEN_BUILDING = Guide(
    cards_left=4, above_lower=6, above_lower_in_suit=2, broken_link=4, full_pile=12, full_cell=6,
    unsorted_pile=4, no_room=4, above_wanted=1, reserve_card=3, stock_card=6, waste_card=6,
    face_down=4, chance_used=20,
)
CYCLING_STOCK = Guide(
    cards_left=2, above_lower=2, above_lower_in_suit=4, face_down=10, broken_link=2, stock_card=3,
    waste_card=3, reserve_card=10, uneven_foundations=1, chance_used=20,
)
RUNS = Guide(
    cards_left=2, above_lower=2, broken_link=10, off_suit_link=5, face_down=4, full_pile=10,
    stock_card=10, stage_size=1,
)
ONE_FOUNDATION = Guide(cards_left=4, tall_pile=4, uneven_ranks=2, step=0, greedy_turn=0)
MEMORY = Guide(chance_used=8, step=0, beam_turn=0)
POKER = Guide(cards_left=1, kinship=4, step=0, greedy_turn=0)
TOWER = Guide(cards_left=0, beam_turn=0)
OTHER = Guide(mobility=2, tall_pile=1, chance_used=40, broken_link=4)


def guide_for(game: Game) -> Guide:
    match game.mechanic:
        case rules.FinishedRuns():
            return RUNS
        case rules.Memory():
            return MEMORY
        case rules.PokerLines():
            return POKER
        case rules.Tower():
            return TOWER
        case None if game.tableau and game.tableau.build:
            if game.has_waste and game.redeals != 0:
                return CYCLING_STOCK
            return CELLS if game.cells and not game.stock else OPEN_BUILDING
        case None if game.foundations and len(game.foundations.piles) == 1:
            return ONE_FOUNDATION
    return OTHER
