"""The features of games in which a card needs a partner to leave play. Twins count as one."""

import numpy as np

from solitaire_agents.solver.kernel.guide import Guide
from solitaire_gym.constants import FACE_BITS
from solitaire_gym.kernels import (
    Rules,
    State,
    code_at,
    count_bits,
    height,
    inline,
    routine,
    wide,
)

_SHARES = np.array([256 // max(partners, 1) for partners in range(65)])


@inline
def _faces_in(s: State, r: Rules, pile: int) -> int:
    faces = 0
    for depth in range(height(s, pile)):
        faces |= 1 << (code_at(s, r, pile, depth) & FACE_BITS)
    return faces


@routine
def kinship_cost(s: State, r: Rules, g: Guide) -> int:
    """It reads the tableau's cards as one line, pile after pile."""
    table, to_come = 0, _faces_in(s, r, r.stock) | _faces_in(s, r, r.waste)
    for pile in range(r.tableau):
        table |= _faces_in(s, r, pile)
    cost = count = kin = total = late = lonely = 0
    one = two = three = four = befriended = 0  # the cards so many places back, as sets
    for pile in range(r.tableau):
        for depth in range(height(s, pile)):
            card = code_at(s, r, pile, depth) & FACE_BITS
            partners = r.partners[card, 0]
            kin = count_bits(partners & table)
            cost += g.first_kinship * kin * (count == 0) + g.orphan * (partners & to_come == 0)
            cost += g.partner_at_1 * (partners & one != 0) + g.partner_at_2 * (partners & two != 0)
            cost += g.partner_at_3 * (partners & three != 0)
            cost += g.partner_at_4 * (partners & four != 0)
            near = partners & (one | two | three)
            befriended |= near | wide(near != 0) << card
            total += kin
            late += kin * count
            lonely += _SHARES[count_bits(partners & (table | to_come))]
            count, one, two, three, four = count + 1, 1 << card, one, two, three
    cost += g.last_kinship * kin + g.stranger * count_bits(table & ~befriended)
    quarters = g.kinship * total + g.late_kinship * late // max(count, 1)
    return cost + (quarters >> 2) + (g.lonely * lonely >> 8)
