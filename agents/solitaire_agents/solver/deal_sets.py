"""Sets of deals for curricula."""

import warnings
from typing import Any, Final

from solitaire_agents.solver.solving import solve
from solitaire_gym import FIRST_TRAINING_DEAL, LAST_DEAL, MAX_DEAL_SET, Game, SolitaireEnv
from solitaire_gym.support.checks import whole_number

TRIES_PER_DEAL: Final = 1000


def winnable_deals(
    game: Game | str,
    count: int,
    *,
    first_deal: int = FIRST_TRAINING_DEAL,
    nodes: int = 100_000,
    tries: int | None = None,
    **keywords: Any,
) -> list[int]:
    """The first `count` deals from `first_deal` on that the solver wins within `nodes` each.

    The list suits an environment's `deals=`, and is the same on every run. `keywords` are the
    environment's. A smaller `nodes` gives easier deals. After `tries` deals (by default 1,000 for
    each one asked for) it warns, and returns those that it has found.
    """
    count = whole_number("count", count, 1, MAX_DEAL_SET)
    first_deal = whole_number("first_deal", first_deal, 0, LAST_DEAL)
    tries = TRIES_PER_DEAL * count if tries is None else whole_number("tries", tries, 1, LAST_DEAL)
    env, found = SolitaireEnv(game, **keywords), []
    deals = range(first_deal, min(first_deal + tries, LAST_DEAL + 1))
    for deal in deals:
        env.reset(options={"deal": deal})
        if solve(env, nodes=nodes).verdict == "won":
            found.append(deal)
            if len(found) == count:
                return found
    warnings.warn(
        f"The solver won only {len(found)} of {len(deals)} {env.game.name} deals, and {count} were "
        "asked for. Raise `tries` or `nodes` for more.",
        stacklevel=2,
    )
    return found
