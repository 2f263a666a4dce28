"""What holds in every position of every game, under random options."""

import json
from collections import Counter

import numpy as np
import pytest
from soak import check_invariants, soak

from env_helpers.play import (
    after,
    assert_same,
    every_game,
    keyword_sets,
    random_states,
    rng_for,
)
from env_helpers.positions import cards_of
from env_helpers.probe import audit_moves
from solitaire_gym import GameState, SolitaireEnv, SolitaireVectorEnv, sample_actions
from solitaire_gym.cards import card_text
from solitaire_gym.kernels import state_of
from solitaire_gym.model.card_sets import named_pack


def derived(state):
    """The fields that moves keep up to date, in terms that do not depend on the names of twins."""
    s, faces = state_of(state.records), state.tables.rules[0]["face"]

    def listed(card_set):
        return sorted(faces[np.unpackbits(card_set.view(np.uint8), bitorder="little") == 1])

    sets = [listed(getattr(s, name)) for name in ("tops", "groups", "reach")]
    numbers = [getattr(s, name) for name in ("occupied", "wanted", "score", "founded", "removed")]
    return sets, numbers, faces[s.top].tolist(), s.accepts.tolist(), s.hidden.tolist(), s.key


@every_game
def test_a_position_reloads_with_the_same_moves_and_derived_fields(game):
    rng = rng_for(game)
    # A position does not say which hidden cards were seen, so here all of them are.
    for keywords in keyword_sets(game, prune=False, thoughtful=True):
        env = SolitaireEnv(game, **keywords)
        for step, state in enumerate(random_states(env, rng, 120)):
            if step % 5 == 0:
                position = json.loads(json.dumps(state.position()))
                reloaded = GameState(env.tables).start_position(position)
                assert reloaded.position() == position
                assert derived(reloaded) == derived(state), (keywords, position)
                assert reloaded.action_mask().sum() == state.action_mask().sum()
                if env.game.pack.copies == 1:
                    assert_same(reloaded.action_mask(), state.action_mask())


@every_game
def test_cards_are_conserved_and_every_move_but_the_pass_changes_the_position(game):
    rng = rng_for(game)
    for keywords in keyword_sets(game, 1, prune=False):
        env = SolitaireEnv(game, **keywords)
        pack = Counter(map(card_text, named_pack(env.game.pack).faces))
        set_aside = 4 * (game == "Gaps")
        for step, state in enumerate(random_states(env, rng, 80)):
            if step % 10:
                continue
            position, actions = state.position(), state.allowed_actions()
            gone = state_of(state.records).removed + set_aside
            assert cards_of(position) <= pack and cards_of(position).total() + gone == pack.total()
            for action in actions[:: 1 + len(actions) // 8]:
                if env.describe(action) == "pass":
                    assert len(actions) == 1 and state_of(state.records).steps == 0
                else:
                    assert after(state, action).position() != position


@every_game
def test_each_listed_move_has_its_own_action_and_max_moves_holds(game):
    rng = rng_for(game)
    for keywords in keyword_sets(game, 3, prune=False, observation="piles"):
        env = SolitaireVectorEnv(game, 32, **keywords)
        info = env.reset(seed=0)[-1]
        for _ in range(80):
            most, different = audit_moves(env.batch.records, env.tables.rules)
            assert most <= env.tables.max_moves and different == 0, keywords
            info = env.step(sample_actions(info["action_mask"], rng))[-1]


@every_game
def test_a_masked_action_changes_nothing(game):
    rng, env = rng_for(game), SolitaireEnv(game)
    for state in random_states(env, rng, 10):
        mask, twin = state.action_mask(), env.clone()
        action = rng.choice(np.flatnonzero(mask == 0))
        observation, reward, terminated, truncated, info = twin.step(action)
        assert (reward, terminated, truncated, info["illegal_action"]) == (0, False, False, True)
        assert_same((observation, info["action_mask"]), (state.observation(), mask))
        assert twin.position() == env.position()


@every_game
def test_every_action_has_its_own_description(game):
    env = SolitaireEnv(game)
    assert len({env.describe(action) for action in range(env.action_space.n)}) == env.action_space.n


def test_a_short_soak_of_every_game(capsys):
    soak(steps=2 * 90 * 16 * 100, seed=0, size=16, length=100)
    assert "180 option sets" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("field", "index", "value", "invariant"),
    [
        ("height", 0, 25, "no deeper"),
        ("cards", 1, 7, "filled up to its height"),
        ("hidden", 6, 5, "a secret for each"),
        ("depth", slice(None), 20, "where the state says"),
        ("secret", slice(None), 1, "make up the pack"),
    ],
)
def test_the_soak_notices_a_broken_state(field, index, value, invariant):
    env = SolitaireVectorEnv("Klondike", 2)
    env.reset(seed=0)
    env.batch.records[field][1, index] = value
    with pytest.raises(AssertionError, match=invariant):
        check_invariants(env.tables, env.batch.records, env.action_masks())
