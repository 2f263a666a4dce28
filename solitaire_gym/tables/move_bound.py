"""An upper bound, from the tables alone, on the number of moves that are legal at once."""

from typing import Any

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym.mechanics import mechanic_of, shape_of
from solitaire_gym.model.card_sets import as_cards, members
from solitaire_gym.model.records import Rules
from solitaire_gym.model.zones import Layout


def _largest(card_sets: Any) -> int:
    return int(as_cards(card_sets).sum(-1).max())


def _available(r: Rules, layout: Layout, piles: int, spaces: int = 0) -> int:
    """The most single cards that these piles can offer, if so many tableau piles are empty."""
    tableau = shape.most_available() if (shape := shape_of(layout.game)) else r.tableau
    others = piles & ~r.tableau_piles & ~(0 if r.worry_back else r.foundation_piles)
    count = len(members(others)) + (tableau - spaces if piles & r.tableau_piles else 0)
    if r.direct and piles & r.talon_piles:
        count += min(r.width, 2 * (r.width // r.draw) + 2)
    return min(count, r.pack_size)


def _movable(r: Rules, layout: Layout, piles: int, spaces: int = 0) -> int:
    """The same, counting each group too."""
    cells = len(layout.zones["cells"])
    group = {c.SINGLE: 1, c.ONE_OR_ALL: 2, c.BY_CELLS: cells + 1}.get(r.groups, layout.longest_run)
    groups = (group - 1) * (len(members(r.group_piles & piles)) - spaces)
    return min(_available(r, layout, piles, spaces) + max(groups, 0), r.pack_size)


def _transfers(r: Rules, layout: Layout) -> int:
    onto_pile = min(_largest(r.takes), _movable(r, layout, r.builds_from))
    tableau = max(
        (r.tableau - spaces) * onto_pile
        + (spaces if r.spaces_apart else min(spaces, 1))
        * min(_largest(r.space_takes), _movable(r, layout, r.spaces_from, spaces))
        for spaces in range(r.tableau + 1)
    )
    targets = {zone: len({*r.alike[piles]}) for zone, piles in layout.zones.items()}
    singles = _available(r, layout, r.foundations_from)
    bases = slice(None if r.base_from == c.CHOSEN_BASE else c.NO_BASE)
    faces = np.bitwise_count(np.hstack([r.starts[:, bases], r.follows])).max(1)
    foundations = min(int(faces.sum()) * layout.game.pack.copies, singles * targets["foundations"])
    into_cell = (_movable if r.waiving else _available)(r, layout, r.cells_from | r.cell_piles)
    return tableau + foundations + into_cell * targets["cells"]


def most_moves(r: Rules, layout: Layout) -> int:
    counts = np.bincount(r.action_parts[: r.actions, 0], minlength=c.PASS + 1)
    singles = _available(r, layout, (1 << r.piles) - 1)
    own = mechanic_of(layout.game).most_moves(r, singles)
    bounds = {c.TRANSFER: _transfers(r, layout), c.PASS: 0, **own}
    return max(1, sum(min(count, bounds.get(kind, count)) for kind, count in enumerate(counts)))
