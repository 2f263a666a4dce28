"""The results file: a header line, then one line of JSON for each finished piece.

Lines are only ever added, so a kill or a full disk can spoil at most the last one, which is then
dropped and played again.
"""

import reprlib
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from solitaire_agents.benchmarking.entrants import checked_label
from solitaire_agents.benchmarking.outcomes import (
    Evaluation,
    Outcome,
    Record,
    Verdict,
    Winnability,
    printable,
)
from solitaire_agents.benchmarking.suites import Suite, is_published
from solitaire_agents.files import documents
from solitaire_agents.files.documents import field
from solitaire_agents.files.replays import checked_actions
from solitaire_gym import LAST_DEAL
from solitaire_gym.support.checks import one_of, whole_number
from solitaire_gym.support.storage import FilePath, exclusively, naming

MAX_RESULTS_BYTES = 4 << 30
MAX_LINE_BYTES = 16 << 20
_ACTIONS_PER_LINE = 1_000_000  # With one game's worth more, still far under MAX_LINE_BYTES.
_KINDS: dict[str, type[Record]] = {"player": Evaluation, "solver": Winnability}

Records = dict[tuple[str, str], Record]
"""By game, with its keywords, and agent."""


def _line(data: object) -> bytes:
    return documents.to_json(data, separators=(",", ":")).encode() + b"\n"


def _outcome(data: object) -> Outcome:
    if not isinstance(data, dict):
        raise ValueError(f"an outcome is an object, not {reprlib.repr(data)}")
    seconds = field(data, "seconds", float)
    if not 0 <= seconds < 1e9:
        raise ValueError(f'"seconds" cannot be {seconds}')
    return Outcome(
        whole_number("deal", data.get("deal"), 0, LAST_DEAL),
        one_of("verdict", data.get("verdict"), get_args(Verdict)),
        whole_number("score", data.get("score"), -(2**31), 2**31),
        seconds,
        array("H", checked_actions(field(data, "actions", list))),
        printable(field(data, "error", str, "")),
    )


def _add_line(records: Records, data: dict[str, Any]) -> None:
    record = _KINDS[one_of("kind", data.get("kind"), _KINDS)](
        field(data, "game", str),
        field(data, "keywords", dict),
        checked_label(data.get("agent")),
        field(data, "seed", int),
        field(data, "fingerprint", str),
    )
    if not record.game.isprintable():
        raise ValueError(f"{reprlib.repr(record.game)} is not the name of a game")
    outcomes = [_outcome(outcome) for outcome in field(data, "outcomes", list)]
    if not outcomes:
        raise ValueError("it has no outcomes")
    known = records.setdefault((record.game, record.agent), record)
    if (known.fingerprint, type(known)) != (record.fingerprint, type(record)):
        raise ValueError(f"two different agents are called {record.agent!r} in {record.game}")
    known.suites.add(field(data, "suite", str, ""))
    known.outcomes.update({outcome.deal: outcome for outcome in outcomes})


def read_journal(path: FilePath, records: Records) -> int:
    """Add a file's outcomes to `records`. Returns how many bytes its whole lines take."""
    if Path(path).stat().st_size > MAX_RESULTS_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_RESULTS_BYTES:,} bytes.")
    whole, has_header = 0, False
    with open(path, "rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
            try:
                if len(line) > MAX_LINE_BYTES:
                    raise ValueError(f"it is over the limit of {MAX_LINE_BYTES:,} bytes")
                if has_header and not line.endswith((b"\n", b"]}")):
                    break
                if text := line.decode("utf-8-sig").strip():
                    data = documents.parse_object(text, number)
                    if has_header:
                        _add_line(records, data)
                    else:
                        documents.check_header(data, "results")
                        has_header = True
            except ValueError as error:
                place = "" if str(error).startswith("line") else f"line {number}: "
                raise ValueError(f"{path} is not a sound results file: {place}{error}") from None
            whole += len(line)
    return whole if has_header else 0


class Journal:
    """A results file, open for more. `records` is what it held before."""

    def __init__(self, path: FilePath, suite: Suite | None = None) -> None:
        self.path = Path(path)
        self._suite = {"suite": suite.id} if suite and is_published(suite) else {}
        self.records: Records = {}
        self._whole = read_journal(path, self.records) if self.path.exists() else 0
        self._begun = False

    def _begin(self) -> None:
        with self.path.open("ab+") as file:
            file.truncate(self._whole)
            file.seek(max(self._whole - 1, 0))
            if not self._whole:
                file.write(_line(documents.header("results")))
            elif file.read(1) != b"\n":
                file.write(b"\n")
        self._begun = True

    def add(self, record: Record, outcomes: Iterable[Outcome]) -> None:
        heading = {
            "game": record.name,
            "keywords": dict(record.keywords),
            "agent": record.agent,
            "seed": record.seed,
            "kind": "solver" if isinstance(record, Winnability) else "player",
            "fingerprint": record.fingerprint,
            **self._suite,
        }
        lines: list[list[dict[str, Any]]] = []
        actions = _ACTIONS_PER_LINE
        for outcome in outcomes:
            if actions >= _ACTIONS_PER_LINE:
                lines.append([])
                actions = 0
            lines[-1].append(outcome._asdict() | {"actions": list(outcome.actions)})
            actions += len(outcome.actions)
        with naming(self.path):
            if not self._begun:
                self._begin()
            with self.path.open("ab") as file:
                file.write(b"".join(_line(heading | {"outcomes": line}) for line in lines))


@contextmanager
def open_journal(path: FilePath, suite: Suite | None = None) -> Iterator[Journal]:
    documents.check_destination(path)
    with exclusively(path, f"Another run is adding to {path}: wait, or choose another file."):
        yield Journal(path, suite)
