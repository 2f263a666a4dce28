"""Foundations of which only the top is written: `... 5H`. The missing cards lie beneath."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from solitaire_gym.cards import RANKS, card_text, rank_of
from solitaire_gym.constants import NO_BASE
from solitaire_gym.model.card_sets import members
from solitaire_gym.model.parsed import Card, ParsedPosition
from solitaire_gym.tables.making import Tables

_MOST_READINGS = 2000

Reading = dict[int, list[int]]
"""The faces on each foundation, by its number."""


def _rank_walk(counts: list[int], first: int, last: int, wrap: bool) -> list[int] | None:
    """Ranks from `first` to `last` in steps of one, each as often as `counts` says.

    The counts fix how often each step between neighbours is taken, so this is an Euler path.
    """
    ends = [2 * count - (rank == first) - (rank == last) for rank, count in enumerate(counts)]
    for round_the_corner in range(ends[0] + 1 if wrap else 1):
        steps = [round_the_corner]
        for total in ends:
            steps.append(total - steps[-1])
        if min(steps) < 0 or steps.pop(0) != steps[-1]:
            continue
        path, stack = [], [first]  # Now `steps[rank]` joins that rank to the next.
        while stack:
            rank = stack[-1]
            if steps[rank] or steps[rank - 1]:
                upwards = steps[rank] > 0
                steps[rank - (not upwards)] -= 1
                stack.append((rank + (1 if upwards else -1)) % len(counts))
            else:
                path.append(stack.pop())
        if len(path) == sum(counts):
            return path[::-1]
    return None


def _played_in_turn(tables: Tables, faces: list[int], top: int) -> list[int]:
    """The faces in an order in which one foundation, built up or down, takes them before `top`."""
    assert tables.game.foundations
    ranks = Counter(rank_of(face) - 1 for face in (*faces, top))
    counts = [ranks[rank] for rank in range(tables.game.pack.ranks)]
    for first in set(faces) & set(members(tables.rules[0]["starts"][0, 0])):
        ends = rank_of(first) - 1, rank_of(top) - 1
        if walk := _rank_walk(counts, *ends, tables.game.foundations.wrap):
            order, rest = [first], faces.copy()
            rest.remove(first)
            for rank in walk[1:-1]:
                order.append(next(face for face in rest if rank_of(face) - 1 == rank))
                rest.remove(order[-1])
            return order
    raise ValueError(
        f"these cards are missing, and cannot all lie beneath {card_text(top)} on foundations[0]: "
        + " ".join(map(card_text, sorted(faces)))
    )


def _beneath(
    tables: Tables, number: int, base: int, lowest: int, pool: Counter[int]
) -> Iterator[list[int]]:
    """Each series of faces that leads up to `lowest` on this foundation.

    Where the rules allow several suits they cannot tell them apart, so one of the pool will do.
    """
    r, ranks = tables.rules[0], tables.game.pack.ranks
    for step in tables.layout.foundations[number].build.steps:
        chain, left = [lowest], pool.copy()
        while len(chain) <= r["length"][number]:
            if r["starts"][number, base] >> chain[0] & 1:
                yield chain[:-1]
            of_rank = members(r["of_rank"][(rank_of(chain[0]) - 1 - step) % ranks])
            hosts = [face for face in of_rank if r["follows"][number, face] >> chain[0] & 1]
            if not hosts:
                break
            chain.insert(0, max(hosts, key=left.__getitem__))
            left[chain[0]] -= 1


def _readings(
    tables: Tables, written: Reading, base: int, free: list[int], pool: Counter[int]
) -> Iterator[Reading]:
    """Each way to give the written piles a foundation. Their own places are tried first."""
    if not written:
        yield {}
        return
    assert tables.game.foundations
    (own, faces), *rest = written.items()
    places = [own] if tables.game.foundations.in_order else sorted(free, key=own.__ne__)
    kinds = {tables.layout.foundations[number]: number for number in reversed(places)}
    for number in sorted(kinds.values(), key=places.index):
        others = [other for other in free if other != number]
        for beneath in _beneath(tables, number, base, faces[0], pool):
            for more in _readings(tables, dict(rest), base, others, pool - Counter(beneath)):
                yield {number: beneath + faces, **more}


def _in_words(base: int, reading: Reading, tables: Tables) -> str:
    piles = sorted(f"{card_text(pile[0])} to {card_text(pile[-1])}" for pile in reading.values())
    based = tables.game.foundations and tables.game.foundations.base
    return ", ".join(piles) + (f" (base rank {RANKS[base]})" if based else "")


def _best_reading(
    tables: Tables, written: Reading, base: int, pool: Counter[int], unknown: int
) -> tuple[int, Reading]:
    """The reading that accounts for the missing cards, or else the nearest, for the checks to
    find the fault in."""
    listed = Counter(face for faces in written.values() for face in faces)

    def misfit(found: tuple[int, Reading]) -> tuple[int, bool]:
        used = Counter(face for pile in found[1].values() for face in pile) - listed
        wrong = (used - pool).total() + abs((pool - used).total() - unknown)
        return wrong, any(found[1].get(own, [0])[-1] != faces[-1] for own, faces in written.items())

    free = list(range(len(tables.layout.foundations)))
    found = [
        (each, reading)
        for each in (range(tables.game.pack.ranks) if base == NO_BASE else [base])
        for reading in islice(_readings(tables, written, each, free, pool), _MOST_READINGS)
    ]
    if not found:
        tops = " ".join(card_text(faces[-1]) for faces in written.values())
        raise ValueError(f"the foundations cannot have these top cards together: {tops}")
    least = min(misfits := list(map(misfit, found)))
    best = [each for each, wrong in zip(found, misfits, strict=True) if wrong == least]
    wordings = sorted({_in_words(*each, tables) for each in best})
    if len(wordings) > 1 and not least[0]:
        raise ValueError(
            f"the foundations could run {wordings[0]}, or {wordings[1]}: write all of their cards"
        )
    return best[0]


def fill_foundations(tables: Tables, parsed: ParsedPosition, pool: list[int], unknown: int) -> None:
    """Put beneath the written cards all of the `pool` but so many unknown ones. Where any would do,
    they are taken from its front."""
    layout = tables.layout
    places = layout.zones["foundations"]
    written = {
        number: [card.face for card in parsed.piles[place]]
        for number, place in enumerate(places)
        if parsed.piles[place]
    }
    if len(places) == 1 and layout.foundations[0].build.steps == (-1, 1):
        beneath = pool[: max(len(pool) - unknown, 0)]
        if beneath and layout.onto != "foundation":
            beneath = _played_in_turn(tables, beneath, written[0][0])
        reading = {0: beneath + written[0]}
    else:
        parsed.base, reading = _best_reading(tables, written, parsed.base, Counter(pool), unknown)
    for number, place in enumerate(places):
        parsed.piles[place] = [Card(face, False) for face in reading.get(number, ())]
