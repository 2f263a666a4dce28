"""Named suites: fixed sets of games, with what it takes to compare agents on them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from solitaire_gym import find_game
from solitaire_gym.support.checks import require, suggestion

ANCHORS = Path(__file__).with_name("anchors.json")
"""By game. It also fixes the families' games, so that a new game joins no published suite."""

# These change how a game is shown or rewarded, and not what can happen in it.
_FREE_KEYWORDS = (
    *("observation", "mask_in_observation", "observation_key", "mask_key", "mask_dtype"),
    *("reward", "illegal_action"),
)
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
    """A fixed set of games to report on. `suite` gives ours, and `benchmark` takes any."""

    name: str
    """Such as "core"."""
    games: tuple[str, ...]
    """The names of the games that are played for the score."""
    training_games: tuple[str, ...]
    """The names of the games that an agent may train on."""
    steps_per_game: int
    """The training budget, in steps of the environment, for each of the training games."""
    anchors: Mapping[str, tuple[float, float]] = field(repr=False, hash=False)
    """By game, the mean scores that count as 0 and as 1."""
    keywords: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """For every game's environment, in training and in testing."""
    deals: range = range(1000)
    """The test deals of each game."""
    version: int = 0
    """Rises with any change to the rest."""

    def __post_init__(self) -> None:
        require(self.games and self.deals, "A suite needs games and deals.")
        require(len(set(self.games)) == len(self.games), "A suite holds each game once.")
        for game in self.games:
            require(find_game(game).name == game, f"Write {game!r} as {find_game(game).name!r}.")
            zero, one = self.anchors.get(game, (0, 0))
            require(zero < one, f"{game} needs two anchors, the second above the first.")

    @property
    def id(self) -> str:
        """The name with the version, such as "core-v0"."""
        return f"{self.name}-v{self.version}"

    @property
    def steps(self) -> int:
        """The whole training budget, which one network for all the games may share as it likes."""
        return self.steps_per_game * len(self.training_games)

    def allows(self, keywords: Mapping[str, Any]) -> bool:
        """Whether a game with these keywords is the suite's, however it is shown or rewarded."""
        return _of_play(keywords) == _of_play(self.keywords)

    def keywords_with(self, others: Mapping[str, Any]) -> dict[str, Any]:
        """The suite's keywords and these; `ValueError` if these would change the games."""
        keywords = {**self.keywords, **others}
        if not self.allows(keywords):
            raise ValueError(
                f"The suite {self.name} fixes its games' rules and keywords, so it takes no "
                f"{', '.join(_of_play(others))}. You may set: {', '.join(_FREE_KEYWORDS)}."
            )
        return keywords

    def to_json(self) -> dict[str, Any]:
        """As `benchmark --json` describes it."""
        return {
            "name": self.name,
            "version": self.version,
            "games": list(self.games),
            "training_games": list(self.training_games),
            "steps": self.steps,
            "keywords": dict(self.keywords),
            "first_deal": self.deals[0],
            "deals": len(self.deals),
            "anchors": {game: list(self.anchors[game]) for game in self.games},
        }


def _of_play(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if name not in _FREE_KEYWORDS}


@cache
def _measured() -> dict[str, Any]:
    return json.loads(ANCHORS.read_text("utf-8"))


def published() -> list[Suite]:
    """Made anew for each caller, so that none can change another's."""
    plans: dict[str, tuple[tuple[str, ...], tuple[str, ...], int]] = {
        "core": (_CORE, _CORE, 1_000_000),
        "transfer": (tuple(_TRANSFER), sum(_TRANSFER.values(), ()), 400_000),
    }
    families: dict[str, list[str]] = {}
    for game in _measured():
        families.setdefault(find_game(game).family.replace("_", "-"), []).append(game)
    for family, games in families.items():
        plans[f"{family}-family"] = tuple(games), tuple(games), 1_000_000
    anchors = {game: (each["zero"], each["one"]) for game, each in _measured().items()}
    return [
        Suite(name, games, training, steps, {game: anchors[game] for game in games})
        for name, (games, training, steps) in plans.items()
    ]


def is_published(suite: Suite) -> bool:
    return suite in published()


def _spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _lookup(name: object) -> Suite | None:
    if not isinstance(name, str):
        return name if isinstance(name, Suite) else None
    spellings = {_spelling(text): each for each in published() for text in (each.name, each.id)}
    return spellings.get(_spelling(name))


def named_suite(name: object) -> Suite | None:
    """The suite that stands where a game might, if one does. A game's name means the game."""
    if isinstance(name, str):
        with suppress(ValueError):
            find_game(name)
            return None
    return _lookup(name)


def refuse_suite(name: object) -> None:
    if found := named_suite(name):
        raise ValueError(f"{found.name} is a suite, and not one game: give it to `benchmark`.")


def suite(name: Suite | str) -> Suite:
    """A published suite.

    Args:
        name: "core", "transfer" or a family, such as "golf-family", in any case or spacing. A
            version may follow, as in "core-v0".
    """
    if found := _lookup(name):
        return found
    names = [each.name for each in published()]
    hint = suggestion(f"{name}-family".lower(), names) if _lookup(f"{name}-family") else ""
    raise ValueError(
        f"There is no suite {str(name)[:100]!r}.{hint or suggestion(name, names)} "
        f"The suites are: {', '.join(names)}."
    )
