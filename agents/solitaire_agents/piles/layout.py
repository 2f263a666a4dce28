"""What the pile network is shown: the table as a graph of cards. Each name has its usual size.

All of it is read from the observation, `action_table` and `relations`; no move is tried out. Stock
and waste count as one pile, in the order in which a pass deals them.
"""

from typing import Final

from solitaire_gym.cards import RANKS, SUITS
from solitaire_gym.constants import FACTS, MOVE_KINDS, ZONES

VERSION: Final = 1

LARGEST_STATE: Final = 15
MOST_NEIGHBOURS: Final = 16
"""A relation that joins a card to more, such as "any card on any card", says nothing about it.
With this many, a sum of states still fits in bytes."""

STATE: Final = {
    "tableau": 1,
    "gone": 1,  # on a foundation, or out of play
    "cell": 1,
    "reserve": 1,
    "talon": 1,
    "unseen": 1,
    "top": 1,
    "above": 4,
    "unseen_below": 3,
    "on_unseen": 1,
    "bottom": 1,
    "linked": 1,  # It builds on the card below.
    "heads_run": 1,  # Every card above it is linked.
    "third_in_pass": 1,  # or the last
    "third_in_stock": 1,
    "distance": 6,  # steps of "follows" from the top of a foundation
}
"""What a card tells its neighbours."""

OWN: Final = {
    **{f"rank_{rank}": 1 for rank in RANKS},
    **{f"suit_{suit}": 1 for suit in SUITS},
    **{f"distance_{steps}": 1 for steps in range(4)},
    **{f"pile_bit_{bit}": 1 for bit in range(6)},
    **{f"pass_phase_{phase}": 1 for phase in range(2)},
    **{f"stock_phase_{phase}": 1 for phase in range(2)},
    "pile": 12,  # its number in its zone
    "below": 8,
    "waste": 1,
    "face_down": 1,
    "next_on_top": 1,
    "breaks_above": 3,
    "run_below": 4,
    "run_across": 4,  # piles in a row whose top cards are linked
    "space_before": 1,
    "space_after": 1,
    # Only the "cards" observation has these three.
    "available": 1,
    "movable": 1,
    "wanted": 1,
    # The same for every card.
    "spaces": 2,
    "free_cells": 2,
    "all_unseen": 16,
    "talon_size": 16,
}

# Neighbours by the rules. Those of "peers" pair with the card, or build on what it builds on.
HOSTS, GUESTS, LEADERS, FOLLOWERS, PEERS = range(5)
NEIGHBOURS: Final = ("hosts", "guests", "leaders", "followers", "peers", "below", "above")

CARD: Final = (
    STATE | OWN | {f"{who}.{name}": size for who in NEIGHBOURS for name, size in STATE.items()}
)
"""A known card: itself, and the summed states of each kind of neighbour."""

ACTION: Final = {
    **dict.fromkeys(MOVE_KINDS, 1),
    **{f"from_{zone}": 1 for zone in ZONES},
    **{f"to_{zone}": 1 for zone in ZONES},
    **{
        f"{end}_{name}": size
        for end in ("source", "target")
        for name, size in (("pile", 12), ("height", 8), ("unseen", 3), ("empty", 1), ("single", 1))
    },
}

SUMMARY: Final = {
    **{
        f"{zone}_{name}": size
        for zone in ZONES
        for name, size in (("piles", 8), ("cards", 24), ("unseen", 16), ("empty", 2))
    },
    **dict(zip(FACTS, (128, 13, 32, 32, 1, 1, 64, 1), strict=True)),
}

ACTION_BAGS: Final = (
    *("source", "under_source", "lower_in_source"),
    *("target", "under_target", "lower_in_target"),
    *("first_above", "second_above", "third_above"),  # the source, and every third card from there
    *("source_guests", "source_followers", "target_guests"),
    *("uncovered_guests", "uncovered_hosts"),
)
"""The sets of cards whose summed embeddings describe an action."""

POOLS: Final = ("tableau", "foundations", "cells_and_reserve", "talon")
"""The sets of cards whose summed embeddings describe a position."""


def layer_shapes(width: int) -> dict[str, tuple[int, int]]:
    """The outputs and inputs of each layer of the network."""
    card, wide = -(-width // 2), 2 * width
    return {
        "embed": (width, len(CARD)),
        "card": (card, width),
        "context": (wide, len(POOLS) * card + len(SUMMARY)),
        "advice": (wide, wide),
        "outlook": (wide, wide),
        "value": (1, wide),
        "action": (wide, len(ACTION_BAGS) * card + len(ACTION)),
        "compare": (width, wide),
        "logit": (1, width),
    }
