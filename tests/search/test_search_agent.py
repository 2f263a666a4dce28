import numpy as np
import pytest

import solitaire_agents
from solitaire_gym import FIRST_TRAINING_DEAL, SolitaireEnv, all_games

every_game = pytest.mark.parametrize("game", [game.name for game in all_games()])


def play(env, agent, deal, moves=None):
    """The actions of one game, or of its first moves, and the last info."""
    actions, info = [], env.reset(options={"deal": FIRST_TRAINING_DEAL + deal})[1]
    while not info["end"] and len(actions) != moves:
        actions.append(agent.act(env.view()))
        info = env.step(actions[-1])[4]
    return actions, info


def wins(game, name, deals, **options):
    env = SolitaireEnv(game)
    agent = solitaire_agents.make(name, env, **options)
    return sum(play(env, agent, deal)[1]["is_success"] for deal in range(deals))


@every_game
def test_it_plays_allowed_moves_that_owe_nothing_to_the_hidden_cards(game):
    env = SolitaireEnv(game, illegal_action="raise")
    agent, other = (solitaire_agents.make("search", env, nodes=12) for _ in range(2))
    info = env.reset(seed=0)[1]
    for move in range(12):
        if info["end"]:
            break
        action = agent.act(env.view())
        assert other.act(type(env.view())(env.state.resampled(move + 1))) == action
        info = env.step(action)[4]


@pytest.mark.parametrize(
    "keywords",
    [{"stock_moves": "click"}, {"prune": False}, {"thoughtful": True}, {"auto_play": True}],
)
def test_it_finishes_a_game_under_other_keywords(keywords):
    env = SolitaireEnv("Klondike", illegal_action="raise", step_limit=200, **keywords)
    assert play(env, solitaire_agents.make("search", env, nodes=10), 0)[1]["end"]


def test_a_game_does_not_depend_on_those_played_before():
    env = SolitaireEnv("Klondike")
    used, fresh = (solitaire_agents.make("search", env, nodes=60) for _ in range(2))
    for deal in (2, 0, 1):
        play(env, used, deal)
    assert play(env, used, 2)[0] == play(env, fresh, 2)[0]


def test_search_wins_more_than_its_policy():
    assert wins("Klondike", "search", 100, nodes=100) > wins("Klondike", "policy", 100)


def test_with_every_card_showing_it_follows_the_solver():
    assert wins("FreeCell", "search", 10) == 10


@pytest.mark.parametrize("game", ["Memo", "Findit"])
def test_it_remembers_what_it_saw(game):
    """Perfect memory never misses twice on one card, so it stays within 51 misses."""
    env = SolitaireEnv(game, misses=51)
    agent = solitaire_agents.make("search", env)
    assert all(play(env, agent, deal)[1]["is_success"] for deal in range(5))


def test_bad_input_is_named():
    env, golf = SolitaireEnv("Klondike"), SolitaireEnv("Golf")
    with pytest.raises(ValueError, match="nodes"):
        solitaire_agents.make("search", env, nodes=0)
    golf.reset(seed=0)
    with pytest.raises(ValueError, match="other rules"):
        solitaire_agents.make("search", env).act(golf.view())
    agent = solitaire_agents.make("search", golf, nodes=np.int64(5))
    play(golf, agent, 0)
    with pytest.raises(ValueError, match="over"):
        agent.act(golf.view())
