"""A win for games whose stock may be laid out in any way, found by improving a whole layout."""

import numpy as np

from solitaire_agents.solver.kernel.workspace import Progress
from solitaire_gym import Array
from solitaire_gym.constants import NAME_BITS, TRANSFER
from solitaire_gym.kernels import (
    Rules,
    State,
    below,
    code_at,
    copy_table,
    count_bits,
    empty_piles,
    height,
    inline,
    lowest_bit,
    mix,
    new_state,
    next_seed,
    pack_move,
    routine,
    score_of,
    wide,
)

_SWAPS_PER_PAIR = 400


@inline
def _card_at(s: State, r: Rules, turn: int) -> int:
    return code_at(s, r, r.stock, height(s, r.stock) - 1 - turn) & NAME_BITS


@inline
def begin_arranging(s: State, r: Rules, work: Progress) -> None:
    """`work.layout` has the place for each of the next cards of the stock."""
    spaces = empty_piles(s, r.tableau_piles)
    count = count_bits(spaces)
    work.swaps_left = _SWAPS_PER_PAIR * count * (count - 1) if count <= height(s, r.stock) else 0
    for turn in range(count):
        work.layout[turn] = lowest_bit(spaces)
        spaces &= spaces - 1


@inline
def _exchange(grid: State, r: Rules, work: Progress, turn: int, other: int) -> None:
    one, two = wide(work.layout[turn]), wide(work.layout[other])
    work.layout[turn], work.layout[other] = two, one
    cards = grid.cards
    cards[one * r.width], cards[two * r.width] = cards[two * r.width], cards[one * r.width]


@routine
def arrange(s: State, r: Rules, work: Progress, line: Array, stop: int) -> bool:
    """Swap cards at random, and now and then keep a swap that loses points. Returns whether a
    layout wins; its moves are then in `line[0]`."""
    grid, count = new_state(), count_bits(empty_piles(s, r.tableau_piles))
    copy_table(grid, s, r)
    grid.occupied |= r.tableau_piles
    for turn in range(count):
        grid.cards[wide(work.layout[turn]) * r.width] = _card_at(s, r, turn)
    score = score_of(grid, r)
    while score < r.win_score:
        if not work.swaps_left or work.played >= stop:
            return False
        work.swaps_left -= 1
        work.played += 1
        seed = mix(next_seed(np.uint64(work.played + (work.seed << 32))))
        turn, other = below(seed, count), below(next_seed(seed), count)
        _exchange(grid, r, work, turn, other)
        new_score = score_of(grid, r)
        if score - new_score <= 3 * lowest_bit(wide(seed)) // 2:
            score = new_score
        else:
            _exchange(grid, r, work, turn, other)
    for turn in range(count):
        place = wide(work.layout[turn])
        line[0, turn] = pack_move(TRANSFER, _card_at(s, r, turn), r.stock, 1, place)
    work.line_length, work.swaps_left = count, 0
    return True
