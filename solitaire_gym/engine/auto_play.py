"""Cards that go to the foundations by themselves."""

from solitaire_gym.constants import (
    AFTER_STOCK,
    ALWAYS,
    FACE_BITS,
    IRREVERSIBLE,
    NAMES,
    NEVER,
    NO_BASE,
    TABLEAU_REDEALS,
    WHEN_SAFE,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.foundations import founding, takers
from solitaire_gym.engine.intrinsics import lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.piles import height, move_cards, pile_of, rank_of
from solitaire_gym.model.records import Rules, State, wide


@routine
def is_safe(s: State, r: Rules, card: int) -> bool:
    """Whether the card, once playable, passes either test in `Rules.safe_lag`."""
    position = (rank_of(r, card) - s.base) % r.ranks + 1
    for test in range(2):
        passes = True
        for number in range(r.foundations):
            lag = r.safe_lag[test, r.suit[card], number]
            passes &= height(s, r.tableau + number) >= position - lag
        if passes:
            return True
    return False


@inline
def auto_play_is_on(s: State, r: Rules) -> bool:
    if r.auto_play == AFTER_STOCK:
        return height(s, r.stock) == 0
    if r.auto_play == ALWAYS:
        return True
    redeal_remains = has(TABLEAU_REDEALS, r.redeal) and s.redeals != 0
    return r.auto_play != NEVER and not redeal_remains and r.fill_supply & s.occupied == 0


@routine
def _next_to_go(s: State, r: Rules, from_reach: int) -> int:
    """The card that should go up next, or 0. `from_reach` is -1 to look in a direct stock too."""
    for word in range(r.words):
        cards = (s.tops[word] | s.reach[word] & from_reach) & s.wanted
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            if r.auto_play == WHEN_SAFE:
                goes = is_safe(s, r, card)
            else:
                goes = r.auto_play == AFTER_STOCK or height(s, lowest_bit(takers(s, r, card))) > 0
            if goes and has(r.auto_from, pile_of(s, card)):
                return card
    return 0


@routine
def _lowest_wanted(s: State, r: Rules) -> int:
    """Of the cards that can go up, the one with the lowest face, or 0.

    Which twin goes first can change the game. So their piles' contents decide, and not their names
    or places, which equivalent positions do not share.
    """
    best, best_face, best_key = 0, NAMES, s.key
    piles = r.auto_from & s.occupied
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        card, key = wide(s.top[pile]), s.pile_key[pile]
        face = card & FACE_BITS
        if has(s.wanted, face) and (face < best_face or (face == best_face and key < best_key)):
            best, best_face, best_key = card, face, key
    return best


@routine
def auto_play_one(s: State, r: Rules) -> bool:
    """Send one card up, if any should go."""
    card = _lowest_wanted(s, r) if r.auto_play == ALWAYS else _next_to_go(s, r, 0)
    if card:
        if s.base == NO_BASE:
            s.base = rank_of(r, card)
        move_cards(s, r, pile_of(s, card), 1, lowest_bit(takers(s, r, card)))
        s.news |= IRREVERSIBLE
    return card != 0


@inline
def safe_move(s: State, r: Rules) -> int:
    """A move to a foundation that can never spoil a win, or 0. It needs `auto_play=True`."""
    if r.auto_play in (AFTER_STOCK, ALWAYS) or not auto_play_is_on(s, r):
        return 0
    card = _next_to_go(s, r, -1)
    return founding(s, r, card) if card else 0


@routine
def pinned_cards(s: State, r: Rules, word: int) -> int:
    """Foundation cards that may not come back, since auto play would return them at once."""
    pinned = 0
    for pile in range(r.tableau, r.tableau + r.foundations):
        card = wide(s.top[pile])
        if card and card >> 6 == word and (r.auto_play == ALWAYS or is_safe(s, r, card)):
            pinned |= 1 << (card & FACE_BITS)
    return pinned
