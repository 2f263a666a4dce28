"""`benchmark` and `evaluate`."""

import hashlib
import warnings
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

import loky
from tqdm import tqdm

from solitaire_agents.benchmarking.entrants import (
    Entrant,
    entrants_from,
    is_solver,
    listed,
    with_options,
)
from solitaire_agents.benchmarking.journal import Journal
from solitaire_agents.benchmarking.outcomes import Evaluation, Outcome, Record, Winnability
from solitaire_agents.benchmarking.playing import prepare
from solitaire_agents.benchmarking.results import Results
from solitaire_agents.benchmarking.schedule import Match, Schedule
from solitaire_agents.benchmarking.workers import Pool, ThisProcess, drain, local_pool, ray_pool
from solitaire_agents.files.documents import FilePath
from solitaire_gym import LAST_DEAL, Game, all_games, find_game
from solitaire_gym.checks import whole_number
from solitaire_gym.settings import split_keywords
from solitaire_gym.tables.build import Tables, build_tables

MAX_DEALS = 10_000_000
MAX_GAMES_PLAYED = 100_000_000
MAX_WORKERS = 1024
_SECONDS_BEFORE_WORKERS = 2.0
"""Less work than this is done before workers would have started."""


class _Contest(NamedTuple):
    game: Game
    """As declared, before the keywords change it."""
    keywords: dict[str, Any]
    tables: Tables


def benchmark(
    games: Any,
    agents: Any,
    deals: int | Sequence[int] = 1000,
    *,
    first_deal: int = 0,
    seed: int = 0,
    out: FilePath | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool | None = None,
    **keywords: Any,
) -> Results:
    """Have every agent play the same deals of every game.

    Args:
        games: Names or declarations, each alone or paired with its keywords; or "all".
        agents: A list, or a dict by label, of whatever `make` takes, each alone or paired with its
            options. "solver" measures how many deals can be won.
        deals: How many deals, counting from `first_deal`; or their numbers.
        seed: The agents' seed. It does not change the deals.
        out: A file that receives results as they come. Deals already in it are not played again.
        workers: Processes to play in. By default every core, once the work proves long enough.
        ray: "local" to start a Ray here, or the address of a cluster to join.
        progress: Whether to show a bar. By default, if standard error is a terminal.
        keywords: Rule options and environment keywords for every game.
    """
    numbers = _deal_numbers(deals, first_deal)
    contests, entrants = _contests(games, keywords), entrants_from(agents, seed)
    if not 0 < len(contests) * len(entrants) * len(numbers) <= MAX_GAMES_PLAYED:
        raise ValueError(f"Games times agents times deals must be from 1 to {MAX_GAMES_PLAYED:,}.")
    if workers is not None:
        workers = whole_number("workers", workers, 1, MAX_WORKERS)
    for entrant in entrants:
        _check_can_play(entrant, contests)
    journal = None if out is None else Journal(out)
    matches = [
        _match(entrant, contest, numbers, journal) for contest in contests for entrant in entrants
    ]
    results = Results(match.record for match in matches)
    total, waiting = len(matches) * len(numbers), sum(len(match.waiting) for match in matches)
    hidden = None if progress is None else not progress
    with tqdm(
        total=total, initial=total - waiting, unit="game", disable=hidden, leave=False
    ) as bar:

        def on_result(record: Record, outcomes: list[Outcome]) -> None:
            if journal:
                journal.add(record, outcomes)
            bar.set_description(f"{record.agent} in {record.game}", refresh=False)
            bar.update(len(outcomes))

        _play(Schedule(matches, on_result), workers, ray)
    return results


def evaluate(game: Any, agent: Any, deals: int | Sequence[int] = 1000, **how: Any) -> Evaluation:
    """One player's results in one game. The other arguments are those of `benchmark`."""
    if is_solver(with_options(agent)[0]):
        raise ValueError("The solver sees every card, so it is no player: use it in `benchmark`.")
    (record,) = benchmark([find_game(game)], [agent], deals, **how)
    assert isinstance(record, Evaluation)
    return record


