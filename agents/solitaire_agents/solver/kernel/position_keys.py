"""Keys of whole positions. Of two with equal keys, the one with more slack is at least as good.

Cards enter a key through `Rules.code_key`, which `plans` makes equal for those that play alike.
"""

import numpy as np

from solitaire_agents.solver.kernel.shortcuts import merges_runs, run_start
from solitaire_agents.solver.kernel.workspace import (
    MAX_LINE,
    MOVES_SAVED,
    OFFERS_HOST,
    REDEALS_LEFT,
    STOCK_LEFT,
    Plan,
)
from solitaire_gym.constants import (
    FACE_BITS,
    NAME_BITS,
    NO_PILE,
    SHUFFLE_INTO_STOCK,
    SLIDE,
    TRANSFER,
)
from solitaire_gym.kernels import (
    Key,
    Rules,
    State,
    code_at,
    has,
    height,
    inline,
    key_after_transfer,
    lowest_bit,
    mix,
    move_card,
    move_kind,
    move_source,
    pile_share,
    position_key,
    routine,
    talon_card,
    wide,
)

_MULTIPLIER = np.uint64(0x9FB21C651E98DF25)
_IN_RUN = np.uint64(0x632BE59BD9B4E019)


@inline
def _extend(key: Key, r: Rules, code: int) -> Key:
    return (key + r.code_key[code]) * _MULTIPLIER


@inline
def slack_of(plan: Plan, redeals: int, stock: int, depth: int) -> int:
    if plan.slack == MOVES_SAVED:
        return max(MAX_LINE - 1 - depth, 0)
    return redeals if plan.slack == REDEALS_LEFT else stock if plan.slack == STOCK_LEFT else 0


@routine
def talon_key(s: State, r: Rules, plan: Plan) -> Key:
    """The stock, the waste and the counters: what the engine's key leaves out."""
    key = np.uint64(0)
    if plan.deals_on_demand:
        return key
    turned = height(s, r.waste)
    cards = turned + height(s, r.stock)
    if r.waste != NO_PILE or r.redeal == SHUFFLE_INTO_STOCK:  # Any other stock only shrinks.
        for place in range(cards):
            key = _extend(key, r, talon_card(s, r, place))
    if r.direct and (turned % r.draw == 0 or turned == cards):
        turned = 0  # The rest of this pass shows nothing that the next will not.
    redeals = 0 if plan.slack == REDEALS_LEFT else wide(s.redeals + 1)
    small = cards | turned << 8 | wide(s.base) << 16 | wide(s.mercis) << 24 | wide(s.removed) << 32
    key = mix(mix(key) + np.uint64(small | redeals << 40))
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


@inline
def _one_foundation_key(s: State, r: Rules, accepts: int) -> Key:
    """`State.key`, with only what the foundation takes in the place of its share."""
    share = pile_share(s, r, r.tableau, s.pile_key[r.tableau])
    return s.key - share + mix(np.uint64(accepts))


@routine
def piles_key(s: State, r: Rules, plan: Plan, last_move: int) -> Key:
    if plan.deals_on_demand:
        return _one_foundation_key(s, r, s.accepts[0])
    key = _merged_key(s, r) if merges_runs(s, r, plan) else s.key
    piles = plan.ordered_piles
    while piles:
        pile = lowest_bit(piles)
        key += mix(s.pile_key[pile] + np.uint64(pile + 1))
        piles &= piles - 1
    if last_move & OFFERS_HOST:
        key += mix(np.uint64(move_card(last_move)))
    return key


@inline
def key_before_settling(s: State, r: Rules, plan: Plan, move: int, talon: Key) -> Key:
    """The key of the position just after the cards have moved, if that is quick to find; or 0.
    Most moves lead to a known position, and this spares playing them."""
    card, source = move_card(move), move_source(move)
    if plan.deals_on_demand:
        key = _one_foundation_key(s, r, r.follows[0, card & FACE_BITS])
        before = pile_share(s, r, source, s.pile_key[source])
        return key - before + pile_share(s, r, source, s.under[card])
    simple = move_kind(move) in (TRANSFER, SLIDE) and not has(r.talon_piles, source)
    if not simple or move & OFFERS_HOST or plan.ordered_piles or merges_runs(s, r, plan):
        return np.uint64(0)
    return key_after_transfer(s, r, move) - position_key(s, r) + s.key + talon


@routine
def outline_key(s: State, r: Rules, talon: Key) -> Key:
    """The same for positions that differ only in their top runs and cells."""
    key = talon + np.uint64(s.score)
    for pile in range(r.tableau):
        start = run_start(s, r, pile)
        if start > 0:
            key += mix(s.under[code_at(s, r, pile, start) & NAME_BITS])
    return mix(key)
