"""Cutting the deals still to play into pieces, and finding the deal to blame when a piece fails."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from solitaire_agents.benchmarking.clock import Overrun
from solitaire_agents.benchmarking.entrants import Entrant
from solitaire_agents.benchmarking.outcomes import Outcome, Record
from solitaire_agents.benchmarking.playing import failed
from solitaire_gym import Tables

PIECE_SECONDS = 0.5
"""About what a piece takes: long against a worker's round trip, short against a lost result."""
MAX_PIECE_DEALS = 500
BATCH_PIECE_SECONDS = 10.0
"""Longer, since most of a batch's rows are wasted while its last games end."""
MAX_BATCH_PIECE_DEALS = 100_000
_HALTS_TO_GIVE_UP = 4
_ERRORS_TO_GIVE_UP = 20
_DIED = "its worker process died, or hung past the time limit, each time that it was tried"


@dataclass(eq=False)
class Match:
    """One entrant in one game."""

    entrant: Entrant
    tables: Tables
    record: Record
    waiting: deque[int]
    rows: int
    """The size of the entrant's batch, if it takes one."""
    is_batched: bool
    played: int = 0
    seconds: float = 0.0
    stops: int = 0
    """Deals on which the entrant overran its time, killed its process, or spoiled a batch."""

    def piece_size(self) -> int:
        """It grows as the pace is known."""
        pace = self.played / max(self.seconds, 1e-9)
        if not self.is_batched:
            return max(1, min(int(PIECE_SECONDS * pace), 4 * self.played, MAX_PIECE_DEALS))
        size = min(int(BATCH_PIECE_SECONDS * pace), 4 * self.played, MAX_BATCH_PIECE_DEALS)
        size = max(self.rows, size)
        return size if len(self.waiting) >= size + self.rows else len(self.waiting)


@dataclass(frozen=True)
class Piece:
    match: Match
    deals: Sequence[int]
    suspect: bool = False
    """Its deals were under way when a batch failed or a worker died, so it runs alone."""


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

    @property
    def next_match(self) -> Match:
        return self.suspects[0].match if self.suspects else self.matches[0]

    def take(self, match: Match | None = None, streamed: bool = False) -> Piece:
        """The next piece of a schedule that is not empty.

        A batch whose outcomes are `streamed` as they come may as well be given all its deals.
        """
        if self.suspects and match is None:
            return self.suspects.popleft()
        match = match or self.matches[0]
        size = MAX_BATCH_PIECE_DEALS if streamed and match.is_batched else match.piece_size()
        return Piece(match, [match.waiting.popleft() for _ in range(min(size, len(match.waiting)))])

    def add(self, match: Match, outcomes: list[Outcome]) -> None:
        if outcomes:
            seconds = sum(outcome.seconds for outcome in outcomes)
            match.played += len(outcomes)
            match.seconds += seconds
            self.seconds += seconds
            match.record.outcomes.update({outcome.deal: outcome for outcome in outcomes})
            self._on_result(match.record, outcomes)

    def close(self, piece: Piece, suspects: Sequence[int] = ()) -> None:
        """The piece's other deals go back to wait, if they have no outcome."""
        match, outcomes, apart = piece.match, piece.match.record.outcomes, set(suspects)
        left = [deal for deal in piece.deals if deal not in outcomes and deal not in apart]
        match.waiting.extendleft(reversed(left))
        if match.waiting and match not in self.matches:
            self.matches.appendleft(match)
        self._suspect(match, suspects)
        errors = [outcomes[deal].error for deal in piece.deals if deal in outcomes] or [""]
        halted = errors[-1] == _DIED or Overrun.__name__ in errors[-1]
        match.stops += halted or (piece.suspect and bool(errors[-1]))
        if match.stops == match.played >= (_HALTS_TO_GIVE_UP if halted else _ERRORS_TO_GIVE_UP):
            self._give_up(match)

    def retry(self, piece: Piece) -> None:
        """After a worker died."""
        if piece.suspect and len(piece.deals) == 1:
            self.add(piece.match, failed(piece.deals, _DIED))
            self.close(piece)
        else:
            self._suspect(piece.match, piece.deals)

    def _suspect(self, match: Match, deals: Sequence[int]) -> None:
        """Try the deals again in parts. A batch costs as much for one deal as for many."""
        size = max(1, (len(deals) + 1) // 2 if match.is_batched else 1)
        parts = [Piece(match, deals[i : i + size], True) for i in range(0, len(deals), size)]
        self.suspects.extendleft(reversed(parts))

    def _give_up(self, match: Match) -> None:
        deals = [deal for piece in self.suspects if piece.match is match for deal in piece.deals]
        deals += match.waiting
        match.waiting.clear()
        self.suspects = deque(piece for piece in self.suspects if piece.match is not match)
        reason = f"not played, since the agent failed in all of its first {match.stops} deals"
        self.add(match, failed(deals, reason))
