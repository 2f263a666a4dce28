"""`benchmark` and `evaluate`."""

import hashlib
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from tqdm import tqdm

from solitaire_agents.benchmarking.dispatch import Dispatcher
from solitaire_agents.benchmarking.entrants import (
    Entrant,
    entrants_from,
    is_solver,
    listed,
    with_options,
)
from solitaire_agents.benchmarking.journal import open_journal
from solitaire_agents.benchmarking.outcomes import Evaluation, Outcome, Record, Winnability
from solitaire_agents.benchmarking.playing import prepare
from solitaire_agents.benchmarking.results import Results
from solitaire_agents.benchmarking.resuming import take_up
from solitaire_agents.benchmarking.schedule import Match, Schedule
from solitaire_gym import LAST_DEAL, Game, Tables, all_games, find_game, make_tables
from solitaire_gym.support.checks import number, plain, whole_number
from solitaire_gym.support.storage import FilePath

MAX_DEALS = 10_000_000
MAX_GAMES_PLAYED = 100_000_000
MAX_WORKERS = 1024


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
    deal_seconds: float | None = None,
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
            With 1, everything stays in this process, where no agent can be stopped.
        ray: "local" to start a Ray here, or the address of a cluster to join.
        deal_seconds: The time after which a deal fails. By default 600, for your own agents.
        progress: Whether to show a bar. By default, if standard error is a terminal.
        keywords: Rule options and environment keywords for every game.
    """
    numbers = _deal_numbers(plain(deals), first_deal)
    contests, entrants = _contests(games, keywords), entrants_from(agents, seed)
    if not 0 < len(contests) * len(entrants) * len(numbers) <= MAX_GAMES_PLAYED:
        raise ValueError(f"Games times agents times deals must be from 1 to {MAX_GAMES_PLAYED:,}.")
    if workers is not None:
        workers = whole_number("workers", workers, 1, MAX_WORKERS)
    if deal_seconds is not None:
        deal_seconds = number("deal_seconds", deal_seconds, 1e8)
    for entrant in entrants:
        _check_can_play(entrant, contests)

    matches = [_match(entrant, contest, numbers) for contest in contests for entrant in entrants]
    with (
        nullcontext() if out is None else open_journal(out) as journal,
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
    return Results(match.record for match in matches)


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
            tables = make_tables(game, **keywords)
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


def _match(entrant: Entrant, contest: _Contest, deals: Sequence[int]) -> Match:
    game, keywords, tables = contest
    identity = repr((tables.game, tables.settings, entrant.fingerprint))
    fingerprint = hashlib.sha256(identity.encode()).hexdigest()[:16]
    kind = Winnability if entrant.is_solver else Evaluation
    record = kind(game.name, keywords, entrant.label, entrant.seed, fingerprint, declaration=game)
    return Match(entrant, tables, record, deque(deals))
