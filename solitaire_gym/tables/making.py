"""A game ready to run, from its name or declaration and keywords."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solitaire_gym.constants import NAME_BITS
from solitaire_gym.model.card_sets import members
from solitaire_gym.model.records import Array, rules_of
from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import plain, suggestion
from solitaire_gym.tables import as_data
from solitaire_gym.tables.declaration import check_declaration
from solitaire_gym.tables.filling import fill_rules
from solitaire_gym.tables.options import OPTIONS, accepted_options, with_options
from solitaire_gym.tables.settings import KEYWORDS, Settings
from solitaire_gym.tables.sources import source_options


@dataclass(frozen=True, eq=False)
class Tables:
    """A game ready to run. Shared between environments, and never changed."""

    game: Game
    """The declaration, as the rule options have changed it."""
    settings: Settings
    """The keywords that are not rule options."""
    layout: Layout = field(repr=False)
    """Where the piles are."""
    rules: Array = field(repr=False)
    """One `kernels.Rules` record."""
    actions: int
    """The size of the action space."""
    max_moves: int
    """The most actions that can be allowed at once."""
    win_score: int
    """The score that wins."""
    top_score: int
    """The highest score."""
    stall_limit: int | None
    """The moves without progress that end a game."""
    step_limit: int | None
    """The steps at which an episode is truncated."""
    direct: bool
    """Whether stock moves are in fact direct."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _build, (self.game, self.settings)

    def __deepcopy__(self, memo: object) -> "Tables":
        return self

    @property
    def card_codes(self) -> Array:
        """The code of the card in each row of "cards"."""
        return self.rules[0]["names"][: self.game.pack.size]

    @cached_property
    def action_table(self) -> Array:
        """A record for each action: `kind`, `source_card`, `source_pile`, `target_card` and
        `target_pile`. Cards are rows of "cards" and piles are rows of "piles"; -1 names none."""
        return as_data.action_table(rules_of(self.rules))

    @cached_property
    def relations(self) -> Array:
        """Booleans of shape (3, cards, cards): `[k, a, b]` says whether card `a` may build on,
        follow on a foundation, or pair with card `b`, for `k` as in `constants.RELATIONS`."""
        return as_data.relations(rules_of(self.rules))

    def but(self, **settings: Any) -> "Tables":
        """The same game with some `Settings` changed, as in `tables.but(prune=False)`."""
        return _build(self.game, replace(self.settings, **settings))

    def plays_like(self, other: "Tables") -> bool:
        """Whether the two have the same rules and keywords."""
        return self is other or (self.game, self.settings) == (other.game, other.settings)

    def face_of(self, codes: ArrayLike) -> Array:
        """The face, 1 to 52, of each code of an observation; 0 for no card or an unseen one."""
        return self.rules[0]["face"][np.asarray(codes).astype(np.uint8) & NAME_BITS]

    def alike(self, pile: int) -> list[int]:
        """The piles, this one among them, that share the actions which have it as their target."""
        return members(self.rules[0]["alike"][pile])


@lru_cache(maxsize=256)
def _build(game: Game, settings: Settings) -> Tables:
    check_declaration(game)
    layout = Layout(game)
    r = rules_of(records := fill_rules(layout, settings))
    numbers = (r.actions, r.max_moves, r.win_score, r.top_score)
    limits = (r.stall_limit or None, r.step_limit or None)
    return Tables(game, settings, layout, records, *numbers, *limits, r.direct)


def tables_of(game: Game, keywords: Mapping[str, Any]) -> Tables:
    check_declaration(game)  # Options can be read only from a sound declaration.
    for name in keywords:
        if name not in (*KEYWORDS, *OPTIONS, "source"):
            known = [*accepted_options(game), "source", *KEYWORDS]
            raise ValueError(
                f"{game.name} has no option {name!r}.{suggestion(name, known)} "
                f"It takes: {', '.join(known)}."
            )
    options = source_options(game, keywords.get("source"))
    options |= {name: value for name, value in keywords.items() if name in OPTIONS}
    settings = {name: plain(value) for name, value in keywords.items() if name in KEYWORDS}
    return _build(with_options(game, options), Settings(**settings))
