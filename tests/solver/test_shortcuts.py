"""No shortcut of the solver or the environment changes a verdict."""

import numpy as np
import pytest

from solitaire_agents import solve
from solitaire_gym import FIRST_TRAINING_DEAL, SolitaireEnv
from solver.shrunken_games import FOR_THE_SOLVER, NO_LIMITS, PLAIN, SHRUNKEN, can_be_won

SETTINGS = (
    {**PLAIN, "prune": True},
    {**PLAIN, "stock_moves": "direct"},
    {**PLAIN, "auto_play": True},
    {"prune": True, "stock_moves": "direct", "auto_play": True},
)
GAMES = SHRUNKEN | FOR_THE_SOLVER
NODES = 10**6


def verdict(won):
    return "won" if won else "lost"


@pytest.mark.parametrize("deals", [12, pytest.param(100, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", SHRUNKEN)
def test_keywords_keep_verdicts(name, deals):
    plain = SolitaireEnv(SHRUNKEN[name], **PLAIN, **NO_LIMITS)
    others = [SolitaireEnv(SHRUNKEN[name], **settings, **NO_LIMITS) for settings in SETTINGS]
    outcomes = set()
    for deal in range(FIRST_TRAINING_DEAL, FIRST_TRAINING_DEAL + deals):
        plain.reset(options={"deal": deal})
        outcomes.add(won := can_be_won(plain.state))
        for env in others:
            env.reset(options={"deal": deal})
            assert can_be_won(env.state) == won, (deal, env.settings)
            assert solve(env, nodes=NODES).verdict == verdict(won), (deal, env.settings)
    assert outcomes == {True, False}


@pytest.mark.parametrize("deals", [20, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", GAMES)
def test_solver_agrees_with_plain_search_after_random_moves(name, deals):
    env, rng = SolitaireEnv(GAMES[name], **PLAIN, **NO_LIMITS), np.random.default_rng(0)
    outcomes = set()
    for seed in range(deals):
        env.reset(seed=seed)
        for _ in range(rng.integers(10)):
            if not env.state.end:
                env.step(rng.choice(env.state.allowed_actions()))
        if not env.state.end:
            outcomes.add(won := can_be_won(env.state))
            assert solve(env, nodes=NODES).verdict == verdict(won), env.position()
    assert outcomes == {True, False}


def test_a_card_that_can_carry_off_a_dealt_one_stays_down():
    env = SolitaireEnv(GAMES["row deals, any group"], **PLAIN, **NO_LIMITS)
    env.reset(seed=48)
    assert can_be_won(env.state)
    assert solve(env, nodes=NODES).verdict == "won"
