"""A position that has been read, but not yet checked."""

from dataclasses import dataclass
from typing import NamedTuple


class Card(NamedTuple):
    face: int
    down: bool


@dataclass
class ParsedPosition:
    piles: list[list[Card]]
    base: int  # from 0 for the ace
    redeals: int  # -1 if unlimited
    mercis: int
    misses: int
    discards: list[int]  # faces that are said to have left play
    abridged: bool  # cards beneath those written on the foundations are left out
