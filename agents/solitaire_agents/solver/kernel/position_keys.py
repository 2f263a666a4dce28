"""Keys of whole positions. Positions with equal keys can both be won, or neither."""

import numpy as np

from solitaire_agents.solver.kernel.shortcuts import merges_runs, run_start
from solitaire_agents.solver.kernel.workspace import Plan
from solitaire_gym.constants import DOWN, NAME_BITS, NO_PILE, SHUFFLE_INTO_STOCK
from solitaire_gym.kernels import (
    Key,
    Rules,
    State,
    code_at,
    height,
    inline,
    lowest_bit,
    mix,
    pile_share,
    routine,
    talon_card,
    wide,
)

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)
_IN_RUN = np.uint64(0x632BE59BD9B4E019)


@inline
def _extend(key: Key, r: Rules, code: int) -> Key:
    return (key + np.uint64(wide(r.face[code & NAME_BITS]) | code & DOWN)) * _MULTIPLIER


@routine
def talon_key(s: State, r: Rules) -> Key:
    """The stock, the waste and the counters: what the engine's key leaves out."""
    key = np.uint64(0)
    turned = height(s, r.waste)
    cards = turned + height(s, r.stock)
    if r.waste != NO_PILE or r.redeal == SHUFFLE_INTO_STOCK:  # Any other stock only shrinks.
        for place in range(cards):
            key = _extend(key, r, talon_card(s, r, place))
    if r.direct and (turned % r.draw == 0 or turned == cards):
        turned = 0  # The rest of this pass shows nothing that the next will not.
    small = cards | turned << 8 | wide(s.base) << 16 | wide(s.mercis) << 24 | wide(s.removed) << 32
    key = mix(mix(key) + np.uint64(small | wide(s.redeals + 1) << 40))
    return mix(key + np.uint64(wide(s.misses + 1) << 32 | wide(s.shuffles)))


@inline
def _merged_key(s: State, r: Rules) -> Key:
    """Like `State.key`, but blind to which host each card of a top run lies on."""
    key = np.uint64(0)
    for pile in range(r.tableau):
        start, below = run_start(s, r, pile), np.uint64(0)
        for depth in range(start + 1):
            below = _extend(below, r, code_at(s, r, pile, depth))
        for depth in range(start + 1, height(s, pile)):
            key += mix(_extend(_IN_RUN, r, code_at(s, r, pile, depth)))
        key += mix(below)
    for pile in range(r.tableau, min(r.piles, r.stock)):
        key += pile_share(s, r, pile, s.pile_key[pile])
    return key


@routine
def piles_key(s: State, r: Rules, plan: Plan) -> Key:
    key = _merged_key(s, r) if merges_runs(s, r, plan) else s.key
    piles = plan.ordered_piles
    while piles:
        pile = lowest_bit(piles)
        key += mix(s.pile_key[pile] + np.uint64(pile + 1))
        piles &= piles - 1
    return key
