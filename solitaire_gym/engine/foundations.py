"""What each foundation takes, and moves to foundations."""

import numpy as np

from solitaire_gym.constants import FACE_BITS, PLACE, TRANSFER
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.chance import mix
from solitaire_gym.engine.intrinsics import lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.move_list import offer, pack_move, source_key
from solitaire_gym.engine.piles import code_at, height, pile_of, rank_of, top_code
from solitaire_gym.model.records import MoveList, Rules, State


@routine
def direction(s: State, r: Rules) -> int:
    """Where the foundations share a direction: 1 up, -1 down, 0 while it is open."""
    for pile in range(r.tableau, r.tableau + r.foundations):
        if height(s, pile) >= 2:
            step = rank_of(r, code_at(s, r, pile, 1)) - rank_of(r, code_at(s, r, pile, 0))
            return 1 if step % r.ranks == 1 else -1
    return 0


@inline
def _accepted(s: State, r: Rules, pile: int) -> int:
    number, size = pile - r.tableau, height(s, pile)
    if size == 0:
        waiting = r.in_order and number > 0 and height(s, pile - 1) == 0
        return 0 if waiting else r.starts[number, s.base]
    top = top_code(s, r, pile)
    faces = r.follows[number, top & FACE_BITS] if size < r.length[number] else 0
    if r.echo and number > 0:
        echoed = 0
        for depth in range(height(s, pile - 1)):
            echoed |= r.of_rank[rank_of(r, code_at(s, r, pile - 1, depth))]
        faces &= echoed
    if r.one_direction:
        step = direction(s, r)
        if step:
            faces &= r.of_rank[(rank_of(r, top) + step) % r.ranks]
    return faces


@routine
def refresh_foundations(s: State, r: Rules, dirty: int) -> None:
    while dirty:
        pile = lowest_bit(dirty)
        dirty &= dirty - 1
        faces = _accepted(s, r, pile)
        s.accepts[pile - r.tableau] = faces
        if not r.worry_back:  # Cards that never move again matter only for what may follow them.
            s.pile_key[pile] = mix(np.uint64(faces)) + np.uint64(height(s, pile))
    wanted = founded = 0
    for number in range(r.foundations):
        wanted |= s.accepts[number]
        founded += height(s, r.tableau + number)
    s.wanted, s.founded = wanted, founded


@inline
def takers(s: State, r: Rules, card: int) -> int:
    """The pile set of the foundations that take the card."""
    piles = 0
    for number in range(r.foundations):
        piles |= ((s.accepts[number] >> (card & FACE_BITS)) & 1) << number
    return piles << r.tableau


@inline
def founding(s: State, r: Rules, card: int) -> int:
    """The move, without its action, of a wanted card to the first foundation that takes it."""
    return pack_move(TRANSFER, card, pile_of(s, card), 1, lowest_bit(takers(s, r, card)))


@inline
def offer_founding(s: State, r: Rules, moves: MoveList, word: int, singles: int) -> None:
    cards = singles & s.wanted
    while cards:
        card = 64 * word + lowest_bit(cards)
        cards &= cards - 1
        source = pile_of(s, card)
        targets = takers(s, r, card)
        while targets:
            target = lowest_bit(targets)
            targets &= ~r.alike[target]
            legal = has(r.foundations_from & ~r.alike[target], source)
            move = pack_move(TRANSFER, card, source, 1, target)
            offer(r, moves, move, source_key(r, card, source), PLACE + target, legal)
