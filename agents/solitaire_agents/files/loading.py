"""Reading a game from whichever kind of file the user has."""

import re
from collections.abc import Callable, Mapping
from itertools import islice
from typing import IO, Any

from solitaire_agents.files import documents
from solitaire_agents.files.boards import read_board
from solitaire_agents.files.replays import Replay, game_of
from solitaire_agents.files.solvitaire import is_solvitaire, read_solvitaire
from solitaire_gym import OPTIONS, Game, View, find_game, make_tables
from solitaire_gym.support.storage import FilePath

BOARD_GAME = "FreeCell"
"""The game of a text board, if none is named."""

_PILE_NAME = re.compile(r"\b(?:(tableau|foundations|cells|reserve)\[(\d+)\]|(stock|waste)\b)")
_JSON_START = re.compile(r"\s*(\{|\[(?!\s*start))", re.IGNORECASE)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')

LineOf = Callable[[re.Match[str]], int | None]
"""The line on which the pile that an error names is written."""


def load_game(path: FilePath, game: Game | str | None = None, **keywords: Any) -> Replay:
    """The game in a replay, a position file, a text board or a Solvitaire deal.

    `game` and `keywords` supply what the file does not say. `ValueError` gives the line and cause.
    """
    with open(path, "rb") as stream:
        return read_game(stream, str(path), game, keywords)


def read_game(
    stream: IO[bytes],
    name: str,
    game: Game | str | None,
    keywords: Mapping[str, Any],
    unknown_cards: bool = False,
) -> Replay:
    """With `unknown_cards` it takes a position that has them, which only a hint can use."""
    named = None if game is None else find_game(game)
    try:
        text = documents.read_text(stream)
        if not text.strip():
            raise ValueError("it is empty")
        read = _from_json if _JSON_START.match(text) else _from_board
        return _checked(*read(text, named, keywords), unknown_cards)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def save_position(path: FilePath, env: Any) -> None:
    """Save an environment's position, hidden cards included, with its game and rule options."""
    env = env.unwrapped
    options = {name: value for name, value in env.keywords.items() if name in (*OPTIONS, "source")}
    fields = {"game": env.game.name, "keywords": options, "position": env.position()}
    documents.write_document(path, "position", fields, indent=2)


def _from_board(text: str, game: Game | None, keywords: Mapping[str, Any]) -> tuple[Replay, LineOf]:
    game = game or find_game(BOARD_GAME)
    board = read_board(text, make_tables(game, **keywords).game)

    def line(pile: re.Match[str]) -> int | None:
        return board.lines.get(pile[0]) or board.lines.get(pile[1])

    return Replay(game, keywords, {"position": board.position}), line


def _from_json(text: str, game: Game | None, keywords: Mapping[str, Any]) -> tuple[Replay, LineOf]:
    data = documents.parse_object(text)
    if documents.is_kind(data, "replay") or "actions" in data:
        replay = Replay.from_document(data, game)
        for name, value in keywords.items():
            if name not in replay.keywords or replay.keywords[name] != value:
                raise ValueError(f"a replay fixes its own options, so {name} cannot be set")
    elif data.keys() & {"format", "version", "position"}:
        documents.check_header(data, "position", ("game", "keywords", "position"))
        replay = Replay(
            game_of(data, game),
            {**documents.field(data, "keywords", dict, {}), **keywords},
            {"position": documents.field(data, "position", dict)},
        )
    elif game is None:
        raise ValueError("this position does not name its game, so name it yourself")
    elif is_solvitaire(data):
        position = read_solvitaire(data, make_tables(game, **keywords).game)
        return Replay(game, keywords, {"position": position}), lambda pile: None
    else:  # Just what `env.position()` returns.
        replay = Replay(game, keywords, {"position": data})
    if game is not None and game.name != replay.game.name:
        raise ValueError(f"it holds a game of {replay.game.name}, not {game.name}")
    return replay, lambda pile: _json_line(text, pile[1] or pile[3], int(pile[2] or 0))


def _json_line(text: str, zone: str, index: int) -> int | None:
    key = re.search(rf'"{zone}"\s*:\s*["\[]', text)
    piles = _JSON_STRING.finditer(text, key.end() - 1) if key else iter(())
    pile = next(islice(piles, index, None), None)
    return text.count("\n", 0, pile.start()) + 1 if pile else None


def _checked(replay: Replay, line_of: LineOf, unknown_cards: bool) -> Replay:
    """Play it through. An error that names a pile gains that pile's line."""

    def located(pile: re.Match[str]) -> str:
        line = line_of(pile)
        return f"{pile[0]} (line {line})" if line else pile[0]

    try:
        if unknown_cards and replay.is_position:
            tables = make_tables(replay.game, **replay.keywords)
            View.from_position(tables, replay.start["position"])
        else:
            replay.env()
    except ValueError as error:
        message = str(error)
        if message.startswith("Impossible"):
            message = _PILE_NAME.sub(located, message)
        raise ValueError(message) from None
    return replay
