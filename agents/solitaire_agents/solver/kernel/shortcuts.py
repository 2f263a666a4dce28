"""Moves that need no search, and moves that need no trying. None of this changes a verdict.

`plans` decides which shortcuts a game's rules allow, and docs/solver.md gives the reasons.
"""

from solitaire_agents.solver.kernel.workspace import DEAL_FIRST, OFFERS_HOST, Plan
from solitaire_gym.constants import DEAL, DISCARD, DOWN, FACE_BITS, TRANSFER
from solitaire_gym.kernels import (
    MoveList,
    Rules,
    State,
    add,
    code_at,
    depth_of,
    founding,
    has,
    height,
    holds,
    inline,
    key_after_transfer,
    list_moves,
    lowest_bit,
    make_move,
    move_card,
    move_kind,
    move_source,
    move_target,
    pack_move,
    pile_of,
    position_key,
    routine,
    row_deals_remain,
    safe_move,
    settle,
    top_code,
    wide,
)


@inline
def merges_runs(s: State, r: Rules, plan: Plan) -> bool:
    return plan.merges_runs and not row_deals_remain(s, r)


@inline
def _is_linked(s: State, r: Rules, pile: int, depth: int) -> bool:
    """Whether this face-up card lies on a face-up card that would take it."""
    if depth <= 0:
        return False
    host = code_at(s, r, pile, depth - 1)
    return host < DOWN and holds(r.takes[s.base, host], code_at(s, r, pile, depth))


@inline
def run_start(s: State, r: Rules, pile: int) -> int:
    """The depth of the first card of the pile's top run; -1 if it is empty."""
    depth = height(s, pile) - 1
    while _is_linked(s, r, pile, depth):
        depth -= 1
    return depth


@inline
def has_looped_run(s: State, r: Rules, plan: Plan) -> bool:
    """Whether a run has wrapped right round, so that merging could hide a move."""
    found = False
    for pile in range(r.tableau if plan.loop_length and merges_runs(s, r, plan) else 0):
        found |= height(s, pile) - run_start(s, r, pile) >= plan.loop_length
    return found


@routine
def _host_left(s: State, r: Rules, move: int) -> int:
    """If the move shifts part of a run from one host to another, the first host; otherwise 0."""
    source, target = move_source(move), move_target(move)
    if move_kind(move) != TRANSFER or max(source, target) >= r.tableau or not height(s, target):
        return 0
    depth = depth_of(s, move_card(move))
    return code_at(s, r, source, depth - 1) if _is_linked(s, r, source, depth) else 0


@inline
def _lone_discard(s: State, r: Rules, plan: Plan) -> int:
    for word in range(r.words):
        cards = (s.tops[word] | s.reach[word]) & r.lone[word]
        while cards:
            card = 64 * word + lowest_bit(cards)
            cards &= cards - 1
            if has(plan.discards_from, pile_of(s, card)):
                return pack_move(DISCARD, card, pile_of(s, card), 1, pile_of(s, card))
    return 0


@inline
def deals_before(move: int) -> int:
    return move // DEAL_FIRST & 0xFF


@inline
def first_part(move: int) -> int:
    """The move that `play_part` plays."""
    return pack_move(DEAL, 0, 0, 0, 0) if deals_before(move) else move


@routine
def play_part(s: State, r: Rules, plan: Plan, move: int) -> int:
    """Play a move, and return the one that must follow it, or 0."""
    host = _host_left(s, r, move) if merges_runs(s, r, plan) else 0
    make_move(s, r, first_part(move))
    settle(s, r, plan.engine_plays_safe)
    if deals_before(move):
        return move - DEAL_FIRST
    if plan.deals_at_once and height(s, r.stock):
        return pack_move(DEAL, 0, 0, 0, 0)
    if host and s.top[move_source(move)] == host:
        return founding(s, r, host)
    return _lone_discard(s, r, plan) if plan.discards_from else safe_move(s, r)


@inline
def _homeless_cards(s: State, r: Rules, plan: Plan) -> int:
    """The cards that would gain by a move onto the tableau, but have no host."""
    cards = s.tops[0] | (0 if plan.waiting_piles & r.talon_piles else s.reach[0])
    hosted = 0
    for pile in range(r.tableau + r.foundations):
        cards &= ~(1 << top_code(s, r, pile))
    for pile in range(r.tableau):
        hosted |= r.takes[s.base, s.top[pile], 0]
        start = run_start(s, r, pile)
        for depth in range(max(start, 0), height(s, pile)):
            if depth == start or has(s.wanted, code_at(s, r, pile, depth - 1)):
                cards |= 1 << code_at(s, r, pile, depth)
    return cards & ~hosted


