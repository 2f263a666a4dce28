"""A game as its start and its actions."""

import random
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from solitaire_agents.files import documents
from solitaire_gym import Game, GameState, SolitaireEnv, find_game, make_tables
from solitaire_gym.support.storage import FilePath

MAX_MOVES = 100_000
PLAIN_RULES = {"prune": False, "stock_moves": "click", "step_limit": None}
"""The keywords of a game that a person plays."""


@dataclass(frozen=True)
class Replay:
    """A game, finished or not, that can be played again exactly."""

    game: Game
    keywords: Mapping[str, Any]
    start: Mapping[str, Any]
    """The options of `reset`: a deal, a Microsoft deal or a position."""
    actions: Sequence[int] = field(default=(), repr=False)
    seed: int = 0
    """Fixes later shuffles, where the start is a position."""

    @property
    def is_position(self) -> bool:
        """Whether it is a written position, with no move made from it."""
        return list(self.start) == ["position"] and not self.actions

    def _started(self) -> SolitaireEnv:
        make_tables(self.game, **self.keywords)  # The constructor takes more than these.
        if not self.start:
            raise ValueError('"start" must hold a deal, a microsoft_deal or a position')
        env = SolitaireEnv(self.game, **self.keywords)
        env.reset(seed=self.seed, options=dict(self.start))
        return env

    def _advance(self, env: SolitaireEnv, number: int, action: int) -> None:
        try:
            if env.state.end:
                raise ValueError("The game is over.")
            env.step(env.state.require_allowed(action))
        except ValueError as error:
            raise ValueError(f"move {number} cannot be played: {error}") from None

    def env(self) -> SolitaireEnv:
        """An environment in which every action has been played."""
        env = self._started()
        for number, action in enumerate(self.actions, 1):
            self._advance(env, number, action)
        return env

    def states(self) -> Iterator[tuple[str, GameState]]:
        """Each state from the first, with the move that led to it in a player's words."""
        env = self._started()
        yield "", env.state.copy()
        for number, action in enumerate(self.actions, 1):
            before = env.state.copy()
            self._advance(env, number, action)
            yield before.describe(action), env.state.copy()

    def title(self) -> str:
        """Such as "FreeCell, Microsoft deal 1"."""
        if "position" in self.start:
            return f"{self.game.name}, from a position"
        origin = "deal" if "deal" in self.start else "Microsoft deal"
        return f"{self.game.name}, {origin} {next(iter(self.start.values()))}"

    def save(self, path: FilePath) -> None:
        """Write a JSON file, which `load_game` and `solitaire-gym watch` read."""
        if len(self.actions) > MAX_MOVES:
            raise ValueError(f"A replay holds at most {MAX_MOVES:,} moves.")
        fields = {
            "game": self.game.name,
            "keywords": dict(self.keywords),
            "start": dict(self.start),
            "seed": self.seed,
            "actions": list(self.actions),
        }
        documents.write_document(path, "replay", fields, indent=None)

    @classmethod
    def from_document(cls, data: Mapping[str, Any], game: Game | None = None) -> Self:
        documents.check_header(data, "replay", ("game", "keywords", "start", "seed", "actions"))
        return cls(
            game_of(data, game),
            documents.field(data, "keywords", dict, {}),
            documents.field(data, "start", dict),
            checked_actions(documents.field(data, "actions", list)),
            documents.field(data, "seed", int, 0),
        )


def random_deal() -> dict[str, int]:
    """A start whose number is easy to type again."""
    return {"deal": random.randrange(1_000_000)}


def game_of(data: Mapping[str, Any], given: Game | None) -> Game:
    """A file holds only a name, so that reading it runs no code. `given` may be the game named."""
    name = documents.field(data, "game", str)
    try:
        return given if given and given.name == name else find_game(name)
    except ValueError as error:
        raise ValueError(
            f"{error} If it is your own, give it beside the file: module:GAME --file FILE."
        ) from None


def checked_actions(actions: list[Any]) -> list[int]:
    if len(actions) > MAX_MOVES:
        raise ValueError(f"it has {len(actions):,} moves, over the limit of {MAX_MOVES:,}")
    for number, action in enumerate(actions, 1):
        if type(action) is not int or not 0 <= action < 2**16:
            raise ValueError(f"move {number} is {reprlib.repr(action)}, which is not an action")
    return actions
