"""Uniformly random play, without leaving compiled code."""

import numpy as np

from solitaire_gym import Array
from solitaire_gym.constants import RUNNING
from solitaire_gym.kernels import (
    below,
    entry,
    judge,
    mix,
    new_move_list,
    next_seed,
    start_deal,
    take_turn,
)


@entry
def random_playouts(
    states: Array, rules: Array, first_deal: int, seed: int, results: Array
) -> None:
    """Play consecutive deals to the end. `results` gets a row of (end, score, steps) for each."""
    s, r, moves = states[0], rules[0], new_move_list()
    chance = mix(np.uint64(seed))
    for game in range(len(results)):
        start_deal(s, r, first_deal + game)
        judge(s, r, moves)
        while s.end == RUNNING:
            chance = next_seed(chance)
            take_turn(s, r, moves.items[below(chance, moves.count)])
            judge(s, r, moves)
        results[game, 0], results[game, 1], results[game, 2] = s.end, s.score, s.steps
