"""Cutting the deals still to play into pieces, and deciding what to do when a worker dies."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from solitaire_agents.benchmarking.entrants import Entrant
from solitaire_agents.benchmarking.outcomes import Outcome, Record
from solitaire_agents.benchmarking.playing import failed
from solitaire_gym.tables.build import Tables

PIECE_SECONDS = 0.5
"""About what a piece takes: long against a worker's round trip, short against a lost result."""
MAX_PIECE_DEALS = 500
_DEATHS_TO_FAIL = 3


@dataclass(eq=False)
class Match:
    """One entrant in one game."""

    entrant: Entrant
    tables: Tables
    record: Record
    waiting: deque[int]
    played: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Piece:
    match: Match
    deals: list[int]
    deaths: int = 0
    """How often its worker died. A piece that has had a death runs with no other beside it."""


class Schedule:
    """Hands out pieces and takes in their outcomes, which go to the record and to `on_result`."""

    def __init__(
        self, matches: Iterable[Match], on_result: Callable[[Record, list[Outcome]], None]
    ) -> None:
        self.matches = deque(match for match in matches if match.waiting)
        self.suspects: deque[Piece] = deque()
        self.seconds = 0.0
        self._on_result = on_result

    def __bool__(self) -> bool:
        while self.matches and not self.matches[0].waiting:
            self.matches.popleft()
        return bool(self.matches or self.suspects)

    def take(self, match: Match | None = None) -> Piece:
        """The next piece of a schedule that is not empty. It grows as its match's pace is known."""
        if self.suspects:
            return self.suspects.popleft()
        match = match or self.matches[0]
        affordable = int(PIECE_SECONDS * match.played / max(match.seconds, 1e-9))
        size = max(1, min(affordable, 4 * match.played, MAX_PIECE_DEALS, len(match.waiting)))
        return Piece(match, [match.waiting.popleft() for _ in range(size)])

    def finish(self, piece: Piece, outcomes: list[Outcome]) -> None:
        match, seconds = piece.match, sum(outcome.seconds for outcome in outcomes)
        match.played += len(outcomes)
        match.seconds += seconds
        self.seconds += seconds
        match.record.outcomes.update({outcome.deal: outcome for outcome in outcomes})
        self._on_result(match.record, outcomes)

    def retry(self, piece: Piece) -> None:
        """After its worker died. If that keeps happening, halving finds the deal to blame."""
        if piece.deaths and len(piece.deals) > 1:
            half = len(piece.deals) // 2
            parts = piece.deals[:half], piece.deals[half:]
            self.suspects.extend(replace(piece, deals=part) for part in parts)
        elif piece.deaths + 1 < _DEATHS_TO_FAIL:
            self.suspects.append(replace(piece, deaths=piece.deaths + 1))
        else:
            self.finish(
                piece, failed(piece.deals, "its worker process died, each time it was tried")
            )
