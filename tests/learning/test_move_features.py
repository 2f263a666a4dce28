import gymnasium as gym
import numpy as np
import pytest

import solitaire_gym
from solitaire_gym import SolitaireEnv, sample_actions
from solitaire_gym.features.layout import MOVE_FEATURES, NO_CHANGE, SUMMARY_FEATURES
from solitaire_gym.features.observing import observe_moves, observe_packed

GAMES = [game.name for game in solitaire_gym.all_games()]


def random_play(game, steps=40, games=4, **keywords):
    env = gym.make_vec(solitaire_gym.env_id(game), games, observation="moves", **keywords)
    rng = np.random.default_rng(0)
    observations, info = env.reset(seed=0)
    for _ in range(steps):
        yield env, observations, info
        observations, _, _, _, info = env.step(sample_actions(info["action_mask"], rng))


def named(row):
    return {
        name: value - NO_CHANGE * name.startswith("change.")
        for name, value in zip(MOVE_FEATURES, row.tolist(), strict=True)
    }


def summary_of(observation):
    return dict(zip(SUMMARY_FEATURES, observation["summary"].tolist(), strict=True))


def rows_of(env, observation):
    """By the move's description."""
    rows = {}
    for action, row in zip(observation["actions"], observation["moves"], strict=True):
        if action >= 0:
            rows[env.describe(action)] = named(row)
    return rows


def the_row(rows, *words):
    (row,) = (row for text, row in rows.items() if all(word in text for word in words))
    return row


@pytest.mark.parametrize("game", GAMES)
def test_rows_follow_the_mask_and_owe_nothing_to_hidden_cards(game):
    for step, (env, observations, info) in enumerate(random_play(game)):
        assert observations in env.observation_space
        allowed = observations["actions"] >= 0
        assert (
            observations["actions"][allowed].tolist() == info["action_mask"].nonzero()[1].tolist()
        )
        assert not observations["moves"][~allowed].any()
        packed = observe_packed(env.roster, env.batch.records)
        assert np.array_equal(packed["moves"], observations["moves"][allowed])
        assert np.array_equal(packed["counts"], allowed.sum(1))
        shuffled = observe_moves(env.roster, env.batch.state(0).resampled(step).records)
        assert all(np.array_equal(shuffled[key][0], observations[key][0]) for key in shuffled)


@pytest.mark.parametrize("game", ["Klondike", "Pyramid", "Gaps", "Cruel", "Memo"])
@pytest.mark.parametrize(
    "keywords", [{"thoughtful": True}, {"stock_moves": "click", "prune": False}], ids=str
)
def test_observing_leaves_the_games_alone(game, keywords):
    for env, observations, _ in random_play(game, **keywords):
        before = env.batch.records.tobytes()
        again = observe_moves(env.roster, env.batch.records)
        assert env.batch.records.tobytes() == before
        assert all(np.array_equal(again[key], observations[key]) for key in again)


@pytest.mark.parametrize(
    "game", ["FreeCell", "BlackHole", "FourteenOut", "FifteenPuzzle", "Bisley", "Cruel"]
)
def test_in_an_open_game_each_change_is_what_the_move_then_does(game):
    # These depend on the history, or on waits, which a row takes from before its move.
    inexact = {"new_moves", "over_sooner", "burial", "cell_wait"}
    checked = 0
    for env, observations, _ in random_play(game, steps=15, games=1, prune=False):
        before = summary_of({"summary": observations["summary"][0]})
        for action, row in zip(observations["actions"][0], observations["moves"][0], strict=True):
            if action < 0:
                break
            state = env.batch.state(0).copy()
            state.step(action)
            after = summary_of(state.observation())
            for name, change in named(row).items():
                measure = name.removeprefix("change.")
                if (
                    measure != name
                    and measure not in inexact
                    and max(before[measure], after[measure]) < 127
                ):
                    assert change == after[measure] - before[measure], (name, state.position())
                    checked += 1
    assert checked > 100


def test_turns_up_marks_the_moves_that_show_a_card():
    kinds = set()
    for env, observations, _ in random_play("Klondike", games=1):
        unseen = summary_of({"summary": observations["summary"][0]})["unseen"]
        for action, row in zip(observations["actions"][0], observations["moves"][0], strict=True):
            if action >= 0:
                state = env.batch.state(0).copy()
                state.step(action)
                shown = unseen - summary_of(state.observation())["unseen"]
                assert named(row)["turns_up"] == shown
                kinds.add(shown)
    assert kinds == {0, 1}


def test_a_deal_of_unseen_cards_is_blind():
    env = SolitaireEnv("Spider", observation="moves")
    row = the_row(rows_of(env, env.reset(seed=0)[0]), "eal")
    assert {name for name, value in row.items() if value} == {"deals", "blind", "irreversible"}


def test_the_outlook_sees_what_playing_one_stock_card_brings_within_reach():
    # A pass shows 7H, then JD. Playing 7H uncovers 9S, which goes on a red ten and takes 8D off its
    # face-down cards. Playing JD does not.
    position = {
        "tableau": [
            "KC",
            "<6C> 8S",
            "<6D> <6H> TH",
            "<6S> <7C> <7D> QC",
            "<7S> <8C> <8H> <9C> TD",
            "<9D> <9H> <TC> <TS> KS",
            "<JC> <JH> <JS> <QD> <QH> 8D",
        ],
        "foundations": [" ".join(rank + suit for rank in "A2345") for suit in "CDHS"],
        "stock": "JD KH KD 7H 9S QS",
        "waste": "",
    }
    env = SolitaireEnv("Klondike", observation="moves")
    observation, _ = env.reset(options={"position": position})
    summary, rows = summary_of(observation), rows_of(env, observation)
    assert (summary["needed_in_reach"], summary["needed_out_of_reach"]) == (0, 3)
    assert (summary["turn_ups_in_two"], summary["turn_ups_in_three"]) == (0, 1)
    opening, other = the_row(rows, "7"), the_row(rows, "J")
    assert (opening["change.turn_ups_in_two"], other["change.turn_ups_in_two"]) == (1, 0)
    # The red kings host QC. The next pass then shows KD as well as 9S; after JD, only KH shows.
    assert (opening["change.needed_in_reach"], other["change.needed_in_reach"]) == (2, 1)
    assert opening["uncovered.guests_on_face_down"] == opening["uncovered.host_on_top"] == 1


def test_the_observation_goes_with_the_mask_in_a_dict():
    env = SolitaireEnv("Golf", observation="moves", mask_in_observation=True)
    observation, info = env.reset(seed=0)
    assert observation in env.observation_space
    actions = observation["observation"]["actions"]
    assert actions[actions >= 0].tolist() == info["action_mask"].nonzero()[0].tolist()
