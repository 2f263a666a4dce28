"""The kernel of each mechanic, and the three places at which the engine calls them."""

from solitaire_gym import constants as c
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import count_bits
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.mechanics.covering import cover, offer_covers
from solitaire_gym.engine.mechanics.finished_runs import cards_in_finished_runs, tower_height
from solitaire_gym.engine.mechanics.full_sets import cards_in_full_sets
from solitaire_gym.engine.mechanics.pairing import discard_card, offer_discards
from solitaire_gym.engine.mechanics.poker import poker_points
from solitaire_gym.engine.mechanics.sliding import offer_slides, placed_cards
from solitaire_gym.engine.mechanics.travelling import cards_placed, travel
from solitaire_gym.engine.mechanics.turning import offer_turns, turn
from solitaire_gym.engine.move_list import (
    move_card,
    move_kind,
    move_partner,
    move_source,
    move_target,
    offer_button,
)
from solitaire_gym.engine.piles import move_cards
from solitaire_gym.model.records import MoveList, Rules, State


@inline
def offer_own_moves(s: State, r: Rules, moves: MoveList) -> None:
    if r.mechanic == c.PAIRS or r.mechanic == c.OUTRANKED:
        offer_discards(s, r, moves)
    elif r.mechanic == c.COVERING:
        offer_covers(s, r, moves)
    elif r.mechanic == c.SLIDING:
        offer_slides(s, r, moves)
    elif r.mechanic == c.MEMORY:
        offer_turns(s, r, moves)
    elif r.mechanic == c.TRAVELLING:
        offer_button(moves, c.DEAL, r.deal_action, s.occupied & r.cell_piles != 0)


@inline
def make_own_move(s: State, r: Rules, move: int) -> None:
    kind = move_kind(move)
    if has(c.DISCARDS, kind):
        discard_card(s, r, move_card(move))
        if kind == c.PAIR:
            discard_card(s, r, move_partner(move))
    elif kind == c.SLIDE:
        move_cards(s, r, move_source(move), 1, move_target(move))
    elif kind == c.COVER:
        cover(s, r, move_source(move), move_target(move))
    elif kind == c.TURN:
        turn(s, r, move_source(move))
    elif kind == c.DEAL:
        travel(s, r)


@routine
def arrangement_score(s: State, r: Rules) -> int:
    """The score of a mechanic that sets `Rules.scores_arrangement`."""
    if r.mechanic == c.FINISHED_RUNS:
        return cards_in_finished_runs(s, r)
    if r.mechanic == c.SLIDING:
        return count_bits(placed_cards(s, r))
    if r.mechanic == c.TRAVELLING:
        return cards_placed(s, r)
    if r.mechanic == c.POKER_LINES:
        return poker_points(s, r)
    if r.mechanic == c.TOWER:
        return tower_height(s, r)
    return cards_in_full_sets(s, r)
