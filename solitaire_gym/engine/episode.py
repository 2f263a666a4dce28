"""An episode on top of the rules: history, limits, endings and rewards."""

from solitaire_gym.constants import (
    IRREVERSIBLE,
    NO_MOVE,
    PASS,
    RUNNING,
    SKIP,
    STALLED,
    STEP_LIMIT,
    THIS_DEAL,
    WON,
)
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.dealing import deal_cards
from solitaire_gym.engine.intrinsics import fill_bytes, lowest_bit
from solitaire_gym.engine.jit import inline, routine
from solitaire_gym.engine.move_list import add, move_action, offer_button
from solitaire_gym.engine.moves import list_moves, move_of, play, settle
from solitaire_gym.engine.piles import height, show
from solitaire_gym.engine.pruning import prune, remember
from solitaire_gym.engine.scoring import is_won
from solitaire_gym.model.records import MoveList, Rules, State, wide


@routine
def begin(s: State, r: Rules) -> None:
    """Start an episode on the cards as they lie."""
    for pile in range(r.piles):
        if r.thoughtful or (r.direct and pile == r.stock):
            show(s, r, pile, height(s, pile))
    settle(s, r, False)
    s.steps = s.stall = s.last_move = 0
    s.best_score = s.score
    s.fresh = True
    s.news = IRREVERSIBLE
    fill_bytes(s.seen_index, 0, len(s.seen_index), 0)  # A view holds nothing of earlier episodes.
    remember(s, r)


@inline
def start_deal(s: State, r: Rules, deal: int) -> None:
    """Lay out the deal with this number, and start an episode on it. `judge` must follow."""
    s.deal = deal
    deal_cards(s, r, deal)
    begin(s, r)


@inline
def restart(s: State, r: Rules) -> None:
    """Start an episode on the cards as they lie, under the same game's rules with other keywords.

    With `thoughtful` among them, every card becomes known. `judge` must follow.
    """
    fill_bytes(s.top, 0, len(s.top), 0)
    s.tops[0] = s.tops[1] = s.reach[0] = s.reach[1] = 0
    s.dirty = (1 << r.piles) - 1
    begin(s, r)


@inline
def take_turn(s: State, r: Rules, move: int) -> None:
    """Play an allowed move. `judge` must follow."""
    play(s, r, move)
    s.steps += 1
    s.fresh = False
    s.last_move = move
    progress = (s.news != 0) | (s.score > s.best_score)
    s.stall = 0 if progress else s.stall + 1
    s.best_score = max(s.best_score, s.score)
    if r.prune:
        remember(s, r)


@routine
def judge(s: State, r: Rules, moves: MoveList) -> None:
    """List the allowed moves, and set `s.end`. A truncated game keeps its moves."""
    end = WON
    if not is_won(s, r):
        list_moves(s, r, moves)
        end = NO_MOVE if moves.count == 0 else RUNNING
    if end == RUNNING:
        if r.prune:
            prune(s, r, moves)
        if moves.count == 0 or 0 < r.stall_limit <= s.stall:
            end = STALLED
    if end != RUNNING:
        moves.count = 0
        if s.fresh:  # A reset cannot report an ending.
            offer_button(moves, PASS, r.pass_action, True)
            end = RUNNING
    if end == RUNNING and 0 < r.step_limit <= s.steps:
        end = STEP_LIMIT
    s.end = end


@inline
def is_allowed(s: State, action: int) -> bool:
    """As of the last `advance`."""
    return has(s.legal[action >> 6], action & 63)


@inline
def allowed_moves(s: State, r: Rules, moves: MoveList) -> None:
    """The moves allowed as of the last `advance`, in ascending order of action."""
    moves.count = 0
    for word in range((r.actions + 63) >> 6):
        actions = s.legal[word]
        while actions:
            add(moves, move_of(s, r, 64 * word + lowest_bit(actions)), True)
            actions &= actions - 1


@routine
def advance(s: State, r: Rules, command: int, moves: MoveList) -> tuple[float, bool]:
    """Take an action in range, or a command. Returns the reward, and whether it was illegal."""
    before = s.score
    legal = command >= 0 and is_allowed(s, command)
    if legal:
        take_turn(s, r, move_of(s, r, command))
    elif command >= 0:
        s.steps += 1
    elif command == THIS_DEAL:
        start_deal(s, r, s.deal)
    elif command != SKIP:
        restart(s, r)
    judge(s, r, moves)
    fill_bytes(s.legal, 0, 8 * ((r.actions + 63) >> 6), 0)
    for i in range(max(moves.count, 8)):  # A loop that rarely varies in length is predicted.
        action = move_action(moves.items[i]) * (i < moves.count)
        s.legal[action >> 6] |= wide(i < moves.count) << (action & 63)
    reward = (s.score - before) * r.score_weight + (s.end == WON) if legal else 0.0
    return reward, command >= 0 and not legal
