"""Turning the solver's moves into actions that the user's environment accepts.

The two games have the same piles, but may differ in the names of twins, in action numbers, in how
the stock is turned and in which of two like piles a move uses. So moves are matched by place.
"""

from solitaire_agents.solver.kernel.shortcuts import first_part, play_part
from solitaire_agents.solver.kernel.workspace import MAX_LINE, Plan, Progress, Scratch, new_scratch
from solitaire_gym import Array
from solitaire_gym.constants import BUTTONS, DEAL, PAIR, REDEAL, RUNNING, TURN, WON
from solitaire_gym.kernels import (
    MoveList,
    Rules,
    State,
    depth_of,
    has,
    height,
    inline,
    judge,
    move_action,
    move_card,
    move_kind,
    move_partner,
    move_source,
    move_target,
    new_move_list,
    pile_of,
    routine,
    row_deals_remain,
    take_turn,
    wide,
)


@routine
def _place(s: State, r: Rules, card: int) -> tuple[int, int]:
    """The card's pile and depth. In a direct stock, those that it will have in the waste."""
    pile, depth = pile_of(s, card), depth_of(s, card)
    if r.direct and pile == r.stock:
        return r.waste, height(s, r.waste) + height(s, r.stock) - 1 - depth
    return pile, depth


@routine
def _ends(s: State, r: Rules, move: int) -> tuple[int, int, int, int]:
    """The pile and depth that a move starts from, and those that it ends on."""
    kind = move_kind(move)
    if has(BUTTONS, kind) or kind == TURN:
        return move_source(move), 0, move_target(move), 0
    source, depth = _place(s, r, move_card(move))
    if kind != PAIR:
        stays = move_target(move) == move_source(move)
        return source, depth, source if stays else move_target(move), 0
    other, other_depth = _place(s, r, move_partner(move))
    if other < source:
        return other, other_depth, source, depth
    return source, depth, other, other_depth


@inline
def _are_alike(s: State, r: Rules, pile: int, other: int) -> bool:
    salts = r.salt[wide(row_deals_remain(s, r))]
    return salts[pile] == salts[other] and s.pile_key[pile] == s.pile_key[other]


@routine
def _rename(aliases: Scratch, pile: int, user_pile: int) -> None:
    for other in range(len(aliases.per_pile)):
        if aliases.per_pile[other] == user_pile:
            aliases.per_pile[other] = aliases.per_pile[pile]
            break
    aliases.per_pile[pile] = user_pile


@routine
def _counterpart(
    s: State, r: Rules, move: int, user: State, rules: Rules, allowed: MoveList, aliases: Scratch
) -> int:
    """The allowed move that does what the solver's does, or a click on the way to it; or 0."""
    source, depth, target, target_depth = _ends(s, r, move)
    if r.direct and not rules.direct and not has(BUTTONS, move_kind(move)):
        place = depth if source == r.waste else target_depth if target == r.waste else -1
        if place >= 0 and height(user, r.waste) != place + 1:
            for i in range(allowed.count):
                if move_kind(allowed.items[i]) in (DEAL, REDEAL):
                    return allowed.items[i]
            return 0
    wanted_source, wanted_target = aliases.per_pile[source], aliases.per_pile[target]
    for exact in (True, False):
        for i in range(allowed.count):
            option = allowed.items[i]
            if move_kind(option) != move_kind(move):
                continue
            if has(BUTTONS, move_kind(move)):
                return option
            start, start_depth, end, end_depth = _ends(user, rules, option)
            if start_depth != depth or end_depth != target_depth:
                continue
            if start == wanted_source and end == wanted_target:
                return option
            if (
                not exact
                and _are_alike(user, rules, start, wanted_source)
                and _are_alike(user, rules, end, wanted_target)
            ):
                _rename(aliases, source, start)
                _rename(aliases, target, end)
                return option
    return 0


@routine
def take_and_judge(s: State, r: Rules, move: int, allowed: MoveList) -> None:
    take_turn(s, r, move)
    judge(s, r, allowed)


@routine
def follow_line(
    s: State, r: Rules, plan: Plan, user: State, rules: Rules, work: Progress, line: Array
) -> bool:
    """Play `line[0]`, the solver's moves, from `s` and on the user's episode at once. Returns
    whether the episode ends in a win; its actions are then in `line[1]`."""
    allowed, aliases = new_move_list(), new_scratch()
    for pile in range(len(aliases.per_pile)):
        aliases.per_pile[pile] = pile
    judge(user, rules, allowed)
    moves, work.line_length = work.line_length, 0
    for i in range(moves):
        move = wide(line[0, i])
        while move and user.end == RUNNING and work.line_length < MAX_LINE:
            chosen = part = first_part(move)
            if not plan.in_episode:
                chosen = _counterpart(s, r, part, user, rules, allowed, aliases)
            if not chosen:
                return False
            take_and_judge(user, rules, chosen, allowed)
            line[1, work.line_length] = move_action(chosen)
            work.line_length += 1
            if move_kind(chosen) == move_kind(part):
                move = 0 if plan.in_episode else play_part(s, r, plan, move)
    return user.end == WON
