"""The policies that come with the package, and which of them plays a game."""

from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path

from solitaire_agents.policy.file import Policy
from solitaire_gym import SOURCES, Tables, find_game, make_tables

WEIGHTS = Path(__file__).parent.parent / "weights"
GENERALIST = "generalist"
PILES = "-piles"


@cache
def shipped_names() -> tuple[str, ...]:
    """A specialist's name starts with its game's, as in "klondike-draw-1"."""
    return tuple(sorted(path.stem for path in WEIGHTS.glob("*.safetensors")))


@cache
def shipped_policy(name: str) -> Policy:
    policy = Policy.load(WEIGHTS / f"{name}.safetensors")
    for tensor in policy.tensors.values():
        tensor.flags.writeable = False  # Every agent of the process shares them.
    return policy


def trained_tables(policy: Policy, tables: Tables) -> Tables | None:
    """This game as the policy met it in training, if it did."""
    if tables.game.name not in policy.games:
        return None
    game = tables.game
    with suppress(ValueError):  # A declaration need not be registered.
        game = find_game(game.name)
    return make_tables(game, **policy.keywords)


def _suits(policy: Policy, tables: Tables) -> bool:
    """Whether it was trained on these rules, or on those of which they are a source's version."""
    trained = trained_tables(policy, tables)
    if trained is None or trained.direct != tables.direct:
        return False
    if trained.game == tables.game:
        return True
    for source in SOURCES:
        with suppress(ValueError):  # The source may lack the game.
            if make_tables(tables.game.name, source=source, **policy.keywords).game == tables.game:
                return True
    return False


def shipped_name(tables: Tables, piles: bool = False) -> str:
    """The specialist for these rules and this way of using the stock, or else the generalist; with
    `piles`, of the policies that read the piles. Only the game's own files are read."""
    game, names = tables.game, [name for name in shipped_names() if name.endswith(PILES) == piles]
    own = [name for name in names if game.name.lower() in accumulate(name.split("-"))]
    for name in own + [name for name in names if name == f"{game.family}-family"]:
        if _suits(shipped_policy(name), tables):
            return name
    return "core" + PILES if piles else GENERALIST
