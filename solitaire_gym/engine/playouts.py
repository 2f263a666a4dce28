"""Uniformly random play, without leaving compiled code."""

import numpy as np

from solitaire_gym.engine.chance import below, mix, next_seed
from solitaire_gym.engine.constants import RUNNING
from solitaire_gym.engine.dealing import deal_cards
from solitaire_gym.engine.episode import begin, judge, take_turn
from solitaire_gym.engine.jit import entry
from solitaire_gym.engine.records import Array, new_move_list


@entry
def random_playouts(
    states: Array, rules: Array, first_deal: int, seed: int, results: Array
) -> None:
    """Play consecutive deals to the end. `results` gets a row of (end, score, steps) for each."""
    s, r, moves = states[0], rules[0], new_move_list()
    chance = mix(np.uint64(seed))
    for game in range(len(results)):
        deal_cards(s, r, first_deal + game)
        begin(s, r)
        judge(s, r, moves)
        while s.end == RUNNING:
            chance = next_seed(chance)
            take_turn(s, r, moves.items[below(chance, moves.count)])
            judge(s, r, moves)
        results[game, 0], results[game, 1], results[game, 2] = s.end, s.score, s.steps
