"""What the player is shown: the mask, and the "piles" and "cards" observations."""

from solitaire_gym.constants import DOWN, FACE_BITS, NO_BASE, OUT
from solitaire_gym.engine.bits import has, holds
from solitaire_gym.engine.foundations import direction
from solitaire_gym.engine.intrinsics import copy_bytes, fill_bytes, spread_bits
from solitaire_gym.engine.jit import inline
from solitaire_gym.engine.piles import code_at, depth_of, height, pile_of
from solitaire_gym.engine.workspace import new_packet
from solitaire_gym.model.records import Array, Rules, State, wide


@inline
def write_mask(s: State, r: Rules, mask: Array) -> None:
    """As of the last `advance`."""
    whole_words = r.actions >> 6
    for word in range(whole_words):
        spread_bits(mask, 64 * word, s.legal[word])
    if r.actions & 63:
        rest = new_packet()
        spread_bits(rest, 0, s.legal[whole_words])
        copy_bytes(mask, 64 * whole_words, rest, 0, r.actions & 63)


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
def write_cards(s: State, r: Rules, out: Array) -> None:
    """`out` has a row of `constants.CARD_FEATURES` for each card, then the piles' heights 16 to
    a row, then the facts."""
    fill_bytes(out, 0, out.size, 0)
    for number in range(r.pack_size):
        card = wide(r.names[number])
        pile, depth = pile_of(s, card), depth_of(s, card)
        row = out[number]
        row[15] = card
        if pile >= OUT:
            row[6] = pile == OUT
            continue
        available = holds(s.tops, card) | holds(s.reach, card)
        row[r.zone[pile]] = 1
        row[7] = code_at(s, r, pile, depth) >= DOWN
        row[8] = available
        row[9] = available | holds(s.groups, card)
        row[10] = has(s.wanted, card & FACE_BITS)
        row[11] = pile
        row[12] = depth
        row[13] = height(s, pile) - 1 - depth
        row[14] = code_at(s, r, pile, depth - 1) if depth else 0
    copy_bytes(out, 16 * r.pack_size, s.height, 0, r.piles)
    write_facts(s, r, out[len(out) - 1])
