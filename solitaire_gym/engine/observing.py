"""What the player is shown: the mask, and the "piles" and "cards" observations."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from solitaire_gym.constants import NAME_BITS, NO_BASE, OUT
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.foundations import direction
from solitaire_gym.engine.intrinsics import copy_bytes, fill_bytes, lowest_bit, scratch, spread_bits
from solitaire_gym.engine.jit import inline
from solitaire_gym.engine.piles import height, pile_of
from solitaire_gym.engine.workspace import new_packet
from solitaire_gym.model.records import Array, Placing, Rules, State, dtype_of, wide


class _CardRow(Protocol):
    """The 16 bytes of a row of "cards"."""

    where: int  # zone, out and face down
    what: int


_new_card_row: Callable[[], _CardRow] = scratch(dtype_of(_CardRow))


@inline
def write_mask(s: State, mask: Array) -> None:
    """As of the last `advance`. The mask may be longer than this game needs."""
    whole_words = len(mask) >> 6
    for word in range(whole_words):
        spread_bits(mask, 64 * word, s.legal[word])
    if len(mask) & 63:
        rest = new_packet()
        spread_bits(rest, 0, s.legal[whole_words])
        copy_bytes(mask, 64 * whole_words, rest, 0, len(mask) & 63)


@inline
def write_facts(s: State, r: Rules, row: Array) -> None:
    """One byte for each of `constants.FACTS`."""
    stall = s.stall if r.stall_limit else 0
    row[0] = s.redeals & 255
    row[1] = (s.base + 1) % (NO_BASE + 1)
    row[2] = s.score
    row[3] = stall & 255
    row[4] = stall >> 8
    row[5] = s.mercis
    row[6] = min(max(s.misses, 0), 255)
    row[7] = direction(s, r) % 3 if r.one_direction else 0


@inline
def write_piles(s: State, r: Rules, out: Array) -> None:
    """`out` is (piles + 1, width)."""
    copy_bytes(out, 0, s.cards, 0, r.piles * r.width)
    fill_bytes(out, r.piles * r.width, r.width, 0)
    write_facts(s, r, out[r.piles])


@inline
def _write_padded_piles(s: State, r: Rules, placing: Placing, out: Array) -> None:
    fill_bytes(out, 0, out.size, 0)
    for pile in range(r.piles):
        copy_bytes(out, wide(placing.row[pile]) * out.shape[1], s.cards, pile * r.width, r.width)
    write_facts(s, r, out[len(out) - 1])


@inline
def _write_cards(s: State, r: Rules, placing: Placing, out: Array) -> None:
    """`out` has a row of `constants.CARD_FEATURES` for each card, then the piles' heights 16 to
    a row, then the facts."""
    copy_bytes(out, 0, placing.no_cards, 0, out.size)
    row, width, on_table = _new_card_row(), r.width, 0
    for pile in range(r.piles):
        size, where, below = height(s, pile), 1 << 8 * wide(r.zone[pile]), 0
        what = wide(placing.row[pile]) << 24 | size - 1 << 40
        on_table += size
        for slot in range(pile * width, pile * width + size):
            code = wide(s.cards[np.uint64(slot)])
            row.where = where | code >> 7 << 56
            row.what = what | below << 48 | (code & NAME_BITS) << 56
            copy_bytes(out, 16 * wide(placing.row_of_code[np.uint64(code)]), row, 0, 16)
            what, below = what + (1 << 32) - (1 << 40), code
    for word in range(r.words):
        available = s.tops[word] | s.reach[word]
        cards = available | s.groups[word] | s.wanted
        while cards:
            bit = lowest_bit(cards)
            cards &= cards - 1
            if pile_of(s, 64 * word + bit) < OUT:
                flags = out[np.uint64(placing.row_of_code[np.uint64(64 * word + bit)])]
                flags[8], flags[9] = has(available, bit), has(available | s.groups[word], bit)
                flags[10] = has(s.wanted, bit)
    for number in range(r.pack_size if on_table < r.pack_size else 0):
        out[number, 6] = pile_of(s, wide(r.names[number])) == OUT
    fill_bytes(out, out.size - 16, 16, 0)  # Unseen cards were written here.
    for each in range(r.piles):
        at = wide(placing.row[each])
        out[placing.card_rows + (at >> 4), at & 15] = s.height[each]
    write_facts(s, r, out[len(out) - 1])


@inline
def write_table(s: State, r: Rules, placing: Placing, as_cards: bool, out: Array) -> None:
    """The "piles" or "cards" observation, padded to the shape of `out`."""
    if as_cards:
        _write_cards(s, r, placing, out)
    elif out.size == (r.piles + 1) * r.width:
        write_piles(s, r, out)
    else:
        _write_padded_piles(s, r, placing, out)
