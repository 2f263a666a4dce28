"""The policies that come with the package, and which of them plays a game."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from solitaire_agents.policy.file import Policy
from solitaire_gym import Tables, find_game, make_tables

WEIGHTS = Path(__file__).parent.parent / "weights"
GENERALIST = "generalist"


@cache
def shipped_policies() -> dict[str, Policy]:
    """By name, which is also the name of the config that trained each."""
    policies = {path.stem: Policy.load(path) for path in sorted(WEIGHTS.glob("*.safetensors"))}
    for policy in policies.values():
        for tensor in policy.tensors.values():
            tensor.flags.writeable = False  # Every agent of the process shares them.
    return policies


def trained_tables(policy: Policy, tables: Tables) -> Tables | None:
    """This game as the policy met it in training, if it did."""
    if tables.game.name not in policy.games:
        return None
    game = tables.game
    with suppress(ValueError):  # A declaration need not be registered.
        game = find_game(game.name)
    return make_tables(game, **policy.keywords)


def shipped_name(tables: Tables) -> str:
    """The most specialised policy that has met these rules and this way of using the stock, or
    else the generalist."""
    for name, policy in sorted(shipped_policies().items(), key=lambda each: len(each[1].games)):
        trained = trained_tables(policy, tables)
        if trained and (trained.game, trained.direct) == (tables.game, tables.direct):
            return name
    return GENERALIST