@routine
def _needed_cards(s: State, r: Rules, plan: Plan) -> int:
    """The waiting cards that lead, through other waiting cards, to a host for a homeless one."""
    waiting = s.reach[0] if plan.waiting_piles & r.talon_piles else 0
    for pile in range(r.tableau, r.tableau + r.foundations):
        for depth in range(height(s, pile) * has(plan.waiting_piles, pile)):
            waiting |= 1 << code_at(s, r, pile, depth)
    homeless, needed, before = _homeless_cards(s, r, plan), 0, -1
    while needed != before:
        before, cards = needed, waiting & ~needed
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            pile, depth = pile_of(s, card), depth_of(s, card)
            buries = (
                has(r.foundation_piles, pile)
                and depth > 0
                and has(needed, code_at(s, r, pile, depth - 1))
            )
            if buries or r.takes[s.base, card, 0] & (homeless | needed):
                needed |= 1 << card
    return needed


@inline
def _drop_idle_shifts(s: State, r: Rules, plan: Plan, moves: MoveList) -> None:
    count, moves.count, needed = moves.count, 0, -1
    for i in range(count):
        move = moves.items[i]
        host = _host_left(s, r, move)
        # A shift that only swaps twin piles would be pruned; the twin host can go up instead.
        useful = host == 0 or (
            has(s.wanted, wide(r.face[host]))
            and key_after_transfer(s, r, move) != position_key(s, r)
        )
        enters = move_kind(move) == TRANSFER and move_target(move) < r.tableau
        if enters and has(plan.waiting_piles, move_source(move)):
            if needed == -1:
                needed = _needed_cards(s, r, plan)
            useful = has(needed, move_card(move))
        add(moves, move, useful)


@inline
def _drop_idle_entries(s: State, r: Rules, plan: Plan, last_move: int, moves: MoveList) -> None:
    """Let a patient card enter the tableau only if the next move can build on it, and does."""
    patient = 0
    piles = plan.patient_piles
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        patient |= wide(height(s, pile) == 1) << wide(s.top[pile])
    users, before = (s.tops[0] | s.groups[0] | s.reach[0]) & ~patient, 0
    while users != before:
        before, cards = users, patient & ~users
        while cards:
            if r.takes[s.base, lowest_bit(cards), 0] & users:
                users |= cards & -cards
            cards &= cards - 1
    count, moves.count = moves.count, 0
    for i in range(count):
        move = moves.items[i]
        builds = move_kind(move) == TRANSFER and move_target(move) < r.tableau
        useful = not last_move & OFFERS_HOST or (
            builds and move_target(move) == move_target(last_move)
        )
        if builds and has(patient, move_card(move)):
            move, useful = move | OFFERS_HOST, useful and has(users, move_card(move))
        add(moves, move, useful)


@inline
def _list_plays_with_deals(s: State, r: Rules, moves: MoveList) -> None:
    """Each available card's move to the one foundation, after the fewest deals that allow it."""
    moves.count, stock = 0, height(s, r.stock)
    for word in range(r.words):
        cards, accepts = s.tops[word], s.accepts[0]
        for deals in range(stock + 1):
            if deals:
                accepts = r.follows[0, code_at(s, r, r.stock, stock - deals) & FACE_BITS]
            ready, cards = cards & accepts, cards & ~accepts
            while ready:
                card = 64 * word + lowest_bit(ready)
                ready &= ready - 1
                move = pack_move(TRANSFER, card, pile_of(s, card), 1, r.tableau)
                add(moves, move + deals * DEAL_FIRST, True)


@routine
def list_useful_moves(s: State, r: Rules, plan: Plan, last_move: int, moves: MoveList) -> None:
    if plan.deals_on_demand:
        _list_plays_with_deals(s, r, moves)
        return
    list_moves(s, r, moves)
    if merges_runs(s, r, plan):
        _drop_idle_shifts(s, r, plan, moves)
    elif plan.patient_piles and not (r.row_piles and height(s, r.stock)):
        _drop_idle_entries(s, r, plan, last_move, moves)
