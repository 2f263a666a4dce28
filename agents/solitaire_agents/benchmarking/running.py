"""`benchmark` and `evaluate`."""

import hashlib
from collections import deque
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from tqdm import tqdm

from solitaire_agents.benchmarking.contests import Contest, contests_from, deal_numbers
from solitaire_agents.benchmarking.dispatch import Dispatcher
from solitaire_agents.benchmarking.entrants import Entrant, is_solver, with_options
from solitaire_agents.benchmarking.journal import open_journal
from solitaire_agents.benchmarking.lineup import lineup
from solitaire_agents.benchmarking.outcomes import Evaluation, Outcome, Record, Winnability
from solitaire_agents.benchmarking.playing import prepare
from solitaire_agents.benchmarking.results import Results
from solitaire_agents.benchmarking.resuming import take_up
from solitaire_agents.benchmarking.schedule import Match, Schedule
from solitaire_agents.benchmarking.suites import refuse_suite
from solitaire_gym import find_game
from solitaire_gym.support.checks import number, whole_number
from solitaire_gym.support.storage import FilePath

MAX_GAMES_PLAYED = 100_000_000
MAX_WORKERS = 1024
MAX_BATCH_SIZE = 16_384


def benchmark(
    games: Any,
    agents: Any,
    deals: int | Sequence[int] | None = None,
    *,
    first_deal: int = 0,
    seed: int = 0,
    out: FilePath | None = None,
    workers: int | None = None,
    ray: str | None = None,
    deal_seconds: float | None = None,
    batch_size: int | None = None,
    progress: bool | None = None,
    **keywords: Any,
) -> Results:
    """Have every agent play the same deals of every game.

    Args:
        games: Names or declarations, each alone or paired with its keywords; "all"; or a
            suite, or its name.
        agents: A list, or a dict by label, of whatever `make` takes, each alone or paired with its
            options. "solver" measures how many deals can be won. In a dict, a list holds the
            runs of one agent. An agent may differ by game: give a dict by game, or a path with
            "{game}" in it.
        deals: How many deals, counting from `first_deal`; or their numbers. By default 1,000, or
            all of a suite's.
        seed: The agents' seed. It does not change the deals.
        out: A file that receives results as they come. Deals already in it are not played again.
        workers: Processes to play in. By default every core, once the work proves long enough.
            With 1, everything stays in this process, where no agent can be stopped.
        ray: "local" to start a Ray here, or the address of a cluster to join.
        deal_seconds: The time after which a deal fails. By default 600, for your own agents.
        batch_size: The rows that `act_batch` gets. By default up to 256, and 1,024 in long runs.
        progress: Whether to show a bar. By default, if standard error is a terminal.
        keywords: Rule options and environment keywords for every game.
    """
    contests, suite = contests_from(games, keywords)
    numbers = deal_numbers(deals, first_deal, suite)
    lines = lineup(agents, seed, [contest.game.name for contest in contests])
    if not 0 < len(contests) * len(lines) * len(numbers) <= MAX_GAMES_PLAYED:
        raise ValueError(f"Games times agents times deals must be from 1 to {MAX_GAMES_PLAYED:,}.")
    if workers is not None:
        workers = whole_number("workers", workers, 1, MAX_WORKERS)
    if deal_seconds is not None:
        deal_seconds = number("deal_seconds", deal_seconds, 1e8)
    rows = _batch_size(batch_size, len(numbers))

    by_run = [_matches(line, contests, numbers, rows) for line in lines]
    matches = [match for in_game in zip(*by_run, strict=True) for match in in_game]
    entrants = [match.entrant for match in matches]
    with (
        nullcontext() if out is None else open_journal(out, suite) as journal,
        Dispatcher(entrants, workers, ray, deal_seconds) as dispatcher,
    ):
        if journal:
            take_up(matches, journal, dispatcher)
        total, waiting = len(matches) * len(numbers), sum(len(match.waiting) for match in matches)
        hidden = None if progress is None else not progress
        bar = tqdm(total=total, initial=total - waiting, unit="game", disable=hidden, leave=False)

        def on_result(record: Record, outcomes: list[Outcome]) -> None:
            if journal:
                journal.add(record, outcomes)
            bar.set_description(f"{record.agent} in {record.game}", refresh=False)
            bar.update(len(outcomes))

        with bar:
            dispatcher.play(Schedule(matches, on_result))
    return Results((match.record for match in matches), suite)


def evaluate(
    game: Any, agent: Any, deals: int | Sequence[int] | None = None, **how: Any
) -> Evaluation:
    """One player's results in one game.

    Args:
        game: A name or a declaration.
        agent: Whatever `make` takes, alone or paired with its options.
        deals: How many deals, by default 1,000; or their numbers.
        how: The other arguments of `benchmark`, rule options and environment keywords.
    """
    refuse_suite(game)
    if is_solver(with_options(agent)[0]):
        raise ValueError("The solver sees every card, so it is no player: use it in `benchmark`.")
    (record,) = benchmark([find_game(game)], [agent], deals, **how)
    assert isinstance(record, Evaluation)
    return record


def _batch_size(given: int | None, deals: int) -> int:
    """A larger batch is quicker, but wastes more rows while the last games end."""
    if given is None:
        return min(deals, 256) if deals < 8192 else 1024
    return whole_number("batch_size", given, 1, MAX_BATCH_SIZE)


def _is_batched(entrant: Entrant, contests: Sequence[Contest]) -> bool:
    """An entrant that fits only some games fails in the others. One that fits none is a mistake."""
    refusals = []
    for contest in contests:
        try:
            return prepare(entrant, contest.tables).batched is not None
        except ValueError as error:
            refusals.append(error)
    raise refusals[0]


def _matches(
    line: Sequence[Entrant], contests: Sequence[Contest], deals: Sequence[int], rows: int
) -> list[Match]:
    """One run's match in each game."""
    pairs = list(zip(line, contests, strict=True))
    batched: dict[int, bool] = {}
    matches = []
    for entrant, (game, keywords, tables) in pairs:
        if id(entrant) not in batched:
            own = [contest for each, contest in pairs if each is entrant]
            batched[id(entrant)] = _is_batched(entrant, own)
        identity = repr((tables.game, tables.settings, entrant.fingerprint))
        fingerprint = hashlib.sha256(identity.encode()).hexdigest()[:16]
        kind = Winnability if entrant.is_solver else Evaluation
        record = kind(game.name, keywords, entrant.label, entrant.seed, fingerprint, {}, game)
        matches.append(Match(entrant, tables, record, deque(deals), rows, batched[id(entrant)]))
    return matches
