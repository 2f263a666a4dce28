"""The rules of play: which moves are legal, and what each does."""

from solitaire_gym.constants import (
    AFTER_STOCK,
    ALWAYS,
    BUTTONS,
    DEAL,
    DOWN,
    LIFT,
    NO_DEAL,
    NO_REDEAL,
    PAIR,
    PASS,
    PLACE,
    REDEAL,
    SLIDE,
    TRANSFER,
    TURN,
    WHEN_SAFE,
)
from solitaire_gym.engine.auto_play import auto_play_is_on, auto_play_one, pinned_cards
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.building import (
    fill_spaces,
    group_size,
    offer_builds,
    offer_cells,
    offer_spaces,
    transfer,
)
from solitaire_gym.engine.derived import refresh
from solitaire_gym.engine.foundations import offer_founding, takers
from solitaire_gym.engine.intrinsics import lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.mechanics import make_own_move, offer_own_moves
from solitaire_gym.engine.mechanics.finished_runs import remove_finished_runs
from solitaire_gym.engine.move_list import (
    move_card,
    move_kind,
    offer_button,
    pack_move,
)
from solitaire_gym.engine.piles import empty_piles, pile_of, top_code, turn_up
from solitaire_gym.engine.redeals import lift, may_redeal, offer_mercis, redeal
from solitaire_gym.engine.scoring import score_of
from solitaire_gym.engine.stock import deal_from_stock, may_deal
from solitaire_gym.model.records import MoveList, Rules, State, wide


@routine
def _offer_transfers(s: State, r: Rules, moves: MoveList) -> None:
    for word in range(r.words):
        singles = s.tops[word] | s.reach[word]
        if r.worry_back and r.auto_play in (WHEN_SAFE, ALWAYS) and auto_play_is_on(s, r):
            singles &= ~pinned_cards(s, r, word)
        movable = singles | s.groups[word]
        offer_founding(s, r, moves, word, singles)
        if r.builds_from:
            offer_builds(s, r, moves, word, movable)
        offer_spaces(s, r, moves, word, movable)
        if r.cells_from:
            offer_cells(s, r, moves, word, movable if r.waiving else singles)


@routine
def list_moves(s: State, r: Rules, moves: MoveList) -> None:
    """Every legal move, whatever the episode's history. With `prune`, one space stands for all
    that are interchangeable."""
    moves.count = 0
    _offer_transfers(s, r, moves)
    offer_own_moves(s, r, moves)
    if r.deal_onto != NO_DEAL:
        offer_button(moves, DEAL, r.deal_action, may_deal(s, r))
    if r.redeal != NO_REDEAL and s.redeals != 0 and not (r.strict_redeal and moves.count):
        offer_button(moves, REDEAL, r.redeal_action, may_redeal(s, r))
    if s.mercis:
        offer_mercis(s, r, moves)


@inline
def _card_named(s: State, r: Rules, key: int) -> int:
    return key if key < PLACE else top_code(s, r, key - PLACE)


@routine
def move_of(s: State, r: Rules, action: int) -> int:
    """The move that a *legal* action stands for, as `list_moves` gives it."""
    kind = wide(r.action_parts[action, 0])
    source_part, target_part = wide(r.action_parts[action, 1]), wide(r.action_parts[action, 2])
    if has(BUTTONS, kind):
        return pack_move(kind, 0, 0, 0, 0) | action
    if kind == TURN:
        return pack_move(kind, 0, source_part - PLACE, 1, source_part - PLACE) | action
    card = _card_named(s, r, source_part)
    source = pile_of(s, card)
    count = group_size(s, r, card, source) if kind == TRANSFER else 1
    if kind == PAIR:
        count = _card_named(s, r, target_part)
        target = pile_of(s, count)
    elif target_part == 0:
        target = source
    elif target_part < PLACE:
        target = pile_of(s, target_part) + (kind == SLIDE)
    else:
        target = target_part - PLACE
        alike = r.alike[target]
        if has(r.foundation_piles, target):
            target = lowest_bit(takers(s, r, card) & alike)
        elif alike & (alike - 1):
            target = lowest_bit(empty_piles(s, alike))
    return pack_move(kind, card, source, count, target) | action


@routine
def make_move(s: State, r: Rules, move: int) -> None:
    """The move alone: nothing is turned up, refilled or refreshed after it."""
    kind = move_kind(move)
    if kind == TRANSFER:
        transfer(s, r, move)
    elif kind == DEAL and r.deal_onto != NO_DEAL:
        deal_from_stock(s, r)
    elif kind == LIFT:
        lift(s, r, move_card(move))
    elif kind == REDEAL:
        redeal(s, r)
    else:
        make_own_move(s, r, move)


@routine
def settle(s: State, r: Rules, after_move: bool) -> None:
    """All that happens by itself. Optional auto play waits for the first move."""
    while True:
        piles = s.dirty & r.tableau_piles if r.removes_runs else 0
        while piles:
            remove_finished_runs(s, r, lowest_bit(piles))
            piles &= piles - 1
        if r.fills_from:
            fill_spaces(s, r)
        piles = s.dirty & r.turns_up
        while piles:
            pile = lowest_bit(piles)
            piles &= piles - 1
            if top_code(s, r, pile) >= DOWN and not r.blockers[pile] & s.occupied:
                turn_up(s, r, pile)
        refresh(s, r)
        automatic = after_move or r.auto_play == AFTER_STOCK
        if not (automatic and auto_play_is_on(s, r) and auto_play_one(s, r)):
            break
    s.score = score_of(s, r)


@inline
def play(s: State, r: Rules, move: int) -> None:
    """Make a legal move, and all that follows by itself. `s.news` then tells what it did."""
    s.news = 0
    make_move(s, r, move)
    settle(s, r, move_kind(move) != PASS)
