"""Cutting the deals still to play into pieces, and deciding what to do when a worker dies."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from solitaire_agents.benchmarking.clock import Overrun
from solitaire_agents.benchmarking.entrants import Entrant
from solitaire_agents.benchmarking.outcomes import Outcome, Record
from solitaire_agents.benchmarking.playing import failed
from solitaire_gym import Tables

PIECE_SECONDS = 0.5
"""About what a piece takes: long against a worker's round trip, short against a lost result."""
MAX_PIECE_DEALS = 500
_STOPS_TO_GIVE_UP = 4
_DIED = "its worker process died, or hung past the time limit, each time that it was tried"
_GIVEN_UP = f"not played, since the agent hung or died in its first {_STOPS_TO_GIVE_UP} deals"


@dataclass(eq=False)
class Match:
    """One entrant in one game."""

    entrant: Entrant
    tables: Tables
    record: Record
    waiting: deque[int]
    played: int = 0
    seconds: float = 0.0
    stops: int = 0
    """Deals on which the entrant overran its time, or killed its process."""


@dataclass(frozen=True)
class Piece:
    match: Match
    deals: list[int]
    suspect: bool = False
    """A worker died while it was under way, so now it runs with no other beside it."""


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
        """Deals that follow the last of the outcomes go back to wait."""
        match, seconds = piece.match, sum(outcome.seconds for outcome in outcomes)
        match.waiting.extendleft(reversed(piece.deals[len(outcomes) :]))
        if match.waiting and match not in self.matches:
            self.matches.appendleft(match)
        match.stops += outcomes[-1].error == _DIED or Overrun.__name__ in outcomes[-1].error
        if match.stops == match.played + len(outcomes) >= _STOPS_TO_GIVE_UP:
            outcomes = outcomes + failed(match.waiting, _GIVEN_UP)
            match.waiting.clear()
        match.played += len(outcomes)
        match.seconds += seconds
        self.seconds += seconds
        match.record.outcomes.update({outcome.deal: outcome for outcome in outcomes})
        self._on_result(match.record, outcomes)

    def retry(self, piece: Piece) -> None:
        """After a worker died. Each deal is tried again alone, which finds the one to blame."""
        if piece.suspect:
            self.finish(piece, failed(piece.deals, _DIED))
        else:
            self.suspects.extend(Piece(piece.match, [deal], True) for deal in piece.deals)
