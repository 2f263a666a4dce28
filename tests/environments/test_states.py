"""Batches of states: copies, steps, hidden cards, and their way in and out of an environment."""

import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from solitaire_gym import (
    GameState,
    SolitaireEnv,
    SolitaireVectorEnv,
    States,
    all_games,
    make_multi,
    sample_actions,
)
from solitaire_gym.constants import DOWN, FIRST_TRAINING_DEAL


def played(envs, steps, seed=0):
    rng = np.random.default_rng(seed)
    _, info = envs.reset(seed=seed)
    for _ in range(steps):
        info = envs.step(sample_actions(info["action_mask"], rng))[4]
    return envs


def trace(envs, steps):
    """All that the next steps give, under a fixed choice of actions."""
    rng = np.random.default_rng(1)
    return pickle.dumps([envs.step(sample_actions(envs.action_masks(), rng)) for _ in range(steps)])


def shown(states):
    kinds = [states.observe(kind=kind) for kind in ("piles", "cards")]
    return [
        *kinds,
        states.packed_moves(),
        states.masks(),
        states.keys(),
        states.ends,
        states.scores,
    ]


@pytest.mark.parametrize("observation", ["piles", "cards", "moves"])
def test_states_step_as_the_environment_does(observation):
    envs = played(
        SolitaireVectorEnv("FortyThieves", 6, observation=observation, mask_in_observation=True), 20
    )
    states, rng = envs.get_states(), np.random.default_rng(0)
    for _ in range(20):
        actions = sample_actions(states.masks(), rng)
        observations, rewards, _, _, info = envs.step(actions)
        np.testing.assert_equal(states.step(actions), (rewards, info["end"]))
        np.testing.assert_equal(states.observe(), observations)
        np.testing.assert_equal(states.scores, info["score"])


def test_a_finished_game_waits():
    states, rng = States.dealt("Golf", range(8)), np.random.default_rng(0)
    while not states.ends.all():
        states.step(sample_actions(states.masks(), rng))
    before = pickle.dumps(states)
    rewards, ends = states.step(np.zeros(8, int))
    assert not rewards.any() and ends.all() and pickle.dumps(states) == before


def test_indexing_copies_and_storing_copies():
    states = States.dealt("FreeCell", range(4))
    keys, children = states.keys(), states[[3, 3, -4]]
    assert children.keys().tolist() == keys[[3, 3, 0]].tolist()
    children.step(children.masks().argmax(1))
    assert states.keys().tolist() == keys.tolist()
    states[1:3] = children[[0, 2]]
    moved = children.keys()
    children.step(children.masks().argmax(1))
    assert states.keys().tolist() == [keys[0], moved[0], moved[2], keys[3]]
    states[::-1] = states
    assert states.keys().tolist() == [keys[3], moved[2], moved[0], keys[0]]
    assert [len(states[rows]) for rows in (2, [], np.array([True, False, True, False]))] == [
        1,
        0,
        2,
    ]
    assert [part.shape[0] for part in shown(states[[]])[:2]] == [0, 0]


def test_a_copy_keeps_the_history_that_pruning_reads():
    envs = played(SolitaireVectorEnv("TowersOfHanoi", 4), 40)
    copy = envs.get_states()[[0, 1, 2, 3]]
    for _ in range(40):
        actions = copy.masks().argmax(1)
        copy.step(actions)
        np.testing.assert_equal(envs.step(actions)[4]["action_mask"], copy.masks())


def test_hidden_cards_change_nothing_that_is_shown_nor_a_resampled_state():
    true = played(make_multi("all", 2 * len(all_games())), 12).get_states()
    other = true.copy()
    other.resample(1)
    np.testing.assert_equal(shown(true), shown(other))
    secrets = [each.observe(privileged=True, kind="piles") for each in (true, other)]
    assert (secrets[0] != secrets[1]).any((1, 2)).mean() > 0.5
    for each in (true, other):
        each.resample(np.random.default_rng(2))
    assert pickle.dumps(true) == pickle.dumps(other)


def test_copies_of_one_state_are_resampled_apart():
    states = States.dealt("Klondike", [7] * 20)
    states.resample(0)
    assert len({each.tobytes() for each in states.observe(privileged=True)}) == 20


def test_privileged_observations_show_every_card_and_keep_known_names():
    states = played(make_multi("all", len(all_games())), 12).get_states()
    before, plain = pickle.dumps(states), states.observe(kind="piles")[:, :-1]
    full = states.observe(privileged=True, kind="piles")[:, :-1]
    assert (plain == DOWN).any() and not (full == DOWN).any()
    np.testing.assert_equal(full[plain != DOWN], plain[plain != DOWN])
    assert pickle.dumps(states) == before

    one = States.dealt("DoubleKlondike", [3], observation="moves")
    np.testing.assert_equal(one.observe(privileged=True)["actions"], one.observe()["actions"])
    thoughtful = SolitaireEnv("DoubleKlondike", thoughtful=True)
    truth = thoughtful.reset(options={"deal": 3})[0]
    faces = thoughtful.tables.face_of
    np.testing.assert_equal(faces(one.observe(privileged=True, kind="piles")[0]), faces(truth))


