"""Bringing the derived fields of a state up to date with its piles."""

from solitaire_gym.constants import DOWN, FACE_BITS, FULL_SETS
from solitaire_gym.engine.building import find_groups
from solitaire_gym.engine.foundations import refresh_foundations
from solitaire_gym.engine.intrinsics import lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.keys import table_key
from solitaire_gym.engine.mechanics.full_sets import is_full_set
from solitaire_gym.engine.piles import top_code
from solitaire_gym.engine.stock import find_reach
from solitaire_gym.model.records import Rules, State, wide


@inline
def _available_card(s: State, r: Rules, pile: int) -> int:
    card = top_code(s, r, pile)
    if r.mechanic == FULL_SETS and is_full_set(s, r, pile):
        return 0
    return card if (card < DOWN) & (r.blockers[pile] & s.occupied == 0) else 0


@routine
def refresh(s: State, r: Rules) -> None:
    dirty, s.dirty = s.dirty, 0
    if dirty & r.foundation_piles:
        refresh_foundations(s, r, dirty & r.foundation_piles)
    if r.direct and dirty & r.talon_piles:
        find_reach(s, r)
        dirty &= ~r.talon_piles
    if not r.worry_back:
        dirty &= ~r.foundation_piles
    while dirty:
        pile = lowest_bit(dirty)
        dirty &= dirty - 1
        # Toggling makes the order of the piles irrelevant when a card has changed piles.
        old, new = wide(s.top[pile]), _available_card(s, r, pile)
        s.tops[old >> 6] ^= wide(old != 0) << (old & FACE_BITS)
        s.tops[new >> 6] ^= wide(new != 0) << (new & FACE_BITS)
        s.top[pile] = new
    piles, s.ungrouped = s.ungrouped & r.group_piles, 0
    while piles:
        find_groups(s, r, lowest_bit(piles))
        piles &= piles - 1
    s.key = table_key(s, r)
