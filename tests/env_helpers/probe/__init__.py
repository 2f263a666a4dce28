"""A kernel for tests alone. It has its own folder, since the folder's hash keys its cache."""

from solitaire_gym.engine.jit import entry
from solitaire_gym.engine.move_list import move_action
from solitaire_gym.engine.moves import list_moves, move_of
from solitaire_gym.engine.workspace import new_move_list


@entry
def audit_moves(states, rules):
    """Over all the states: the most moves listed, and how many their action does not give back."""
    r, moves = rules[0], new_move_list()
    most = different = 0
    for row in range(len(states)):
        list_moves(states[row], r, moves)
        most = max(most, moves.count)
        for i in range(moves.count):
            different += move_of(states[row], r, move_action(moves.items[i])) != moves.items[i]
            for j in range(i):
                different += move_action(moves.items[i]) == move_action(moves.items[j])
    return most, different
