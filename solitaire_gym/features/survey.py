"""Measuring a position: how its cards lie, and what can move."""

from solitaire_gym.constants import (
    BUTTONS,
    DISCARDS,
    FACE_BITS,
    IRREVERSIBLE,
    POKER_LINES,
    SHIFTS,
    SLIDING,
    TRANSFER,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import count_bits, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.keys import key_after_transfer
from solitaire_gym.engine.move_list import move_card, move_kind, move_source, move_target
from solitaire_gym.engine.moves import list_moves
from solitaire_gym.engine.piles import depth_of, height
from solitaire_gym.engine.pruning import was_seen
from solitaire_gym.engine.scoring import score_of
from solitaire_gym.engine.workspace import new_move_list
from solitaire_gym.features.knowledge import (
    Knowledge,
    bit,
    builders,
    names_in_talon,
    spaces_take_any,
)
from solitaire_gym.features.layout import Survey
from solitaire_gym.features.outlook import look_out, talon_place
from solitaire_gym.features.piles import Ledger, Lie, survey_piles
from solitaire_gym.model.records import Rules, State, wide


@inline
def _survey_cells(s: State, r: Rules, known: Knowledge, lie: Lie, v: Survey) -> None:
    piles, held = s.occupied & (r.cell_piles | r.reserve_piles), 0
    while piles:
        pile = lowest_bit(piles)
        piles &= piles - 1
        card = wide(s.top[pile]) & FACE_BITS
        held |= bit(card)
        v.cell_wait += wide(known.wait[card]) * has(r.cell_piles, pile)
    v.cells_with_host = count_bits(held & lie.accepted_soon)
    v.loose_with_host = count_bits((lie.loose | lie.on_face_down) & lie.accepted_soon)
    lie.loose |= held


@routine
def _survey_grid(s: State, r: Rules, v: Survey) -> None:
    if r.mechanic == SLIDING:
        run = 0
        for pile in range(1, r.tableau):
            linked = has(r.partners[s.top[pile - 1], 0], wide(s.top[pile]))
            run = (run + 1) * (linked & (pile % r.columns != 0))
            v.suit_links += run > 0
            v.run_weight += run
        return
    for line in range(2 * r.columns):
        across = line < r.columns
        start, stride = (line * r.columns, 1) if across else (line - r.columns, r.columns)
        cards = suits = count = 0
        for i in range(r.columns):
            card = wide(s.top[start + i * stride])
            if card:
                v.line_pairs += count_bits(cards & r.of_rank[r.rank[card]])
                cards, suits, count = cards | bit(card), suits | 1 << wide(r.suit[card]), count + 1
        if count_bits(suits) == 1:
            v.suit_links += count - 1
            v.run_weight += count * (count - 1) // 2


@routine
def _survey_moves(s: State, r: Rules, history: State, lie: Lie, v: Survey) -> None:
    moves = new_move_list()
    list_moves(s, r, moves)
    hosts = s.occupied & r.tableau_piles
    good_targets = r.foundation_piles | (0 if spaces_take_any(s, r) else r.tableau_piles)
    scoring = mending = freeing = emptying = from_talon = turning = shifts = 0
    for i in range(moves.count):
        move = moves.items[i]
        kind, card = move_kind(move), move_card(move)
        source, target = move_source(move), move_target(move)
        # Each is 0 or 1: branches here would be mispredicted.
        of_cards, discards = ~BUTTONS >> kind & 1, DISCARDS >> kind & 1
        builds = wide(kind == TRANSFER) & hosts >> target
        useful = (discards | builds | good_targets >> target) & of_cards
        scoring += (discards | r.foundation_piles >> target) & of_cards
        mending += builds & lie.loose >> (card & FACE_BITS)
        freeing += useful & (r.cell_piles | r.reserve_piles) >> source
        emptying += useful & r.tableau_piles >> source & wide(depth_of(s, card) == 0)
        from_talon += useful & r.talon_piles >> source
        turning += of_cards & lie.on_face_down >> (card & FACE_BITS)
        moves.items[shifts] = move
        shifts += SHIFTS >> kind & ~r.talon_piles >> source & 1
    v.scoring_moves, v.mending_moves, v.freeing_moves = scoring, mending, freeing
    v.emptying_moves, v.talon_moves, v.turning_moves = emptying, from_talon, turning
    repeats = 0
    for i in range(shifts * (r.prune & (s.news & IRREVERSIBLE == 0))):
        repeats += was_seen(history, key_after_transfer(s, r, moves.items[i]))
    v.moves, v.new_moves = moves.count, moves.count - repeats


@inline
def _survey_talon(s: State, r: Rules, lie: Lie, playable: int, same: bool, v: Survey) -> None:
    """`same` is whether the cards on face-down ones are those for which `lie.needed` was found."""
    last, reach = height(s, r.stock) + height(s, r.waste) - 1, s.reach[0] | s.reach[1]
    talon, first = 0, last
    for word in range(r.words):
        cards = names_in_talon(s, r, word)
        talon |= cards
        cards &= reach & playable if r.draw > 1 else 0
        while cards:
            first = min(first, talon_place(s, r, 64 * word + lowest_bit(cards)))
            cards &= cards - 1
    cards = talon & ~lie.talon if same else talon
    needed = lie.needed & talon & ~cards
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        needed |= wide(builders(s, r, card) & lie.on_face_down != 0) << card
    lie.needed, lie.talon = needed, talon
    v.needed_in_reach = count_bits(needed & reach)
    v.needed_out_of_reach = count_bits(needed & ~reach)
    v.soon_in_reach = count_bits((s.wanted | lie.next) & reach)
    v.playable_out_of_reach = count_bits(talon & playable & ~reach)
    v.shiftable = last - first


@routine
def survey(
    s: State,
    r: Rules,
    history: State,
    changed: int,
    known: Knowledge,
    ledger: Ledger,
    lie: Lie,
    v: Survey,
) -> None:
    """Measure `s`, which is `history` or one move on from it. `survey_piles` explains the rest."""
    on_face_down = lie.on_face_down
    survey_piles(s, r, history, changed, known, ledger, lie, v)
    v.score = score_of(s, r)
    v.available = count_bits(s.tops[0]) + count_bits(s.tops[1])
    _survey_cells(s, r, known, lie, v)
    if r.mechanic == SLIDING or r.mechanic == POKER_LINES:
        _survey_grid(s, r, v)
    _survey_moves(s, r, history, lie, v)
    playable = s.wanted | lie.accepted | (r.space_takes[s.base, 0] if lie.spaces else 0)
    v.unseen_playable = count_bits(known.unseen & playable)
    if r.direct:
        _survey_talon(s, r, lie, playable, lie.on_face_down == on_face_down, v)
    look_out(s, r, known, lie, v)
