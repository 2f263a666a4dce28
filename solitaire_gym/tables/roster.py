"""The games that share a batch, and how their observations and actions are padded to fit."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from types import MappingProxyType
from typing import Any

import numpy as np

from solitaire_gym.constants import CARD_FEATURES, DOWN, RELATIONS, ZONES
from solitaire_gym.model.records import PLACING, RULES, Array
from solitaire_gym.tables.as_data import ACTION, frozen
from solitaire_gym.tables.making import Tables

MAX_ROSTER = 1024
_SHARED_SETTINGS = (
    *("observation", "mask_in_observation", "observation_key", "mask_key", "mask_dtype"),
    "illegal_action",
)


class Roster:
    """One game, or the several of `make_multi`. Shared between batches, and never changed."""

    def __init__(self, tables: tuple[Tables, ...], several: bool) -> None:
        self.tables = tables
        """Each game, ready to run."""
        self.several = several
        """Whether it was given as a list, so that observations say which game they show."""
        self.settings = tables[0].settings
        """The first game's. Those that shape observations and errors are the same in all."""
        self._check()
        self.actions = max(each.actions for each in tables)
        """The size of the action space."""
        self.max_moves = max(each.max_moves for each in tables)
        """The most actions that can be allowed at once."""
        sizes = (max(len(each.layout.zones[zone]) for each in tables) for zone in ZONES)
        spans = list(pairwise(accumulate(sizes, initial=0)))
        self.zones: Mapping[str, range] = MappingProxyType(
            {zone: range(*span) for zone, span in zip(ZONES, spans, strict=True)}
        )
        """The rows of "piles" that each zone has. A game's piles take the first of them."""
        self.cards = max(each.game.pack.size for each in tables)
        """The rows of "cards" that are cards."""
        piles, columns = spans[-1][1], len(CARD_FEATURES)
        self.shapes: Mapping[str, tuple[int, int]] = {
            "piles": (piles + 1, max(each.layout.width for each in tables)),
            "cards": (self.cards + -(-piles // columns) + 1, columns),
        }
        """Of one game's "piles" and "cards" observations."""
        joined = b"".join(each.rules.tobytes() for each in tables) if several else None
        self.rules = np.frombuffer(joined, RULES) if joined else tables[0].rules
        """A `kernels.Rules` record for each game. A state's field `game` says which is its own."""
        self.placings = self._placings()

    def _placings(self) -> Array:
        placings = np.zeros(len(self.tables), PLACING)
        placings["card_rows"], placings["row_of_code"] = self.cards, self.shapes["cards"][0] - 1
        for game, (tables, placing) in enumerate(zip(self.tables, placings, strict=True)):
            codes = tables.card_codes
            placing["row"][: tables.layout.piles] = self.pile_rows(game)
            placing["row_of_code"][[codes, codes + DOWN]] = range(len(codes))
            placing["no_cards"][: len(codes), -1] = codes
        return frozen(placings)

    def _check(self) -> None:
        for name in _SHARED_SETTINGS:
            values = {getattr(each.settings, name) for each in self.tables}
            if len(values) > 1:
                raise ValueError(f"The games must share {name}, but have {sorted(values)}.")
        if self.several and "game" in (self.settings.observation_key, self.settings.mask_key):
            raise ValueError('With several games, the key "game" is taken: choose another.')

    def __reduce__(self) -> tuple[Any, ...]:
        return roster_of, (self.tables if self.several else self.tables[0],)

    def __deepcopy__(self, memo: object) -> "Roster":
        return self

    def __str__(self) -> str:
        names = [each.game.name for each in self.tables]
        return ", ".join(names) if len(names) < 6 else f"{len(names)} games"

    def pile_rows(self, game: int) -> list[int]:
        """For each pile of the game with this index, its row of the padded "piles"."""
        return [self.zones[zone][number] for zone, number in self.tables[game].layout.places]

    @cached_property
    def action_table(self) -> Array:
        """`Tables.action_table`; for several games of shape (games, actions), padded with -1."""
        if not self.several:
            return self.tables[0].action_table
        table = np.full((len(self.tables), self.actions), -1, ACTION)
        for game, each in enumerate(self.tables):
            own, rows = table[game, : each.actions], np.array([*self.pile_rows(game), -1])
            own[:] = each.action_table
            for field in ("source_pile", "target_pile"):
                own[field] = rows[own[field]]
        return frozen(table)

    @cached_property
    def relations(self) -> Array:
        """`Tables.relations`; for several games of shape (games, 3, cards, cards)."""
        if not self.several:
            return self.tables[0].relations
        found = np.zeros((len(self.tables), len(RELATIONS), self.cards, self.cards), bool)
        for game, each in enumerate(self.tables):
            found[game, :, : each.game.pack.size, : each.game.pack.size] = each.relations
        return frozen(found)

    def require_like(self, other: "Roster") -> None:
        """Raise `ValueError` unless the other's states can be played here."""
        if self is other:
            return
        if [each.game.name for each in self.tables] != [each.game.name for each in other.tables]:
            raise ValueError(f"These states are of another game: {other}, not {self}.")
        if self.rules.tobytes() != other.rules.tobytes():
            raise ValueError(f"These states are of {other} under other rules or keywords.")


@lru_cache(maxsize=256)
def roster_of(tables: Tables | tuple[Tables, ...]) -> Roster:
    return Roster(tables, True) if isinstance(tables, tuple) else Roster((tables,), False)
