"""A quick proof that a position is lost, for building games with one deck.

It plays an easier game, in which a card that was ever uncovered stays so and hosts any number of
cards, a space never fills, and the whole stock is at hand. Nothing can go wrong there, so one pass
finds all that can be done. A card that cannot go out in that game cannot in the real one.
"""

from solitaire_gym.constants import ANY_GROUP, DOWN, NAME_BITS, SINGLE, TABLEAU_REDEALS
from solitaire_gym.kernels import (
    Rules,
    State,
    code_at,
    depth_of,
    empty_piles,
    has,
    height,
    inline,
    lowest_bit,
    pile_of,
    routine,
    row_deals_remain,
    wide,
)


@inline
def _with_groups(s: State, r: Rules, pile: int, depth: int) -> int:
    """The card at `depth`, and those below that may be picked up once it is on top."""
    card = code_at(s, r, pile, depth) & NAME_BITS
    cards = 1 << card
    while depth > 0 and r.groups != SINGLE and pile < r.tableau:
        depth -= 1
        host = code_at(s, r, pile, depth)
        if host >= DOWN or not (r.groups == ANY_GROUP or has(r.takes[s.base, host, 0], card)):
            break
        card = host
        cards |= 1 << card
    return cards


@routine
def is_dead_end(s: State, r: Rules) -> bool:
    if row_deals_remain(s, r) or (has(TABLEAU_REDEALS, r.redeal) and s.redeals != 0):
        return False
    pack = uncovered = movable = hosts = 0
    wanted = s.wanted
    for pile in range(r.piles):
        size, cards = height(s, pile), 0
        for depth in range(size):
            cards |= 1 << (code_at(s, r, pile, depth) & NAME_BITS)
        pack |= cards
        if has(r.foundation_piles, pile):
            wanted |= r.starts[pile - r.tableau, s.base]
            uncovered |= cards
            movable |= cards if r.worry_back else 0
        elif has(r.talon_piles, pile):
            uncovered |= cards
            movable |= cards
        elif size:
            top = 1 << code_at(s, r, pile, size - 1)
            uncovered |= top
            movable |= _with_groups(s, r, pile, size - 1)
            hosts |= top if pile < r.tableau else 0

    spaces = r.space_takes[s.base, 0]
    taken = spaces if empty_piles(s, r.tableau_piles) else 0
    out = moved = counted = 0
    while out != pack:
        new_hosts = (hosts | uncovered & movable & taken) & ~counted
        new_out = uncovered & wanted & ~out
        new_moved = (movable & taken | new_out) & ~moved
        if not new_hosts | new_out | new_moved:
            return True
        counted, out, moved = counted | new_hosts, out | new_out, moved | new_moved
        while new_hosts:
            taken |= r.takes[s.base, lowest_bit(new_hosts), 0]
            new_hosts &= new_hosts - 1
        while new_out:
            for number in range(r.foundations):
                wanted |= r.follows[number, lowest_bit(new_out)]
            new_out &= new_out - 1
        while new_moved:
            card = lowest_bit(new_moved)
            new_moved &= new_moved - 1
            pile, depth = pile_of(s, card), depth_of(s, card)
            if depth == 0:
                taken |= spaces if pile < r.tableau else 0
            elif has(r.tableau_piles | r.reserve_piles, pile):
                below = 1 << wide(code_at(s, r, pile, depth - 1) & NAME_BITS)
                uncovered |= below
                movable |= _with_groups(s, r, pile, depth - 1)
                hosts |= below if pile < r.tableau else 0
    return False
