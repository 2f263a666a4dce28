"""A row of features for each move, found by making it on a copy without turning any card up."""

from solitaire_gym import constants as c
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.derived import refresh
from solitaire_gym.engine.intrinsics import copy_bytes, count_bits, fill_bytes, narrow
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.mechanics.finished_runs import run_length
from solitaire_gym.engine.move_list import (
    move_card,
    move_count,
    move_kind,
    move_partner,
    move_source,
    move_target,
)
from solitaire_gym.engine.moves import make_move
from solitaire_gym.engine.piles import code_at, depth_of, height, top_code, turn_up
from solitaire_gym.engine.stock import draw_size, talon_card
from solitaire_gym.engine.workspace import new_state
from solitaire_gym.features.knowledge import (
    Knowledge,
    bit,
    builders,
    gather,
    guests,
    new_knowledge,
    order_of,
)
from solitaire_gym.features.layout import (
    CARD_SIZE,
    CARDS_AT,
    CHANGES_AT,
    NO_CHANGE,
    SURVEY_SIZE,
    Features,
    Move,
    Survey,
    new_card,
    new_move,
    new_situation,
    new_survey,
)
from solitaire_gym.features.outlook import talon_place
from solitaire_gym.features.piles import LIE_SIZE, Ledger, Lie, new_ledger, new_lie, open_ledger
from solitaire_gym.features.situation import describe_situation
from solitaire_gym.features.survey import survey
from solitaire_gym.model.records import OFFSETS, TABLE_START, Array, MoveList, Rules, State, wide

_SECRETS_START = OFFSETS["secret"]
_LINE = 64


@inline
def _emit(features: Features, out: Array, at: int) -> None:
    narrow(out, at, features.values, None, 0)


@inline
def _is_blind(s: State, r: Rules, kind: int) -> bool:
    """Whether making the move would show a card, or shuffle."""
    if kind == c.DEAL:
        if r.deal_onto == c.ONTO_WASTE:
            # Known cards lie above the unseen ones.
            return height(s, r.stock) - wide(s.hidden[r.stock]) < draw_size(s, r)
        return r.mechanic == c.TRAVELLING or s.hidden[r.stock] != 0
    if kind == c.REDEAL:
        return r.redeal != c.TURN_WASTE and r.redeal != c.REGROUP
    return (kind == c.TURN) | (kind == c.PASS)


@inline
def _copy_lines(target: Array, source: Array, size: int) -> None:
    for at in range(0, size, _LINE):
        copy_bytes(target, at, source, at, _LINE)


@inline
def _copy_open_table(after: State, s: State, r: Rules) -> None:
    """`copy_table` without the unseen cards or the unused keys, which are not in the cache. A copy
    that overshoots its field only brings along the start of the next."""
    copy_bytes(after, TABLE_START, s, TABLE_START, _SECRETS_START - TABLE_START)
    _copy_lines(after.pile_key, s.pile_key, 8 * r.piles)
    copy_bytes(after.under, 0, s.under, 0, 8 * 53)
    if r.words > 1:
        copy_bytes(after.under, 8 * 64, s.under, 8 * 64, 8 * 53)
    _copy_lines(after.cards, s.cards, r.piles * r.width)


@routine
def _try_move(s: State, r: Rules, move: int, after: State) -> int:
    """Returns a pile set that holds every pile that changed."""
    _copy_open_table(after, s, r)
    after.news = 0
    make_move(after, r, move)
    if has(r.turns_up, r.stock) and top_code(after, r, r.stock) > c.DOWN:
        turn_up(after, r, r.stock)  # An open stock shows a card that is already known.
    changed = after.dirty
    refresh(after, r)
    return changed


