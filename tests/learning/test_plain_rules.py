"""The shipped agents without pruning or a direct stock."""

import pytest

import solitaire_agents
from solitaire_gym import SolitaireEnv

PLAIN = {"prune": False, "stock_moves": "click"}


def scores(game, agent, deals, **keywords):
    found = solitaire_agents.evaluate(game, agent, deals, workers=1, step_limit=350, **keywords)
    assert not found.failures
    return [outcome.score for outcome in found.outcomes.values()]


@pytest.mark.parametrize(
    ("game", "keywords"),
    [
        ("Klondike", PLAIN),
        ("Klondike", {"stock_moves": "click"}),
        ("Canfield", PLAIN),
        ("FreeCell", PLAIN),
        ("Spider", PLAIN),
    ],
)
def test_the_policy_keeps_its_score(game, keywords):
    assert sum(scores(game, "policy", 6, **keywords)) >= 0.9 * sum(scores(game, "policy", 6)) > 0


def test_search_wins_through_a_clicked_stock():
    assert 52 in scores("Klondike", ("search", {"nodes": 20}), 3, **PLAIN)


def test_no_move_depends_on_a_hidden_card():
    env = SolitaireEnv("Klondike", **PLAIN)
    env.reset(options={"deal": 1})
    agents = [solitaire_agents.make("policy", env) for _ in range(2)]
    for step in range(60):
        action = agents[0].act(env.view())
        assert agents[1].act(type(env.view())(env.state.resampled(step))) == action
        env.step(action)


def test_a_policy_of_your_own_plays_the_rules_as_they_are():
    env = SolitaireEnv("Klondike", **PLAIN)
    path = solitaire_agents.make("policy", SolitaireEnv("Klondike")).policy
    assert solitaire_agents.make("policy", env, path=path).tables is env.tables
    assert solitaire_agents.make("policy", env).agent.tables.direct
