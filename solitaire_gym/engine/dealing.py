"""Laying out a numbered deal."""

import numpy as np

from solitaire_gym.constants import (
    ACES_OUT,
    CHOSEN_BASE,
    DEALT_BASE,
    DISTINCT_RANKS,
    DOWN,
    KINGS_SINK,
    MAX_CARDS,
    NAMES,
    NO_BASE,
    OUT,
    RANDOM_BASE,
    TRAVELLING,
    UNSEEN,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.chance import below, mix, shuffle, shuffle_seed
from solitaire_gym.engine.intrinsics import copy_bytes, fill_bytes
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.mechanics.travelling import take_into_hand
from solitaire_gym.engine.piles import code_at, height, lay, push_secret, rank_of, resize, sink
from solitaire_gym.engine.workspace import new_packet
from solitaire_gym.model.records import CARDS_START, TABLE_START, Key, Packet, Rules, State, wide


@routine
def clear_table(s: State, r: Rules, seed: Key) -> None:
    fill_bytes(s, TABLE_START, CARDS_START - TABLE_START + r.piles * r.width, 0)
    fill_bytes(s.where, 0, NAMES, UNSEEN)
    s.shuffle_seed = seed
    s.dirty = (1 << r.piles) - 1
    s.redeals, s.misses, s.mercis = r.redeals, r.misses, r.mercis
    s.base = NO_BASE if r.base_from == CHOSEN_BASE else 0


@routine
def _bring_forward(packet: Packet, start: int, faces: int) -> int:
    """Move the first card from `start` on that is one of `faces` to `start`, and return it."""
    place = start
    while not has(faces, wide(packet.faces[place])):
        place += 1
    face = wide(packet.faces[place])
    for i in range(place, start, -1):
        packet.faces[i] = packet.faces[i - 1]
    packet.faces[start] = face
    return face


@routine
def _separate_ranks(r: Rules, packet: Packet) -> bool:
    """Send under the pack each card that would repeat a rank in its pile; false if that fails."""
    ranks = 0
    for place in range(r.dealt_to_tableau):
        if place and r.deal_to[place] != r.deal_to[place - 1]:
            ranks = 0
        tries = packet.count - place
        while has(ranks, rank_of(r, wide(packet.faces[place]))):
            tries -= 1
            if tries == 0:
                return False
            face = packet.faces[place]
            for i in range(place, packet.count - 1):
                packet.faces[i] = packet.faces[i + 1]
            packet.faces[packet.count - 1] = face
        ranks |= 1 << rank_of(r, wide(packet.faces[place]))
    return True


@routine
def _sink_kings(s: State, r: Rules) -> None:
    for pile in range(r.tableau):
        sunk = 0
        for depth in range(height(s, pile)):
            card = code_at(s, r, pile, depth)
            if rank_of(r, card) == r.ranks - 1:
                sink(s, r, pile, depth, sunk)
                sunk += 1


@routine
def _lay_starters(s: State, r: Rules, packet: Packet) -> int:
    """Begin the foundations from the shuffled pack; returns how many cards that took."""
    if r.base_from == DEALT_BASE:
        face = wide(packet.faces[0])
        s.base = rank_of(r, face)
        number = 0
        while not has(r.starts[number, s.base], face):
            number += 1
        lay(s, r, r.tableau + number, face, False)
        return 1
    if r.base_from == RANDOM_BASE:
        s.base = below(shuffle_seed(s), r.ranks)
    for number in range(r.prefilled):
        face = _bring_forward(packet, number, r.starts[number, s.base])
        lay(s, r, r.tableau + number, face, False)
    return r.prefilled


@routine
def deal_cards(s: State, r: Rules, number: int) -> None:
    clear_table(s, r, mix(np.uint64(number)))
    packet = new_packet()
    packet.count = r.pack_size
    copy_bytes(packet.faces, 0, r.pack, 0, MAX_CARDS)
    first_pack = r.pack_size // 2 if r.apart else r.pack_size
    while True:
        shuffle(packet, 0, first_pack, shuffle_seed(s))
        if r.adjust != DISTINCT_RANKS or _separate_ranks(r, packet):
            break
    shuffle(packet, first_pack, r.pack_size, shuffle_seed(s))

    start = _lay_starters(s, r, packet)
    for i in range(r.dealt):
        face = wide(packet.faces[start + i])
        if r.adjust == ACES_OUT and rank_of(r, face) == 0:
            s.where[face] = OUT
        else:
            lay(s, r, wide(r.deal_to[i]), face, r.deal_down[i] != 0)
    rest = r.pack_size - start - r.dealt
    for depth in range(rest):
        push_secret(s, r, r.stock, wide(packet.faces[r.pack_size - 1 - depth]))
    if rest:
        fill_bytes(s.cards, r.stock * r.width, rest, DOWN)
        resize(s, r, r.stock, rest)

    if r.adjust == KINGS_SINK:
        _sink_kings(s, r)
    if r.mechanic == TRAVELLING:
        take_into_hand(s, r, r.tableau - 1)