@routine
def _write_card(
    s: State, r: Rules, known: Knowledge, lie: Lie, then: Lie, card: int, row: Array, at: int
) -> None:
    if not 0 < card < c.DOWN:
        fill_bytes(row, at, CARD_SIZE, 0)
        return
    f, face = new_card(), card & c.FACE_BITS
    f.order = order_of(r, known, face) + 1
    f.highest = f.order == r.ranks
    f.wait = wide(known.wait[face]) + 1 if r.foundations else 0
    f.wanted = has(s.wanted, face)
    available = s.tops[0] | s.tops[1] | s.reach[0] | s.reach[1]
    cards = guests(s, r, card)
    f.guests_unseen = min(count_bits(cards & known.unseen), 3)
    f.guests_in_reach = min(count_bits(cards & known.talon & available), 3)
    f.guests_in_talon = min(count_bits(cards & known.talon & ~available), 3)
    f.guests_on_face_down = min(count_bits(cards & lie.on_face_down), 3)
    f.guests_loose = min(count_bits(cards & lie.loose), 3)
    f.guests_elsewhere = min(count_bits(cards & known.in_play & ~lie.on_face_down & ~lie.loose), 3)
    cards = r.follows[0, face]
    f.next_unseen = cards & known.unseen != 0
    f.next_available = cards & available != 0
    f.next_in_talon = cards & known.talon != 0
    f.next_on_face_down = cards & lie.on_face_down != 0
    f.host_on_top = has(then.accepted, face)
    f.host_near_top = has(then.accepted_soon, face)
    f.host_in_talon = has(known.talon_guests, face)
    f.host_unseen = has(known.unseen_guests, face)
    _emit(f, row, at)


@inline
def _place(s: State, r: Rules, pile: int) -> int:
    return 1 + 16 * pile // r.tableau if pile < r.tableau and not r.symmetric else 0


@inline
def _pile_facts(ledger: Ledger, lie: Lie, pile: int) -> tuple[int, int, int, int, int, int]:
    stack, dig = ledger.stacks[lie.stack[pile]], ledger.digs[lie.dig[pile]]
    size, down = wide(lie.size[pile]), wide(lie.down[pile])
    wait = wide(stack.soonest) if size else 0
    return down, size - down, wide(stack.breaks), wait, wide(dig.to_soonest), wide(dig.clearing)


@inline
def _describe_piles(after: State, r: Rules, ledger: Ledger, then: Lie, move: int, f: Move) -> None:
    source, target = move_source(move), move_target(move)
    if has(r.tableau_piles | r.reserve_piles, source):
        facts = _pile_facts(ledger, then, source)
        f.source_down, f.source_up, f.source_breaks = facts[0], facts[1], facts[2]
        f.source_wait, f.source_dig, f.source_clearing = facts[3], facts[4], facts[5]
    if has(r.tableau_piles | r.reserve_piles, target):
        facts = _pile_facts(ledger, then, target)
        f.target_down, f.target_up, f.target_breaks = facts[0], facts[1], facts[2]
        f.target_wait, f.target_dig, f.target_clearing = facts[3], facts[4], facts[5]
    f.source_place, f.target_place = _place(after, r, source), _place(after, r, target)
    start = height(after, target) - r.ranks
    if r.mechanic == c.FINISHED_RUNS and start >= 0:
        f.finishes_run = run_length(after, r, target, start) == r.ranks


@routine
def _describe_move(s: State, r: Rules, known: Knowledge, move: int, f: Move) -> tuple[int, int]:
    """For a move of cards. Returns the codes of the cards that it uncovers and covers."""
    kind, card = move_kind(move), move_card(move)
    source, target = move_source(move), move_target(move)
    f.from_tableau, f.from_foundation = source < r.tableau, has(r.foundation_piles, source)
    f.from_cell, f.from_reserve = has(r.cell_piles, source), has(r.reserve_piles, source)
    f.from_talon = has(r.talon_piles, source)
    f.discards = has(c.DISCARDS, kind) | (kind == c.COVER)
    covered = move_partner(move) if kind == c.PAIR else 0
    if has(c.ARRIVALS, kind):
        covered = top_code(s, r, target)
        f.onto_card = has(r.tableau_piles & s.occupied, target)
        f.to_space = has(r.tableau_piles & ~s.occupied, target)
        f.to_foundation, f.to_cell = has(r.foundation_piles, target), has(r.cell_piles, target)
        f.extra_cards = move_count(move) - 1
        f.joins_suit = f.onto_card and r.suit[card] == r.suit[covered & c.NAME_BITS]
    if f.to_foundation:
        f.safe = builders(s, r, card) & (known.unseen | known.talon | known.in_play) == 0
        for pile in range(r.tableau, r.tableau + r.foundations):
            f.lead = max(f.lead, height(s, target) + 1 - height(s, pile))

    depth = depth_of(s, card)
    uncovered = code_at(s, r, source, depth - 1) if depth else 0
    if r.direct and f.from_talon:
        place, turned = talon_place(s, r, card), height(s, r.waste)
        uncovered = talon_card(s, r, place - 1) if place else 0
        f.talon_before, f.talon_after = place, turned + height(s, r.stock) - 1 - place
        f.ends_draw, f.starts_draw = (place + 1) % r.draw == 0, place % r.draw == 0
        f.tops_waste, f.needs_redeal = place == turned - 1, place < turned - 1
    elif f.from_tableau and 0 < uncovered < c.DOWN:
        f.leaves_host = builders(s, r, uncovered) & bit(card) != 0
        f.leaves_suit = f.leaves_host and r.suit[card] == r.suit[uncovered]
    f.empties = f.from_tableau and depth == 0
    f.turns_up = (uncovered >= c.DOWN) | (f.empties and r.fills_from & s.occupied != 0)
    if kind == c.PAIR and depth_of(s, covered):
        f.turns_up |= code_at(s, r, target, depth_of(s, covered) - 1) >= c.DOWN

    last = s.last_move
    if move_card(last):
        f.same_card, f.same_source = card == move_card(last), source == move_source(last)
        f.from_last_target = source == move_target(last)
        f.to_last_source = target == move_source(last)
    return uncovered, covered


