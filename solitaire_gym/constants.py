"""The numbers that tables and kernels share.

A name in the plural, such as `BUTTONS`, has a bit for each of its members: test it with `has`.
"""

from typing import Final


def _set_of(*members: int) -> int:
    return sum(1 << member for member in members)


# Limits of the records. A declaration that needs more is refused.
MAX_CARDS: Final = 104
MAX_PILES: Final = 62
MAX_FOUNDATIONS: Final = 16
MAX_SLOTS: Final = 2760  # piles times the depth of the deepest
MAX_SECRETS: Final = 208
MAX_ACTIONS: Final = 2048
MAX_MISSES: Final = 100_000
SEEN_POSITIONS: Final = 304  # which makes a state 127 cache lines

# A card's *name* is its face, plus 64 for the second copy seen, so a set of cards is two words.
# A slot's *code* is 0 if empty, a name if face up, and DOWN plus the name (0 if unseen) if not.
NAMES: Final = 128
DOWN: Final = 128
NAME_BITS: Final = 127
FACE_BITS: Final = 63

# Where a card is, when not in a pile; and the number of a stock or waste that a game lacks.
OUT: Final = 254
UNSEEN: Final = 255
NO_PILE: Final = 63

# An action's source and target are each a card's name, or PLACE plus a pile's number.
PLACE: Final = 128

ZONES: Final = ("tableau", "foundations", "cells", "reserve", "stock", "waste")
SINGLE_PILES: Final = ("stock", "waste")

# Kinds of move.
TRANSFER, SLIDE, COVER, LIFT, TURN, PAIR, DISCARD, DEAL, REDEAL, PASS = range(10)
MOVE_KINDS: Final = (
    "transfer",
    "slide",
    "cover",
    "lift",
    "turn",
    "pair",
    "discard",
    "deal",
    "redeal",
    "pass",
)
BUTTONS: Final = _set_of(DEAL, REDEAL, PASS)  # They name no card.
DISCARDS: Final = _set_of(PAIR, DISCARD)
SHIFTS: Final = _set_of(TRANSFER, SLIDE)  # Cards change piles, and nothing else happens.
ARRIVALS: Final = _set_of(TRANSFER, SLIDE, COVER)  # A card comes to lie on the target.

# Rules.mechanic
BUILDING, FINISHED_RUNS, PAIRS, OUTRANKED, COVERING, SLIDING = range(6)
FULL_SETS, TOWER, TRAVELLING, POKER_LINES, MEMORY = range(6, 11)

# Rules.deal_onto
NO_DEAL, ONTO_WASTE, ONTO_PILES, ONTO_ROW, ONTO_GRID = range(5)

# Rules.redeal
NO_REDEAL, TURN_WASTE, SHUFFLE, SHUFFLE_INTO_STOCK, SHUFFLE_UNPLACED, REGROUP = range(6)
SHUFFLES: Final = _set_of(SHUFFLE, SHUFFLE_INTO_STOCK, SHUFFLE_UNPLACED)
TABLEAU_REDEALS: Final = SHUFFLES | _set_of(REGROUP)

# Rules.groups
SINGLE, RUN, SUIT_RUN, ANY_GROUP, BY_CELLS, SUPERMOVE, ONE_OR_ALL = range(7)

# Rules.adjust
AS_DEALT, KINGS_SINK, DISTINCT_RANKS, ACES_OUT = range(4)

# Rules.base_from, and State.base before the player has chosen it.
FIXED_BASE, DEALT_BASE, CHOSEN_BASE, RANDOM_BASE = range(4)
NO_BASE: Final = 13

# Rules.auto_play
NEVER, WHEN_SAFE, WHEN_BEGUN, AFTER_STOCK, ALWAYS = range(5)

# State.news
IRREVERSIBLE: Final = 1
NEW_CARD: Final = 2
CORNERED: Final = 4  # every move led back, so the earlier positions were forgotten

# State.end, which is info["end"].
RUNNING, WON, NO_MOVE, STALLED, STEP_LIMIT = range(5)

# What the stepping kernels accept besides an action.
NEXT_DEAL, THIS_DEAL, LOADED, SKIP = -1, -2, -3, -4

FIRST_TRAINING_DEAL: Final = 2**32
"""Deals below this one are test deals, which a reset never draws by itself."""
LAST_DEAL: Final = 2**63 - 1
"""The highest deal number."""

FACTS: Final = (
    "redeals left",
    "base rank",
    "score",
    "stall count, low byte",
    "stall count, high byte",
    "mercis left",
    "misses left",
    "direction",
)
RELATIONS: Final = ("builds on", "follows", "pairs with")
CARD_FEATURES: Final = (
    *ZONES,
    "out",
    "face down",
    "available",
    "movable",
    "wanted by a foundation",
    "pile",
    "cards below",
    "cards above",
    "code of the card below",
    "code",
)
