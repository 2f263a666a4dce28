"""Where the built-in rules come from. PySolFC settles what these leave unsaid."""

from solitaire_gym.rules import Difference
from solitaire_gym.tables.sources import SOURCES

ALLGOOD, AS_SOLITAIRE = SOURCES.values()
BOTH = f"{ALLGOOD} and {AS_SOLITAIRE}"


def in_allgood(**options: bool | int | str) -> tuple[Difference, ...]:
    return tuple(Difference("allgood", *option) for option in options.items())


def in_as_solitaire(**options: bool | int | str) -> tuple[Difference, ...]:
    return tuple(Difference("as-solitaire", *option) for option in options.items())


def in_both(**options: bool | int | str) -> tuple[Difference, ...]:
    return in_allgood(**options) + in_as_solitaire(**options)
