"""Poker hands in the rows and columns of a five by five grid."""

from solitaire_gym.engine.intrinsics import count_bits, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import code_at, empty_piles, rank_of
from solitaire_gym.model.records import Rules, State, wide

_STRAIGHT_FLUSH, _STRAIGHT, _FLUSH = 30, 12, 8
# By the number of ways to pick two cards of equal rank from the hand: nothing, a pair, two pairs,
# three of a kind, a full house, (never five), four of a kind.
_POINTS_BY_PAIRS = (0, 1, 3, 6, 10, 0, 16)
_ACE_HIGH = 0b1111000000001


@inline
def _line_points(s: State, r: Rules, start: int, stride: int) -> int:
    ranks = suits = pairs = counts = 0  # `counts` has four bits for each rank
    for i in range(5):
        card = code_at(s, r, start + i * stride, 0)
        rank = rank_of(r, card)
        pairs += (counts >> 4 * rank) & 15
        counts += 1 << 4 * rank
        ranks |= 1 << rank
        suits |= 1 << wide(r.suit[card])
    flush = count_bits(suits) == 1
    if ranks >> lowest_bit(ranks) == 0b11111 or ranks == _ACE_HIGH:
        return _STRAIGHT_FLUSH if flush else _STRAIGHT
    return _FLUSH if flush else _POINTS_BY_PAIRS[pairs]


@routine
def poker_points(s: State, r: Rules) -> int:
    points = 0
    for line in range(10):
        start, stride, places = (5 * line, 1, 0b11111) if line < 5 else (line - 5, 5, 0x108421)
        if not empty_piles(s, places << start):
            points += _line_points(s, r, start, stride)
    return points
