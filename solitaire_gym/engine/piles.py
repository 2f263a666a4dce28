"""Reading and changing piles. Every change marks what `derived.refresh` must redo."""

import numpy as np

from solitaire_gym.constants import (
    DOWN,
    FACE_BITS,
    IRREVERSIBLE,
    NAME_BITS,
    NEW_CARD,
    OUT,
    UNSEEN,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.keys import slot_key
from solitaire_gym.model.records import Rules, State, wide


@inline
def height(s: State, pile: int) -> int:
    """The number of cards in a pile."""
    return wide(s.height[pile])


@inline
def code_at(s: State, r: Rules, pile: int, depth: int) -> int:
    """The code of the card with `depth` cards below it; 0 above the top of the pile."""
    return wide(s.cards[np.uint64(pile * r.width + depth)])


@inline
def top_code(s: State, r: Rules, pile: int) -> int:
    """The code of the top card, or 0 if the pile is empty."""
    # An empty pile's first slot holds 0.
    return code_at(s, r, pile, max(height(s, pile) - 1, 0))


@inline
def pile_of(s: State, card: int) -> int:
    """The pile of the card with this name, or `OUT` or `UNSEEN`."""
    return wide(s.where[card])


@inline
def depth_of(s: State, card: int) -> int:
    """The number of cards below a card that is in a pile."""
    return wide(s.depth[card])


@inline
def rank_of(r: Rules, card: int) -> int:
    """From 0 for the ace."""
    return wide(r.rank[card])


@inline
def empty_piles(s: State, piles: int) -> int:
    """Those of a pile set that hold no card."""
    return piles & ~s.occupied


@inline
def resize(s: State, r: Rules, pile: int, size: int) -> None:
    s.height[pile] = size
    s.dirty |= r.touches[pile]
    s.ungrouped |= 1 << pile
    s.occupied = s.occupied & ~(1 << pile) | wide(size > 0) << pile


@inline
def write_unkeyed(s: State, r: Rules, pile: int, depth: int, code: int) -> None:
    """Set any slot. Stock and waste have no keys; other piles then need `rekey`.

    Unseen cards have name 0, whose place nobody reads.
    """
    s.cards[np.uint64(pile * r.width + depth)] = code
    s.where[code & NAME_BITS] = pile
    s.depth[code & NAME_BITS] = depth


@inline
def write(s: State, r: Rules, pile: int, depth: int, code: int) -> None:
    """Fill the lowest empty slot."""
    s.under[code & NAME_BITS] = s.pile_key[pile]
    s.pile_key[pile] += slot_key(r, pile, depth, code)
    write_unkeyed(s, r, pile, depth, code)


@inline
def clear(s: State, r: Rules, pile: int, depth: int) -> int:
    """Empty one slot, and return what it held."""
    code = code_at(s, r, pile, depth)
    s.pile_key[pile] -= slot_key(r, pile, depth, code)
    s.cards[np.uint64(pile * r.width + depth)] = 0
    return code


@inline
def put(s: State, r: Rules, pile: int, code: int) -> None:
    size = height(s, pile)
    write(s, r, pile, size, code)
    resize(s, r, pile, size + 1)


@inline
def take(s: State, r: Rules, pile: int) -> int:
    depth = height(s, pile) - 1
    resize(s, r, pile, depth)
    return clear(s, r, pile, depth)


@routine
def sink(s: State, r: Rules, pile: int, depth: int, lowest: int) -> None:
    """Move the card at `depth` down to `lowest`, keeping the order of the others."""
    code = code_at(s, r, pile, depth)
    for i in range(depth, lowest, -1):
        write_unkeyed(s, r, pile, i, code_at(s, r, pile, i - 1))
    write_unkeyed(s, r, pile, lowest, code)
    rekey(s, r, pile)


@routine
def move_cards(s: State, r: Rules, source: int, count: int, target: int) -> None:
    """Move the top `count` cards, keeping their order."""
    start, size = height(s, source) - count, height(s, target)
    for i in range(count):
        write(s, r, target, size + i, clear(s, r, source, start + i))
    resize(s, r, source, start)
    resize(s, r, target, size + count)


@routine
def discard(s: State, r: Rules, pile: int) -> None:
    card = take(s, r, pile)
    s.where[card] = OUT
    s.groups[card >> 6] &= ~(1 << (card & FACE_BITS))
    s.removed += 1
    s.news |= IRREVERSIBLE


@inline
def free_name(s: State, r: Rules, face: int) -> int:
    """Twins are named in the order in which the player sees them."""
    while s.where[face] != UNSEEN:
        face = wide(r.next_twin[face])
    return face


@inline
def push_secret(s: State, r: Rules, pile: int, face: int) -> None:
    s.secret[wide(r.secret_start[pile]) + wide(s.hidden[pile])] = face
    s.hidden[pile] += 1


@routine
def lay(s: State, r: Rules, pile: int, face: int, down: bool) -> None:
    """Add a card from outside the table: unseen if `down`. A card that lies face down but is known
    has `DOWN` added to its face instead."""
    if down:
        push_secret(s, r, pile, face)
    put(s, r, pile, DOWN if down else face & DOWN | free_name(s, r, face & NAME_BITS))


@routine
def rekey(s: State, r: Rules, pile: int) -> None:
    """Make a pile's keys right after `write_unkeyed`."""
    s.pile_key[pile] = 0
    for depth in range(height(s, pile)):
        write(s, r, pile, depth, code_at(s, r, pile, depth))
    resize(s, r, pile, height(s, pile))


@inline
def _reveal(s: State, r: Rules, pile: int) -> int:
    """Name the pile's highest unseen card."""
    s.hidden[pile] -= 1
    slot = wide(r.secret_start[pile]) + wide(s.hidden[pile])
    face, s.secret[slot] = wide(s.secret[slot]), 0
    s.news |= NEW_CARD
    return free_name(s, r, face)


@routine
def show(s: State, r: Rules, pile: int, count: int) -> None:
    """Let the player know the top `count` cards, leaving them as they lie."""
    depth = height(s, pile) - 1
    for _ in range(count):
        if code_at(s, r, pile, depth) == DOWN:
            write_unkeyed(s, r, pile, depth, DOWN | _reveal(s, r, pile))
        depth -= 1
    if not has(r.talon_piles, pile):
        rekey(s, r, pile)


@routine
def turn_up(s: State, r: Rules, pile: int) -> None:
    """Turn the top card face up, if it is not."""
    if top_code(s, r, pile) >= DOWN:
        put(s, r, pile, (take(s, r, pile) & NAME_BITS) or _reveal(s, r, pile))


@routine
def turn_down(s: State, r: Rules, pile: int) -> None:
    """Turn the top card face down. It leaves the observation, unless the player sees all."""
    card = take(s, r, pile)
    if not r.thoughtful:
        s.where[card] = UNSEEN
        s.remembered |= 1 << pile
        push_secret(s, r, pile, wide(r.face[card]))
        card = 0
    put(s, r, pile, DOWN | card)


@routine
def deal_card(s: State, r: Rules, source: int, target: int) -> None:
    """Move one card, face up."""
    turn_up(s, r, source)
    move_cards(s, r, source, 1, target)
    s.news |= IRREVERSIBLE
