"""Shorter wins."""

import json

import pytest

from solitaire_agents import solve
from solitaire_agents.cli import main
from solitaire_agents.solver import shorten_win
from solitaire_gym import FIRST_TRAINING_DEAL, SolitaireEnv
from solitaire_gym.constants import WON
from solver.shrunken_games import FOR_THE_SOLVER, NO_LIMITS, PLAIN, TOWER, fewest_actions


def started(game, deal=0, **keywords):
    env = SolitaireEnv(game, illegal_action="raise", **keywords)
    env.reset(options={"deal": FIRST_TRAINING_DEAL + deal})
    return env


def wins(env, actions):
    state = env.state.copy()
    for action in actions:
        assert action in state.allowed_actions()
        state.step(action)
    return state.end == WON


@pytest.mark.parametrize(
    ("game", "keywords"),
    [
        ("Klondike", {"draw": 1, "stock_moves": "click"}),
        ("DoubleKlondike", {}),
        ("FreeCell", {"auto_play": True}),
        ("Spider", {"suits": 1}),
    ],
)
def test_a_shortened_win_is_shorter_and_accepted(game, keywords):
    env = started(game, **keywords)
    before = env.state.records.tobytes()
    first, short = solve(env, nodes=100_000), solve(env, nodes=100_000, shorten=True)
    assert env.state.records.tobytes() == before
    assert wins(env, short.actions)
    assert len(short.actions) < len(first.actions)
    assert short.nodes < 105_000


@pytest.mark.parametrize("name", ["golf, dead king", "patient cards", "last deal, outranked"])
def test_a_search_that_runs_out_of_lines_has_the_shortest(name):
    envs = [started(FOR_THE_SOLVER[name], deal, **PLAIN, **NO_LIMITS) for deal in range(8)]
    lengths = [len(solve(env, nodes=10**6, shorten=True).actions) for env in envs]
    assert any(lengths)
    assert lengths == [fewest_actions(env.state) or 0 for env in envs]


def test_a_tower_is_built_in_the_fewest_moves():
    for deal in range(4):
        env = started(TOWER, deal, **PLAIN, **NO_LIMITS)
        assert len(solve(env, nodes=10**6, shorten=True).actions) == fewest_actions(env.state)


def test_any_win_can_be_shortened_and_nothing_else():
    env = started("FreeCell")
    win = solve(env, nodes=100_000).actions
    short = shorten_win(env, win, nodes=20_000).actions
    assert wins(env, short)
    assert len(short) < len(win)
    assert wins(env, shorten_win(env, win, nodes=1).actions)
    for actions, message in [
        (win[:-1], "do not end in a win"),
        ((*win, win[-1]), "not allowed at its turn"),
        ((10**6,), r"actions\[0\]"),
    ]:
        with pytest.raises(ValueError, match=message):
            shorten_win(env, actions)
    with pytest.raises(ValueError, match="shorten"):
        solve(env, shorten="yes")


def test_a_lost_deal_stays_lost():
    env = SolitaireEnv("FreeCell")
    env.reset(options={"microsoft_deal": 11982})
    assert solve(env, nodes=10**7, shorten=True).verdict == "lost"


def test_the_command_shortens_unless_told_not_to(capsys):
    def actions(*more):
        main(["solve", "FreeCell", "--deal", "1", "--nodes", "30000", "--json", *more])
        return json.loads(capsys.readouterr().out)["actions"]

    assert actions() == actions()
    assert len(actions()) < len(actions("--no-shorten"))
