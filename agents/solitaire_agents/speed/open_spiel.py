"""The yardstick: OpenSpiel's `solitaire`, driven from Python in its fastest way."""

import random

from solitaire_agents.speed.timing import Job

_GAMES = 20


def open_spiel_job() -> Job | None:
    """Replay random games. A step writes the observation into a reused buffer, gets the mask and
    moves; turning up a card is part of the step before. None if OpenSpiel is not installed."""
    try:
        import pyspiel
        from open_spiel.python.observation import make_observation
    except ModuleNotFoundError:
        return None
    game, rng = pyspiel.load_game("solitaire"), random.Random(0)
    observation = make_observation(game)
    games: list[list[tuple[bool, int]]] = [[] for _ in range(_GAMES)]
    for moves in games:
        state = game.new_initial_state()
        while not state.is_terminal():
            moves.append((state.is_chance_node(), rng.choice(state.legal_actions())))
            state.apply_action(moves[-1][1])
    steps = sum(not by_chance for moves in games for by_chance, _ in moves)

    def run() -> int:
        for moves in games:
            state = game.new_initial_state()
            for by_chance, action in moves:
                if not by_chance:
                    observation.set_from(state, 0)
                    state.legal_actions_mask()
                state.apply_action(action)
        return steps

    return Job(run)
