"""Named suites: fixed sets of games, with what it takes to compare agents on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from solitaire_gym.support.checks import one_of

# One game from each family in which random play scores, and both of the well-known golf games.
_CORE = (
    *("Klondike", "Canfield", "Yukon", "FreeCell", "BakersDozen", "Fan"),
    *("FortyThieves", "Calculation", "Golf", "BlackHole", "Pyramid", "Gaps"),
)
# In each of ten families, the game that is held out and the two that are trained on.
_TRANSFER = {
    "Whitehead": ("Klondike", "KingAlbert"),
    "Pants": ("Canfield", "FourSeasons"),
    "Alaska": ("Yukon", "RussianSolitaire"),
    "EightOff": ("FreeCell", "SeahavenTowers"),
    "BakersDozen": ("BeleagueredCastle", "Bisley"),
    "Shamrocks": ("Fan", "Cruel"),
    "Diplomat": ("FortyThieves", "Congress"),
    "Calculation": ("SirTommy", "Acquaintance"),
    "BlackHole": ("Golf", "PyramidGolf"),
    "Nestor": ("Pyramid", "FourteenOut"),
}


@dataclass(frozen=True)
class Suite:
    """A fixed set of games to report on."""

    name: str
    games: tuple[str, ...]
    """The games that are played for the score."""
    training_games: tuple[str, ...]
    """The games that an agent may train on."""
    steps_per_game: int
    """The training budget, in steps of the environment, for each of the training games."""
    keywords: Mapping[str, Any] = field(default_factory=dict)
    """For every game's environment, in training and in testing."""
    deals: range = range(1000)
    """The test deals of each game."""
    version: int = 0

    @property
    def steps(self) -> int:
        """The whole training budget, which one network for all the games may share as it likes."""
        return self.steps_per_game * len(self.training_games)


_SUITES = {
    "core": Suite("core", _CORE, _CORE, 1_000_000),
    "transfer": Suite("transfer", tuple(_TRANSFER), sum(_TRANSFER.values(), ()), 400_000),
}


def suite(name: str) -> Suite:
    """The suite with this name."""
    return _SUITES[one_of("suite", name, _SUITES)]
