"""Seeds, deal numbers and shuffles."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

from env_helpers.play import (
    GAMES,
    after,
    assert_same,
    every_game,
    keyword_sets,
    random_action,
    random_states,
    rng_for,
)
from env_helpers.positions import Table, cards_of, up_to
from solitaire_gym import (
    FIRST_TRAINING_DEAL,
    LAST_DEAL,
    SolitaireEnv,
    SolitaireVectorEnv,
    find_game,
)

SHUFFLING_GAMES = [g for g in GAMES if (r := find_game(g).redeal) and r.how != "regroup"]


def play_out(env, rng, steps=60):
    results = []
    while len(results) < steps and not env.state.end:
        results.append(env.step(random_action(env.action_masks(), rng)))
    return results, env.position()


def after_first_redeal(env):
    state = env.state
    while True:
        actions = {state.describe(action): action for action in state.allowed_actions()}
        if "redeal" in actions:
            return after(state, actions["redeal"]).position()
        state = after(state, actions["deal a row"])


@every_game
def test_an_episode_replays_from_its_deal_number_with_the_options_intact(game):
    for keywords in keyword_sets(game, 1):
        env, fresh = SolitaireEnv(game, **keywords), SolitaireEnv(game, **keywords)
        env.reset(seed=1)
        play_out(env, rng_for("before"))
        start = env.reset()
        assert_same(fresh.reset(seed=2, options={"deal": start[1]["deal"]}), start)
        assert_same(play_out(fresh, rng_for(game)), play_out(env, rng_for(game)))


@every_game
def test_a_deal_is_the_same_whatever_the_keywords(game):
    others = {"prune": False, "stock_moves": "click", "thoughtful": True, "auto_play": True}
    envs = [SolitaireEnv(game), SolitaireEnv(game, **others)]
    for seed, env in enumerate(envs):
        env.reset(seed=seed, options={"deal": LAST_DEAL})
    assert envs[0].position() == envs[1].position()
    if game in SHUFFLING_GAMES:
        assert after_first_redeal(envs[0]) == after_first_redeal(envs[1])


@every_game
def test_copies_play_on_alike_and_apart(game):
    env = SolitaireEnv(game)
    list(random_states(env, rng_for(game), 5))
    copies = [env.clone(), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    futures = [(play_out(each, rng_for(game), 20), each.reset()) for each in (*copies, env)]
    for future in futures[:-1]:
        assert_same(future, futures[-1])


def test_a_seed_fixes_every_later_deal_at_any_batch_size():
    def deals(seed):
        env = SolitaireEnv("Golf")
        return [env.reset(seed=seed)[1]["deal"], *(env.reset()[1]["deal"] for _ in range(3))]

    assert deals(7) == deals(7) and not set(deals(7)) & set(deals(8))
    for size in (3, 100):
        vector = SolitaireVectorEnv("Golf", size)
        infos = [vector.reset(seed=5)[1], *(vector.reset()[1] for _ in range(3))]
        assert [info["deal"][2] for info in infos] == deals(7)


def test_unseeded_environments_differ():
    assert len({SolitaireEnv("Golf").reset()[1]["deal"] for _ in range(3)}) == 3
    assert len(set(SolitaireVectorEnv("Golf", 3).reset()[1]["deal"])) == 3


def test_seeds_and_autoresets_never_draw_test_deals():
    env = SolitaireVectorEnv("Clock", 1000, step_limit=1)
    infos = [env.reset(seed=0)[1], *(env.step(np.zeros(1000, int))[-1] for _ in range(10))]
    deals = np.unique([info["deal"] for info in infos])
    assert len(deals) == 6000 and deals.min() >= FIRST_TRAINING_DEAL == 2**32


def test_a_set_of_deals_is_drawn_from_evenly():
    counts = Counter(SolitaireVectorEnv("Golf", 3000, deals=[4, 9, 2**40]).reset(seed=0)[1]["deal"])
    assert counts == pytest.approx({4: 1000, 9: 1000, 2**40: 1000}, abs=100)


def assert_uniform(counts):
    """A chi-square test at four deviations either way, for a table of cards by places."""
    size, expected = len(counts), counts.mean()
    statistic = ((counts - expected) ** 2 / expected).sum() * (size - 1) / size
    freedom = (size - 1) ** 2
    assert abs(statistic - freedom) < 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("start", [{"seed": 0}, {"options": {"deal": range(20_000)}}])
def test_each_card_is_as_likely_in_every_place_and_after_every_other(start):
    piles = SolitaireVectorEnv("Accordion", 20_000, deal_all=True).reset(**start)[0]
    cards = piles[:, :52, 0].astype(int) - 1
    assert_uniform(np.array([np.bincount(place, minlength=52) for place in cards.T]))
    neighbours = (cards[:, 1:] - cards[:, :-1]) % 52
    assert np.bincount(neighbours.ravel())[1:] == pytest.approx(20_000, abs=650)
    assert len(np.unique(cards, axis=0)) == 20_000


def test_a_redeal_gives_every_order_alike():
    table = Table(
        "LaBelleLucie", tableau=["KC", "KD", "KH", "KS"], foundations=up_to("QC QD QH QS")
    )
    start, orders = {"position": table.env.position()}, Counter()
    for seed in range(1200):
        table.env.reset(seed=seed, options=start)
        orders[tuple(after_first_redeal(table.env)["tableau"][:3])] += 1
    assert {tuple(len(pile.split()) for pile in order) for order in orders} == {(3, 1, 0)}
    assert len(orders) == 24
    assert sum((count - 50) ** 2 / 50 for count in orders.values()) < 49.7  # chi-square, p=0.001


@pytest.mark.parametrize("game", SHUFFLING_GAMES)
def test_a_position_draws_its_shuffles_from_the_seed(game):
    env = SolitaireEnv(game)
    env.reset(seed=0)
    start, results = {"position": env.position()}, []
    for seed in (1, 1, 2):
        assert env.reset(seed=seed, options=start)[1]["deal"] == -1
        results.append(after_first_redeal(env))
    assert results[0] == results[1] != results[2]
    assert cards_of(results[0]) == cards_of(start["position"])
    assert results[0]["redeals_left"] == 1


def test_acquaintance_deals_its_first_row_with_the_redeal():
    env = SolitaireEnv("Acquaintance")
    env.reset(seed=0)
    position = after_first_redeal(env)
    assert [len(pile.split()) for pile in (*position["tableau"], position["stock"])] == [1] * 4 + [
        44
    ]


def test_adjusted_deals_keep_their_promises():
    nestor, bakers_dozen = SolitaireEnv("Nestor"), SolitaireEnv("BakersDozen")
    for deal in range(200):
        for env in (nestor, bakers_dozen):
            env.reset(options={"deal": deal})
        assert all(len(set(pile[::3])) == 6 for pile in nestor.position()["tableau"])
        assert all("K" not in pile[::3].lstrip("K") for pile in bakers_dozen.position()["tableau"])


# As Microsoft FreeCell lays them out, a row at a time.
_MICROSOFT_DEALS = {
    1: """JD 2D 9H JC 5D 7H 7C 5H   KD KC 9S 5S AD QC KH 3H   2S KS 9D QD JS AS AH 3C
          4C 5C TS QH 4H AC 4D 7S   3S TD 4S TH 8H 2C JH 7D   6D 8S 8D QS 6C 3D 8C TC
          6S 9C 2H 6H""",
    617: """7D AD 5C 3S 5S 8C 2D AH   TD 7S QD AC 6D 8H AS KH   TH QC 3H 9D 6S 8D 3D TC
            KD 5H 9S 3C 8S 7H 4D JS   4C QS 9C 9H 7C 6H 2C 2S   4S TS 2H 5D JC 6C JH QH
            JD KS KC 4H""",
}


@pytest.mark.parametrize("game", ["FreeCell", "BakersGame"])
@pytest.mark.parametrize("number", _MICROSOFT_DEALS)
def test_microsoft_deals_match_the_original(game, number):
    env, cards = SolitaireEnv(game), _MICROSOFT_DEALS[number].split()
    env.reset(options={"microsoft_deal": number})
    assert env.position()["tableau"] == [" ".join(cards[pile::8]) for pile in range(8)]


@pytest.mark.parametrize(
    ("number", "first_pile"),
    [
        (2**31 - 1, "9S JH 7S 5S 5D 5C 7D"),
        (2**31, "QH 3H 7D 4D TS QD 6D"),
        (2**32 - 1, "JS QH TC 7S KC 3H QS"),
        (2**32, "TS 3S KC 4H 9H 3H 4D"),
        (2**33 - 1, "TC 8S 8C 6C 5H 5C 9C"),
    ],
)
def test_freecell_pro_numbers_deal_as_in_pysol_cards(number, first_pile):
    env = SolitaireEnv("FreeCell")
    env.reset(options={"microsoft_deal": number})
    assert env.position()["tableau"][0] == first_pile
