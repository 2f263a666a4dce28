"""A row in which one card covers another, and that then closes up."""

from solitaire_gym.constants import COVER, PLACE
from solitaire_gym.engine.bits import holds
from solitaire_gym.engine.intrinsics import count_bits
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.move_list import offer, pack_move
from solitaire_gym.engine.piles import discard, move_cards
from solitaire_gym.engine.stock import close_up
from solitaire_gym.model.records import MoveList, Rules, State, wide


@routine
def offer_covers(s: State, r: Rules, moves: MoveList) -> None:
    length = count_bits(s.occupied & r.tableau_piles)
    for number in range(len(r.jumps)):
        jump = r.jumps[number]
        if jump == 0:
            break
        for source in range(max(0, -jump), min(length, length - jump)):
            card, target = wide(s.top[source]), source + jump
            legal = holds(r.partners[card], wide(s.top[target]))
            move = pack_move(COVER, card, source, 1, target)
            offer(r, moves, move, PLACE + source, PLACE + target, legal)


@routine
def cover(s: State, r: Rules, source: int, target: int) -> None:
    discard(s, r, target)
    move_cards(s, r, source, 1, target)
    close_up(s, r)
