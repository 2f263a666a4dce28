"""Nothing that a player is given depends on a card that the player has not seen."""

import pickle
from collections import Counter

import numpy as np
import pytest

from env_helpers.play import (
    OBSERVATIONS,
    after,
    assert_same,
    every_game,
    keyword_sets,
    random_action,
    random_states,
    rng_for,
)
from env_helpers.positions import Table, cards_of, piles_of, up_to
from solitaire_gym import SolitaireEnv, View
from solitaire_gym.constants import ZONES

UNSEEN = "<??>"


def shown(env, result):
    view = env.view()
    words = [env.describe(action) for action in view.allowed_actions()[:3]]
    return result, env.action_masks(), env.render(), words, pickle.dumps(view), repr(view)


def unseen_counts(env):
    position = env.view().position()
    return Counter(
        {
            (zone, number): pile.count(UNSEEN)
            for zone in ZONES
            for number, pile in enumerate(piles_of(position, zone))
        }
    )


def with_unseen_cards_moved(position, counts, packs_apart):
    """Pass round the lowest `counts[pile]` face-down cards of the piles."""
    piles = {key: piles_of(position, key[0])[key[1]].split() for key in counts}
    packs = {}
    for (zone, number), cards in piles.items():
        down = [depth for depth, card in enumerate(cards) if "<" in card or zone == "stock"]
        slots = [(cards, depth) for depth in down[: counts[zone, number]]]
        packs.setdefault(packs_apart and zone, []).extend(slots)
    for slots in packs.values():
        faces = [cards[depth].strip("<>") for cards, depth in slots]
        for (cards, depth), face in zip(slots, faces[1:] + faces[:1], strict=True):
            cards[depth] = f"<{face}>"
    moved = pickle.loads(pickle.dumps(position))
    for (zone, number), cards in piles.items():
        if zone == "stock":
            moved[zone] = " ".join(cards)
        else:
            moved[zone][number] = " ".join(cards)
    return moved


@every_game
@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_cards_that_stay_unseen_change_nothing(game, observation):
    """Play a while; then move the cards that never showed, and play the same moves again."""
    rng = rng_for(game + observation)
    for keywords in keyword_sets(game, 1, observation=observation, thoughtful=False):
        env = SolitaireEnv(game, render_mode="ansi", **keywords)
        env.reset(seed=int(rng.integers(1000)))
        start = env.position()
        outputs = [shown(env, env.reset(seed=0, options={"position": start}))]
        actions, never_seen = [], unseen_counts(env)
        while len(actions) < 8 and not env.state.end:
            actions.append(random_action(env.action_masks(), rng))
            outputs.append(shown(env, env.step(actions[-1])))
            never_seen &= unseen_counts(env)
        if not never_seen:
            continue
        first = env.state.copy()
        moved = with_unseen_cards_moved(start, never_seen, env.game.pack.apart)
        assert_same(shown(env, env.reset(seed=0, options={"position": moved})), outputs[0])
        for action, expected in zip(actions, outputs[1:], strict=True):
            assert_same(shown(env, env.step(action)), expected)
        assert env.position() != first.position() or never_seen.total() <= 2
        if observation == "piles":
            assert_same(env.state.picture(), first.picture())


@every_game
def test_a_view_holds_neither_the_deal_nor_the_random_state(game):
    env = SolitaireEnv(game)
    env.reset(seed=0, options={"deal": 123456789012345})
    assert (123456789012345).to_bytes(8, "little") not in pickle.dumps(env.view())
    start, outputs = {"position": env.position()}, []
    for seed in (1, 2):
        outputs.append((env.reset(seed=seed, options=start), pickle.dumps(env.view())))
    assert_same(*outputs)


@every_game
def test_a_sample_agrees_with_the_view_and_leaves_the_game_alone(game):
    rng = rng_for(game)
    for keywords in keyword_sets(game, 1):
        env = SolitaireEnv(game, **keywords)
        for step, state in enumerate(random_states(env, rng, 40)):
            if step % 8:
                continue
            before, view = pickle.dumps(state), env.view()
            samples = [view.sample(seed) for seed in range(4)]
            assert_same(view.observation(), state.observation())
            assert all(View(sample) == view for sample in samples)
            assert cards_of(samples[0].position()) == cards_of(state.position())
            if unseen_counts(env).total() >= 8:
                assert len({str(sample.position()) for sample in samples}) > 1
            assert pickle.dumps(state) == before


def test_samples_are_uniform():
    env = SolitaireEnv("Yukon")
    env.reset(seed=0)
    view, rng = env.view(), np.random.default_rng(0)
    counts = Counter(view.sample(rng).position()["tableau"][1][:4] for _ in range(2100))
    assert len(counts) == 21
    assert sum((count - 100) ** 2 / 100 for count in counts.values()) < 45.3  # chi-square, p=0.001


def test_samples_have_their_own_future_shuffles():
    env = SolitaireEnv("LaBelleLucie")
    env.reset(seed=0)
    redeal = next(a for a in env.state.allowed_actions() if env.describe(a) == "redeal")
    states = [env.state, env.view().sample(0), env.view().sample(1)]
    assert len({str(after(state, redeal).position()) for state in states}) == 3


def test_a_view_remembers_the_cards_that_an_observation_forgets():
    table = Table("Memo", tableau=["<2C>", "<3C>", "<2D>", "<3D>"])
    table.play("turn t1", "turn t2", "turn t3")
    assert table.observation[:4, 0].tolist() == [128, 128, 15, 128]
    assert table.env.view().position()["tableau"][:4] == ["<2C>", "<3C>", "2D", UNSEEN]


def test_a_view_remembers_a_stock_that_was_turned_over():
    table = Table("Klondike", stock="KS KH", waste="KD", foundations=up_to("KC QD QH QS"))
    assert table.env.view().position()["stock"] == f"{UNSEEN} {UNSEEN}"
    assert table.play("deal", "redeal").env.view().position()["stock"] == "<KS> <KH> <KD>"


@every_game
def test_a_thoughtful_player_sees_every_card_and_has_the_same_moves(game):
    plain, thoughtful = (SolitaireEnv(game, prune=False, thoughtful=flag) for flag in (False, True))
    plain.reset(seed=0)
    thoughtful.reset(seed=0)
    assert not unseen_counts(thoughtful).total()
    assert thoughtful.position() == plain.position()
    successors = [
        {str(after(env.state, action).position()) for action in env.state.allowed_actions()}
        for env in (plain, thoughtful)
    ]
    assert successors[0] == successors[1]