def _deal_numbers(deals: int | Sequence[int], first_deal: int) -> Sequence[int]:
    if not isinstance(deals, Iterable) or isinstance(deals, str):
        count = whole_number("deals", deals, 1, MAX_DEALS)
        first = whole_number("first_deal", first_deal, 0, LAST_DEAL - count + 1)
        return range(first, first + count)
    if first_deal:
        raise ValueError("first_deal goes with a count of deals, not with a list of them.")
    whole_number("The number of deals", len(deals), 1, MAX_DEALS)
    return list(dict.fromkeys(whole_number("A deal", deal, 0, LAST_DEAL) for deal in deals))


def _contests(games: Any, shared: Mapping[str, Any]) -> list[_Contest]:
    contests: dict[tuple[str, str], _Contest] = {}
    for name, own in map(with_options, listed(games)):
        everything = isinstance(name, str) and name.lower() == "all"
        for game in all_games() if everything else [find_game(name)]:
            keywords = dict(sorted({**shared, **own}.items()))
            tables = build_tables(*split_keywords(game, keywords))
            contests[game.name, repr(keywords)] = _Contest(game, keywords, tables)
    return list(contests.values())


def _check_can_play(entrant: Entrant, contests: list[_Contest]) -> None:
    """An entrant that fits only some games fails in the others. One that fits none is a mistake."""
    refusals = []
    for contest in contests:
        try:
            prepare(entrant, contest.tables)
            return
        except ValueError as error:
            refusals.append(error)
    raise refusals[0]


def _match(
    entrant: Entrant, contest: _Contest, deals: Sequence[int], journal: Journal | None
) -> Match:
    game, keywords, tables = contest
    identity = repr((tables.game, tables.settings, entrant.fingerprint))
    fingerprint = hashlib.sha256(identity.encode()).hexdigest()[:16]
    kind = Winnability if entrant.is_solver else Evaluation
    record = kind(game.name, keywords, entrant.label, entrant.seed, fingerprint, declaration=game)
    if journal and (earlier := journal.records.get((record.game, record.agent))):
        if earlier.fingerprint != fingerprint:
            raise ValueError(
                f"{journal.path} holds results of {record.agent} in {record.game} from another "
                "seed, or another version of the agent or the rules. Choose another file."
            )
        # A failure may have been the machine's, so it gets another try.
        kept = filter(None, map(earlier.outcomes.get, deals))
        record.outcomes = {done.deal: done for done in kept if done.verdict != "failed"}
    waiting = deque(deal for deal in deals if deal not in record.outcomes)
    return Match(entrant, tables, record, waiting)


def _can_travel(entrants: Iterable[Entrant]) -> bool:
    for entrant in entrants:
        try:
            _ = entrant.pickled
        except Exception as error:  # Pickling runs the user's code.
            warnings.warn(
                f"{entrant.label} cannot be pickled ({error}), so everything runs in this process.",
                stacklevel=4,
            )
            return False
    return True


def _play(schedule: Schedule, workers: int | None, ray: str | None) -> None:
    if not schedule:
        return
    here = ThisProcess(schedule)
    first_matches: dict[str, Match] = {}
    for match in schedule.matches:
        first_matches.setdefault(match.entrant.label, match)
    size = workers or loky.cpu_count()
    spread = (ray or size > 1) and _can_travel(match.entrant for match in first_matches.values())
    with ExitStack() as stack:
        pool: Pool | None = stack.enter_context(ray_pool(ray, workers)) if spread and ray else None
        # A deal for each entrant here first: this process compiles, and workers read its cache.
        for match in first_matches.values():
            here.play(schedule.take(match))
        patience = 0.0 if workers or ray else _SECONDS_BEFORE_WORKERS
        while schedule and (not spread or schedule.seconds < patience):
            here.play(schedule.take())
        if schedule:
            drain(schedule, pool or stack.enter_context(local_pool(size)))
