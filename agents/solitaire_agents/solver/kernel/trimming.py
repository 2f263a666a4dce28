"""Shortening a win by leaving out one action, and any later ones that are then not allowed.

It plays on the user's own episode, so whatever it returns is a line that the episode accepts.
"""

from solitaire_agents.solver.kernel.lines import take_and_judge
from solitaire_gym import Array
from solitaire_gym.constants import RUNNING, WON
from solitaire_gym.kernels import (
    MoveList,
    Rules,
    State,
    copy_episode,
    entry,
    inline,
    judge,
    move_action,
    new_move_list,
    new_state,
    routine,
    wide,
)

_MOST_SKIPS = 10


@routine
def _try(s: State, r: Rules, allowed: MoveList, action: int) -> bool:
    """Take the action, if it is allowed."""
    for i in range(allowed.count if s.end == RUNNING else 0):
        if move_action(allowed.items[i]) == action:
            take_and_judge(s, r, allowed.items[i], allowed)
            return True
    return False


@inline
def _next_move_of_card(r: Rules, line: Array, place: int, length: int) -> int:
    """The next place at which the card moved at `place` moves again, or 0."""
    source = r.action_parts[line[place], 1]
    for later in range(place + 1, length if source else 0):
        if r.action_parts[line[later], 1] == source:
            return later
    return 0


@entry
def trim(
    users: Array, rules: Array, line: Array, trial: Array, length: int, place: int, most: int
) -> tuple[int, int, int]:
    """Work on `line[:length]` from `place` on, until about `most` positions have been made.

    Returns the new length, the place reached and the positions made.
    """
    r, s, t = rules[0], new_state(), new_state()
    allowed, choices, played = new_move_list(), new_move_list(), 0
    copy_episode(s, users[0], r)
    judge(s, r, allowed)
    for i in range(place):
        _try(s, r, allowed, line[i])
    while place < length and played < most:
        # The second try sends the card straight to where it goes next.
        early, shorter = _next_move_of_card(r, line, place, length), False
        for hoists in range(2 if early else 1):
            copy_episode(t, s, r)
            judge(t, r, choices)
            if hoists and not _try(t, r, choices, line[early]):
                break
            trial[0], kept, skips = line[early], wide(hoists), 0
            for later in range(place + 1, length):
                if hoists and later == early:
                    continue
                if _try(t, r, choices, line[later]):
                    trial[kept] = line[later]
                    kept += 1
                else:
                    skips += 1
                if skips > _MOST_SKIPS or t.end != RUNNING:
                    break
            played += kept + 1
            if t.end == WON:
                for i in range(kept):
                    line[place + i] = trial[i]
                length, shorter = place + kept, True
                break
        if not shorter:
            _try(s, r, allowed, line[place])
            place += 1
    return length, place, played