def test_states_come_from_views():
    env = SolitaireEnv("Yukon")
    observation, _ = env.reset(seed=0)
    states = States.of([env.view(), env.state])
    np.testing.assert_equal(states.observe(), [observation, observation])
    assert states.view(1) == env.view()
    assert isinstance(states.state(1), GameState) and states.state(1).position() == env.position()


def test_restored_states_go_on_the_same_through_later_deals():
    envs = played(SolitaireVectorEnv("Golf", 5), 10)
    states = pickle.loads(pickle.dumps(envs.get_states()))
    first = trace(envs, 120)
    observations, info = envs.set_states(states)
    np.testing.assert_equal((observations, info["action_mask"]), (states.observe(), states.masks()))
    assert trace(envs, 120) == first
    fresh = SolitaireVectorEnv("Golf", 5)
    fresh.set_states(states)
    assert trace(fresh, 120) == first


@pytest.mark.parametrize("resampled", [False, True])
def test_copies_of_one_state_do_not_share_their_later_deals(resampled):
    envs = played(SolitaireVectorEnv("Golf", 5), 3)
    states = envs.get_states()[[2] * 5]
    if resampled:
        states.resample(0)
    envs.set_states(states)
    assert len(set(envs.reset()[1]["deal"].tolist())) == 5


def test_some_rows_can_be_set():
    envs = played(SolitaireVectorEnv("Klondike", 4), 5)
    keys, new = envs.get_states().keys(), States.dealt("Klondike", [1, 2])
    _, info = envs.set_states(new, rows=[3, 0])
    assert envs.get_states().keys().tolist() == [new.keys()[1], keys[1], keys[2], new.keys()[0]]
    assert info["_score"].tolist() == [True, False, False, True]
    with pytest.raises(ResetNeeded):
        SolitaireVectorEnv("Klondike", 4).set_states(new, rows=[3, 0])


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda e, s: s[4], "Row 4 is out of range"),
        (lambda e, s: s[[0, -5]], "Row -5 is out of range"),
        (lambda e, s: s[np.array([2**64 - 1], np.uint64)], "out of range"),
        (lambda e, s: s[[[0, 1]]], "one axis"),
        (lambda e, s: s[[0.5]], "whole numbers"),
        (lambda e, s: s[[True, False]], "4 booleans"),
        (lambda e, s: s.__setitem__([0, 9], s[:2]), "Row 9 is out of range"),
        (lambda e, s: s.__setitem__([0, 1, 2], s[:2]), "2 states in 3 rows"),
        (lambda e, s: s.__setitem__(0, States.dealt("Golf", [0])), "another game: Golf"),
        (lambda e, s: s.__setitem__(0, States.dealt("Klondike", [0], draw=1)), "other rules"),
        (lambda e, s: s.__setitem__(0, s.observe()), "Only States"),
        (lambda e, s: s.step([0, 0]), "4 whole numbers"),
        (lambda e, s: s.step([*s.masks().argmax(1)[:3], 9999]), "9999 is out of range"),
        (lambda e, s: s.step([*s.masks().argmax(1)[:3], s.masks()[3].argmin()]), "masked"),
        (lambda e, s: s.resample(None), "Generator"),
        (lambda e, s: s.observe(kind="pixels"), "kind must be"),
        (lambda e, s: e.set_states(s[:2]), "2 states in 4 rows"),
        (lambda e, s: e.set_states(s[:2], rows=[0, 4]), "Row 4 is out of range"),
        (lambda e, s: e.set_states(States.dealt("Yukon", range(4))), "another game: Yukon"),
        (lambda e, s: e.set_deals([]), "deals must list"),
        (lambda e, s: e.set_deals([1, 2], [1]), "each of the 2 deals"),
        (lambda e, s: e.set_deals([1, 2], [1, -1]), "0 or more"),
        (lambda e, s: e.set_deals([1, 2], [0, 0]), "not all 0"),
        (lambda e, s: e.set_deals([1, 2], [1, np.nan]), "finite"),
        (lambda e, s: States(e.tables, None), "Get States from"),
    ],
)
def test_misuse_names_its_cause_and_changes_nothing(misuse, cause):
    envs, twin = (
        played(SolitaireVectorEnv("Klondike", 4, illegal_action="raise"), 3) for _ in "ab"
    )
    states = envs.get_states()
    with pytest.raises(ValueError, match=cause):
        misuse(envs, states)
    assert pickle.dumps(states) == pickle.dumps(twin.get_states())
    assert trace(envs, 60) == trace(twin, 60)


def test_a_pool_of_deals_is_drawn_by_its_weights():
    envs = played(SolitaireVectorEnv("Golf", 2000), 0)
    before = envs.get_states().keys()
    envs.set_deals([5, 6, 7, 8, 9], weights=[0, 3e300, 0, 1e300, 0])
    np.testing.assert_equal(envs.get_states().keys(), before)
    deals = envs.reset()[1]["deal"]
    assert set(deals.tolist()) == {6, 8} and np.mean(deals == 6) == pytest.approx(0.75, abs=0.04)
    envs.set_deals(None)
    assert envs.reset()[1]["deal"].min() >= FIRST_TRAINING_DEAL
    env = SolitaireEnv("Golf")
    env.set_deals([3, 4], [0, 1])
    assert env.reset()[1]["deal"] == 4
