"""Which games and deals a benchmark plays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from solitaire_agents.benchmarking.entrants import listed, with_options
from solitaire_agents.benchmarking.suites import Suite, named_suite
from solitaire_gym import LAST_DEAL, Game, Tables, all_games, find_game, make_tables
from solitaire_gym.support.checks import plain, whole_number

DEFAULT_DEALS = 1000
MAX_DEALS = 10_000_000


class Contest(NamedTuple):
    game: Game
    """As declared, before the keywords change it."""
    keywords: dict[str, Any]
    tables: Tables


def contests_from(games: Any, shared: Mapping[str, Any]) -> tuple[list[Contest], Suite | None]:
    """The games with their keywords, and the suite if they are one."""
    entries = [with_options(entry) for entry in listed(games)]
    suite = next(filter(None, (named_suite(name) for name, _ in entries)), None)
    if suite and len(entries) > 1:
        raise ValueError(f"The suite {suite.name} is played alone, with no other game or suite.")
    contests: dict[tuple[str, str], Contest] = {}
    for name, own in entries:
        given = {**shared, **own}
        if suite:
            chosen, given = tuple(map(find_game, suite.games)), suite.keywords_with(given)
        elif isinstance(name, str) and name.lower() == "all":
            chosen = all_games()
        else:
            chosen = (find_game(name),)
        for game in chosen:
            keywords = dict(sorted(given.items()))
            tables = make_tables(game, **keywords)
            contests[game.name, repr(keywords)] = Contest(game, keywords, tables)
    return list(contests.values()), suite


def deal_numbers(
    deals: int | Sequence[int] | None, first_deal: int, suite: Suite | None
) -> Sequence[int]:
    deals = plain(deals)
    if suite:
        if first_deal or isinstance(deals, Iterable):
            raise ValueError(
                f"The suite {suite.name} fixes its deals: give a count, to play the first of "
                f"them. For other deals, name its games: {' '.join(suite.games)}."
            )
        most = len(suite.deals)
        count = most if deals is None else whole_number(f"In {suite.name}, deals", deals, 1, most)
        return suite.deals[:count]
    if not isinstance(deals, Iterable) or isinstance(deals, str):
        count = DEFAULT_DEALS if deals is None else whole_number("deals", deals, 1, MAX_DEALS)
        first = whole_number("first_deal", first_deal, 0, LAST_DEAL - count + 1)
        return range(first, first + count)
    if first_deal:
        raise ValueError("first_deal goes with a count of deals, not with a list of them.")
    whole_number("The number of deals", len(deals), 1, MAX_DEALS)
    return list(dict.fromkeys(whole_number("A deal", deal, 0, LAST_DEAL) for deal in deals))
