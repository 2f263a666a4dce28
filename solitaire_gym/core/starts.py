"""How episodes start: seeds, sets of deals, and the options of `reset`."""

import hashlib
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from solitaire_gym.constants import LAST_DEAL, LOADED, NEXT_DEAL, THIS_DEAL
from solitaire_gym.engine import entries
from solitaire_gym.model.records import Array
from solitaire_gym.positions.microsoft import microsoft_position
from solitaire_gym.positions.preparing import Layable, prepare_position
from solitaire_gym.support.checks import plain, suggestion, whole_number
from solitaire_gym.tables.making import Tables

_OPTIONS = ("deal", "microsoft_deal", "position")

Start = int | Layable | None
"""A deal's number, a checked position, or None for the next deal of the stream."""


def checked_seed(seed: object) -> int:
    number = plain(seed)
    if isinstance(number, bool) or not isinstance(number, int) or number < 0:
        raise ValueError(f"A seed is a whole number, 0 or more, not {reprlib.repr(seed)}.")
    return number


def _seed_word(seed: int) -> int:
    return seed if seed < 2**64 else int.from_bytes(hashlib.sha256(hex(seed).encode()).digest()[:8])


def seed_streams(records: Array, rows: Sequence[int] | Array, seeds: Iterable[int]) -> None:
    """Seed the deal streams of these rows, from checked seeds."""
    words = np.fromiter(map(_seed_word, seeds), np.uint64, len(rows))
    entries.seed_streams(records, np.array(rows, np.int64), words)


def copied_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    if options is not None and not isinstance(options, Mapping):
        raise ValueError(f"reset's options must be a dict, not {reprlib.repr(options)}.")
    return dict(options or {})


def read_start(tables: Tables, options: Mapping[str, Any] | None) -> Start:
    """Check the options of `reset`, changing nothing."""
    options = copied_options(options)
    if not options:
        return None
    for name in options:
        if name not in _OPTIONS:
            raise ValueError(
                f"reset has no option {name!r}.{suggestion(name, _OPTIONS)} "
                f"It takes one of: {', '.join(_OPTIONS)}."
            )
    if len(options) > 1:
        raise ValueError(f"reset takes one option, not {' and '.join(options)} together.")
    if "deal" in options:
        return whole_number("deal", options["deal"], 0, LAST_DEAL)
    if "position" in options:
        return prepare_position(tables, options["position"])
    return prepare_position(tables, microsoft_position(tables.layout, options["microsoft_deal"]))


def set_up(tables: Tables, record: Array, start: Start) -> int:
    """Ready one game for its start, and return the command that begins it."""
    if start is None:
        return NEXT_DEAL
    if isinstance(start, int):
        record["deal"] = start
        return THIS_DEAL
    entries.lay_out(record, tables.rules, *start)
    return LOADED
