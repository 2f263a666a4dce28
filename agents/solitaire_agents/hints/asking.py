"""`hint`: advice for a position, from wherever it comes."""

import os
import reprlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import gymnasium as gym

from solitaire_agents.files.loading import read_game
from solitaire_agents.files.replays import PLAIN_RULES, Replay
from solitaire_agents.hints.advising import Adviser, Hint
from solitaire_agents.hints.situations import Situation
from solitaire_agents.players.making import make
from solitaire_gym import Game, GameState, Position, SolitaireEnv, View, find_game, make_tables
from solitaire_gym.rules import Memory
from solitaire_gym.support.checks import whole_number
from solitaire_gym.support.storage import FilePath

MAX_HINTS = 50

Start = FilePath | Position | Replay | View | gym.Env[Any, Any]


def gives_the_deal_away(replay: Replay) -> bool:
    """Whether it is a position that names face-down cards which no player could have seen, and
    leaves none unknown: a program's export, rather than what someone knows."""
    tables = make_tables(replay.game, **replay.keywords)
    if not replay.is_position or tables.settings.thoughtful:
        return False
    position = View.from_position(tables.but(stock_moves="click"), replay.start["position"])
    piles = [pile for zone in ("tableau", "reserve") for pile in position.position().get(zone, ())]
    names_all = "?" not in str(replay.start["position"])
    return names_all and "<" in "".join(piles) and not isinstance(tables.game.mechanic, Memory)


def situation_of(replay: Replay) -> Situation:
    if not replay.is_position:
        return Situation.of_replay(replay)
    tables, position = make_tables(replay.game, **replay.keywords), replay.start["position"]
    if gives_the_deal_away(replay):
        # A stock that can be turned without limit is as good as seen.
        view = View(GameState(tables.but(stock_moves="direct")).start_position(position))
        if not view.tables.direct:
            return Situation.of_view(view)
        position = view.position()
    return Situation.of_position(tables, position)


def _situation(start: Start, game: Game | str | None, keywords: dict[str, Any]) -> Situation:
    if isinstance(start, str | os.PathLike):
        with open(start, "rb") as stream:
            replay = read_game(stream, str(start), game, keywords, unknown_cards=True)
    elif isinstance(start, Mapping):
        if game is None:
            raise ValueError("A position does not name its game, so give `game` too.")
        replay = Replay(find_game(game), keywords, {"position": start})
    else:
        if game is not None or keywords:
            raise ValueError("A game in progress has its own rules: give no game or keywords.")
        inner = start.unwrapped if isinstance(start, gym.Env) else start
        if isinstance(inner, Replay):
            return situation_of(inner)
        if isinstance(inner, SolitaireEnv | View):
            return Situation.of_view(inner if isinstance(inner, View) else inner.view())
        raise ValueError(
            "hint takes a file's path, a position, a view, a replay or one environment, "
            f"not {reprlib.repr(start)}."
        )
    plain = (
        replay if replay.actions else replace(replay, keywords=PLAIN_RULES | dict(replay.keywords))
    )
    return situation_of(plain)


def hint(
    start: Start,
    game: Game | str | None = None,
    *,
    count: int = 3,
    agent: Any = "search",
    seed: int = 0,
    **keywords: Any,
) -> list[Hint]:
    """The best `count` moves, each with its chance of winning. No unseen card is looked at.

    `start` is an environment, a view or a replay; or else the path of a board or a position, such
    as `View.position()` writes, in which `??` is an unknown card. Those two need `game` and
    `keywords` as `load_game` does, and are played by the plain rules.
    """
    count = whole_number("count", count, 1, MAX_HINTS)
    adviser = Adviser(partial(make, agent, seed=seed), seed)
    return adviser.hints(_situation(start, game, keywords), count)
