"""Telling the blank lines that are empty piles from those that only space a board out."""

from collections.abc import Iterator

from solitaire_agents.files.board_words import Line

Runs = list[list[Line]]
"""The blank lines before the first written line, between each two, and after the last."""


def _taking(runs: Runs, wanted: int, may_add: int) -> Iterator[Runs]:
    """Every blank line in the middle is a pile. An end may have more, or the last too few."""
    first, *middle, last = runs
    at_ends = wanted - sum(map(len, middle))
    if not first and 0 < at_ends - len(last) <= may_add and any(runs):
        yield [first, *middle, last + [Line(0, blank=True)] * (at_ends - len(last))]
    for leading in range(max(at_ends - len(last), 0), min(len(first), at_ends) + 1):
        yield [first[len(first) - leading :], *middle, last[: at_ends - leading]]


def _first_or_last(runs: Runs, wanted: int) -> list[Runs]:
    blanks = [line for run in runs for line in run]
    choices = set(blanks[:wanted]), set(blanks[-wanted:])
    return [[[line for line in run if line in chosen] for run in runs] for chosen in choices]


def _readings(runs: Runs, wanted: int, may_add: int) -> list[Runs]:
    spacings = [(runs, may_add)]
    if len(runs) > 2 and all(len(run) % 2 for run in runs[1:-1]):  # A blank follows every line.
        spacings.append(([run[1::2] for run in runs], 0))
    exact = [each for each, _ in spacings if sum(map(len, each)) == wanted]
    loose = [found for each, more in spacings for found in _taking(each, wanted, more)]
    if exact or loose or sum(map(len, runs)) < wanted:
        return exact or loose
    return _first_or_last(runs, wanted)


def _in_words(reading: Runs, unit: str) -> str:
    places, place = [], 0
    for run in reading:
        places += [f"line {line.number} ({unit} {place + i})" for i, line in enumerate(run, 1)]
        place += len(run) + 1
    return ", ".join(places)


def with_empty_lines(lines: list[Line], count: int, unit: str, may_add: int) -> list[Line]:
    """The written lines, with the blank ones that bring them to `count`, if some do.

    An editor may have cut up to `may_add` blank lines from the end of a board that has others.
    """
    written = [line for line in lines if not line.blank]
    if len(written) >= count:
        return written
    runs: Runs = [[]]
    for line in lines:
        if line.blank:
            runs[-1].append(line)
        else:
            runs.append([])
    found = _readings(runs if written else [[], *runs], count - len(written), may_add)
    readings = list({tuple(map(len, reading)): reading for reading in found}.values())
    if len(readings) > 1:
        raise ValueError(
            f"the blank lines can be read in two ways: the empty {unit}s are "
            f"{_in_words(readings[0], unit)}; or {_in_words(readings[1], unit)}. "
            f"Write an empty {unit} as ':'"
        )
    if not readings:
        return written
    ends = [*([line] for line in written), [], []]
    return [line for run, end in zip(readings[0], ends, strict=False) for line in (*run, *end)]
