"""Redeals of every kind, and the merci."""

import numpy as np

from solitaire_gym.constants import (
    IRREVERSIBLE,
    LIFT,
    REGROUP,
    SHUFFLE,
    SHUFFLE_INTO_STOCK,
    SHUFFLE_UNPLACED,
    TURN_WASTE,
    UNSEEN,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.chance import shuffle_afresh, shuffle_seed
from solitaire_gym.engine.intrinsics import fill_bytes, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.keys import pile_share, position_key, slot_key
from solitaire_gym.engine.mechanics.sliding import placed_cards, places_to_refill
from solitaire_gym.engine.move_list import offer, pack_move
from solitaire_gym.engine.piles import (
    code_at,
    depth_of,
    height,
    lay,
    pile_of,
    rekey,
    resize,
    show,
    take,
    write,
    write_unkeyed,
)
from solitaire_gym.engine.stock import cards_in_tableau, deal_row, turn_over
from solitaire_gym.engine.workspace import new_packet
from solitaire_gym.model.records import Key, MoveList, Packet, Rules, State, wide


@inline
def _fan_size(r: Rules, pile: int, cards: int) -> int:
    """Cards taken back from a foundation may leave more than the fans hold: the last gets them."""
    rest = max(cards - pile * r.fan_size, 0)
    return rest if pile == r.tableau - 1 else min(rest, r.fan_size)


@routine
def may_redeal(s: State, r: Rules) -> bool:
    if r.redeal == TURN_WASTE:
        return height(s, r.stock) == 0 and height(s, r.waste) > 0
    if r.redeal == REGROUP:
        cards = cards_in_tableau(s, r)
        changes = False
        for pile in range(r.tableau):
            changes |= height(s, pile) != _fan_size(r, pile, cards)
        return changes
    return height(s, r.stock) == 0 and s.occupied & r.tableau_piles != 0


@inline
def _list_top_down(s: State, r: Rules, packet: Packet) -> None:
    """The tableau's codes, pile by pile, each from its top card down."""
    packet.count = 0
    for pile in range(r.tableau):
        for depth in range(height(s, pile) - 1, -1, -1):
            packet.faces[packet.count] = code_at(s, r, pile, depth)
            packet.count += 1


@routine
def key_after_regroup(s: State, r: Rules) -> Key:
    packet = new_packet()
    _list_top_down(s, r, packet)
    key = position_key(s, r)
    for pile in range(r.tableau):
        content, size = np.uint64(0), _fan_size(r, pile, packet.count)
        for i in range(size):
            content += slot_key(r, pile, size - 1 - i, wide(packet.faces[pile * r.fan_size + i]))
        key += pile_share(s, r, pile, content) - pile_share(s, r, pile, s.pile_key[pile])
    return key


@routine
def _regroup(s: State, r: Rules) -> None:
    packet = new_packet()
    _list_top_down(s, r, packet)
    fill_bytes(s.cards, 0, r.tableau * r.width, 0)
    fill_bytes(s.pile_key, 0, 8 * r.tableau, 0)
    for pile in range(r.tableau):
        size = _fan_size(r, pile, packet.count)
        for depth in range(size):
            write(s, r, pile, depth, wide(packet.faces[pile * r.fan_size + size - 1 - depth]))
        resize(s, r, pile, size)


@routine
def _reshuffle(s: State, r: Rules) -> None:
    packet = new_packet()
    packet.count = 0
    kept = placed_cards(s, r) if r.redeal == SHUFFLE_UNPLACED else 0
    for pile in range(r.tableau):
        while height(s, pile) and not has(kept, pile):
            card = take(s, r, pile)
            s.where[card] = UNSEEN
            packet.faces[packet.count] = r.face[card]
            packet.count += 1
    s.groups[0] = s.groups[1] = 0
    shuffle_afresh(packet, shuffle_seed(s))

    places = places_to_refill(r, kept) if r.redeal == SHUFFLE_UNPLACED else 0
    for i in range(packet.count):
        if r.redeal == SHUFFLE_INTO_STOCK:
            pile = r.stock
        elif r.redeal == SHUFFLE:
            pile = min(i // r.fan_size, r.tableau - 1)
        else:
            pile = lowest_bit(places)
            places &= places - 1
        lay(s, r, pile, wide(packet.faces[i]), pile == r.stock)
    if r.thoughtful:
        show(s, r, r.stock, height(s, r.stock))
    deal_row(s, r, r.row_piles)
    s.news |= IRREVERSIBLE


@routine
def redeal(s: State, r: Rules) -> None:
    if r.redeal == TURN_WASTE:
        turn_over(s, r, r.waste, height(s, r.waste), r.stock)
    elif r.redeal == REGROUP:
        _regroup(s, r)
    else:
        _reshuffle(s, r)
    if s.redeals > 0:
        s.redeals -= 1
        s.news |= IRREVERSIBLE


@routine
def offer_mercis(s: State, r: Rules, moves: MoveList) -> None:
    for pile in range(r.tableau):
        for depth in range(height(s, pile) - 1):
            card = code_at(s, r, pile, depth)
            offer(r, moves, pack_move(LIFT, card, pile, 1, pile), card, 0, True)


@routine
def lift(s: State, r: Rules, card: int) -> None:
    pile = pile_of(s, card)
    top = height(s, pile) - 1
    for depth in range(depth_of(s, card), top):
        write_unkeyed(s, r, pile, depth, code_at(s, r, pile, depth + 1))
    write_unkeyed(s, r, pile, top, card)
    rekey(s, r, pile)
    s.mercis -= 1
    s.news |= IRREVERSIBLE
