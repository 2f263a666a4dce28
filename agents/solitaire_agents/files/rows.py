"""A pyramid or a grid that is typed row by row."""

from collections.abc import Iterator
from itertools import combinations, groupby, islice, product

from solitaire_agents.files.blank_lines import with_empty_lines
from solitaire_agents.files.board_words import WORD, Line, card
from solitaire_gym.rendering.naming import overlapping_spots
from solitaire_gym.rules import Game, Grid

_PITCHES = range(3, 9)  # the characters from one card to the next

Placing = tuple[tuple[int, ...], ...]
"""For each row, how far its words lie from the left, in half cards."""


def _rows_of(game: Game) -> Placing:
    assert game.tableau
    if isinstance(shape := game.tableau.shape, Grid):
        return (tuple(range(0, 2 * shape.columns, 2)),) * (len(game.tableau.deal) // shape.columns)
    rows = groupby(overlapping_spots(game), lambda spot: spot[0])
    return tuple(tuple(x for _, x in spots) for _, spots in rows)


def _filled(line: Line, placed: tuple[int, ...]) -> set[int]:
    return {x for x, word in zip(placed, line.words, strict=True) if card(word)}


def _possible(lines: list[Line], rows: Placing, gaps: set[int]) -> Iterator[Placing]:
    """Each placing in which no card overlaps a gap. `gaps` are those of the row above."""
    if not lines:
        yield ()
        return
    for placed in combinations(rows[0], len(lines[0].words)):
        filled = _filled(lines[0], placed)
        if not any({x - 1, x + 1} & gaps for x in filled):
            for rest in _possible(lines[1:], rows[1:], set(rows[0]) - filled):
                yield placed, *rest


def _as_laid_out(lines: list[Line], rows: Placing) -> Iterator[Placing]:
    """Each placing that the spacing agrees with, by the words' left ends, middles or right ends."""
    spans = [[word.span() for word in WORD.finditer(line.text)] for line in lines]
    first = next(number for number, row in enumerate(spans) if row)
    for weight, pitch, x in product(range(3), _PITCHES, rows[first]):
        doubled = [[start * (2 - weight) + end * weight for start, end in row] for row in spans]
        origin = doubled[first][0] - pitch * x
        spots = [{origin + pitch * x: x for x in row} for row in rows]
        if all(at in row for ats, row in zip(doubled, spots, strict=True) for at in ats):
            yield tuple(
                tuple(row[at] for at in ats) for ats, row in zip(doubled, spots, strict=True)
            )


def _cards(line: Line, row: tuple[int, ...], placed: tuple[int, ...]) -> list[str]:
    words = dict(zip(placed, line.words, strict=True))
    return [card(words[x]) if x in words else "" for x in row]


def _placing(lines: list[Line], rows: Placing) -> Placing:
    if all(len(line.words) in (0, len(row)) for line, row in zip(lines, rows, strict=True)):
        return tuple(row if line.words else () for line, row in zip(lines, rows, strict=True))
    # Spacing is evidence only if it was meant: cards packed to the left say nothing.
    packed = tuple(row[: len(line.words)] for line, row in zip(lines, rows, strict=True))
    laid_out = set(_as_laid_out(lines, rows))
    indented = len({len(line.text) - len(line.text.lstrip()) for line in lines if line.words}) > 1
    if len(laid_out) == 1 and (packed not in laid_out or indented):
        return laid_out.pop()
    found = list(islice(_possible(lines, rows, set()), 2))
    if not found:
        raise ValueError(
            f"lines {lines[0].number} to {max(line.number for line in lines)}: wherever the gaps "
            "are, a card overlaps one. Write -- for each empty place"
        )
    for line, row, *two in zip(lines, rows, found[0], found[-1], strict=True):
        one, other = (" ".join(c or "--" for c in _cards(line, row, placed)) for placed in two)
        if two[0] != two[1]:
            raise ValueError(
                f"line {line.number} fills {len(line.words)} of {len(row)} places, and could be "
                f"{one} or {other}. Write -- for each empty place"
            )
    return found[0]


def is_in_rows(game: Game, lines: list[Line]) -> bool:
    """Rather than a line for each place, blank or not."""
    rows = _rows_of(game)
    written = [line for line in lines if not line.blank]
    few = len(written) <= len(rows) and len(lines) < sum(map(len, rows)) - 1
    return few or any(len(line.words) > 1 for line in written)


def read_rows(game: Game, lines: list[Line]) -> list[tuple[int, str]]:
    """The line and the card of each place, in reading order."""
    rows, written = _rows_of(game), [line for line in lines if not line.blank]
    if len(written) == 1 and len(written[0].words) == sum(map(len, rows)):
        return [(written[0].number, card(word)) for word in written[0].words]
    closes_up = game.stock and game.stock.onto == "grid"
    if overlapping_spots(game):
        lines = written
    else:
        lines = with_empty_lines(lines, len(rows), "row", len(rows))
    if written and (overlapping_spots(game) or closes_up):  # The last rows empty first.
        lines += [Line(0)] * (len(rows) - len(lines))
    if len(lines) != len(rows):
        raise ValueError(
            f"the board has {len(lines)} rows, and {game.name} has {len(rows)}. Write each row on "
            "a line of its own, from the top, with -- for an empty place"
        )
    lines = [line if any(map(card, line.words)) else Line(line.number) for line in lines]
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        if len(line.words) > len(row):
            raise ValueError(
                f"line {line.number} has {len(line.words)} places, and row {number} of "
                f"{game.name} has {len(row)}"
            )
    placed = zip(lines, rows, _placing(lines, rows), strict=True)
    return [(each[0].number, text) for each in placed for text in _cards(*each)]
