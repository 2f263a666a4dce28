"""Declaring and registering a game."""

import pickle

import gymnasium as gym
import pytest

import solitaire_gym
from env_helpers.play import assert_same
from solitaire_gym import find_game, registry, rules

KLONDIKE, GOLF = find_game("Klondike"), find_game("Golf")


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_games", dict(registry._games))
    monkeypatch.setattr(registry, "_by_spelling", dict(registry._by_spelling))
    before = set(gym.registry)
    yield
    for env_id in set(gym.registry) - before:
        del gym.registry[env_id]


def test_a_registered_variant_works_everywhere():
    game = GOLF.variant("LongGolf", tableau=rules.Tableau((6,) * 7), aliases=("Links",))
    env_id = solitaire_gym.register(game)
    assert env_id == solitaire_gym.register(game) == "solitaire_gym/LongGolf-v0"
    assert find_game("links") == game == solitaire_gym.all_games()[-1]
    env = gym.make(env_id, render_mode="rgb_array", wrap=True)
    observation, _ = env.reset(seed=0)
    assert len(env.unwrapped.position()["stock"].split()) == 9 and env.render().ndim == 3
    assert_same(gym.make_vec(env_id, 2, wrap=True).reset(seed=0)[0][0], observation)
    assert pickle.loads(pickle.dumps(gym.spec(env_id))).kwargs == {"game": game}


def _tableau(**changes):
    return {"tableau": KLONDIKE.tableau.but(**changes)}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"aliases": ("free cell",)}, "'free cell' already belongs to the game FreeCell"),
        (_tableau(deal=rules.triangle(10)), "the deal needs 55 cards, and the pack has 52"),
        (_tableau(deal=[1, 2]), "tableau.deal must be a tuple"),
        (_tableau(spaces="queens"), "tableau.spaces must be 'any' or"),
        (_tableau(deal=(0,) * 60), "has 66 piles, and the limit is 62"),
        ({"stock": None}, "24 cards are left over"),
        ({"pack": rules.TWO_DECKS}, "the foundations hold 52 cards, and the pack has 104"),
        ({"mechanic": rules.Pairs()}, "foundations or a mechanic"),
        ({"goal": "clear tableau", "foundations": GOLF.foundations}, "takes none from elsewhere"),
        ({"foundations": KLONDIKE.foundations.but(worry_back=False, echo=True)}, "echo"),
        ({"foundations": KLONDIKE.foundations.but(one_direction=True)}, "up or down"),
        ({"foundations": None, "mechanic": rules.Pairs(14, courts=True)}, "at most 11"),
        ({"foundations": None, "mechanic": rules.Outranked()}, "goal must be a number"),
    ],
)
def test_an_impossible_declaration_is_named_and_gets_no_id(changes, message):
    with pytest.raises(ValueError, match=message):
        solitaire_gym.register(KLONDIKE.variant("Mine", **changes))
    assert "solitaire_gym/Mine-v0" not in gym.registry


@pytest.mark.parametrize("name", ["", "My Game", "a/b", "Klondike", "klondike"])
def test_a_name_must_be_plain_and_free(name):
    with pytest.raises(ValueError, match="name"):
        solitaire_gym.register(GOLF.variant(name))