@routine
def _write_row(
    s: State,
    r: Rules,
    known: Knowledge,
    ledger: Ledger,
    lie: Lie,
    now: Survey,
    move: int,
    row: Array,
) -> None:
    f, kind = new_move(), move_kind(move)
    fill_bytes(f, 0, 2 * CARDS_AT, 0)
    f.deals, f.redeals, f.blind = kind == c.DEAL, kind == c.REDEAL, _is_blind(s, r, kind)
    if f.blind:
        f.irreversible = True
        _emit(f, row, 0)
        fill_bytes(row, CARDS_AT, 3 * CARD_SIZE, 0)
        fill_bytes(row, CHANGES_AT, SURVEY_SIZE, NO_CHANGE)
        return

    after, then, v = new_state(), new_lie(), new_survey()
    changed = _try_move(s, r, move, after)
    copy_bytes(then, 0, lie, 0, LIE_SIZE)
    if after.base != s.base:  # Other cards now build on each other, so no entry holds.
        fill_bytes(then, 0, LIE_SIZE, 0)
        then.stacks_used, then.digs_used, changed = lie.stacks_used, lie.digs_used, -1
    survey(after, r, s, changed, known, ledger, then, v)
    uncovered = covered = 0
    if not has(c.BUTTONS, kind):
        uncovered, covered = _describe_move(s, r, known, move, f)
        _describe_piles(after, r, ledger, then, move, f)
    f.irreversible = after.news & c.IRREVERSIBLE != 0
    f.dead_end = v.new_moves == 0 and not f.turns_up and v.score < r.win_score
    f.new_moves_left, f.room_left = min(v.new_moves, 6), min(v.spaces + v.free_cells, 8)
    f.turn_up_follows, f.turn_up_in_sight = v.turning_moves > 0, v.turn_ups_in_sight > 0
    _emit(f, row, 0)
    _write_card(s, r, known, lie, then, move_card(move), row, CARDS_AT)
    _write_card(s, r, known, lie, then, uncovered, row, CARDS_AT + CARD_SIZE)
    _write_card(s, r, known, lie, then, covered, row, CARDS_AT + 2 * CARD_SIZE)
    narrow(row, CHANGES_AT, v.values, now.values, NO_CHANGE)


@routine
def write_features(s: State, r: Rules, moves: MoveList, rows: Array, summary: Array) -> None:
    """Write a row for each of these legal moves, in their order, and the summary.

    `rows` is bytes, (at least `moves.count`, ROW_SIZE), and `summary` (SUMMARY_SIZE,). `s` must
    hold its episode's history, as `copy_episode` leaves it.
    """
    known, lie, now, situation = new_knowledge(), new_lie(), new_survey(), new_situation()
    ledger = new_ledger()
    gather(s, r, known)
    open_ledger(ledger)
    fill_bytes(lie, 0, LIE_SIZE, 0)
    survey(s, r, s, -1, known, ledger, lie, now)
    describe_situation(s, r, known, lie, situation)
    _emit(now, summary, 0)
    _emit(situation, summary, SURVEY_SIZE)
    for i in range(moves.count):
        _write_row(s, r, known, ledger, lie, now, moves.items[i], rows[i])
