"""The "piles" and "cards" observations say what docs/environment.md says they do."""

import numpy as np
import pytest

from env_helpers.play import OBSERVATIONS, assert_same, every_game, random_states, rng_for
from env_helpers.positions import Table, piles_of, up_to
from solitaire_gym import SolitaireEnv
from solitaire_gym.cards import card_text, parse_card
from solitaire_gym.constants import ZONES


def text_of(code, faces):
    text = card_text(int(faces[code % 128])) if code % 128 else "??"
    return f"<{text}>" if code >= 128 else text


@every_game
def test_piles_shows_the_position_as_the_player_sees_it(game):
    env = SolitaireEnv(game, thoughtful=game in ("Memo", "Findit"))
    faces = env.tables.rules[0]["face"]
    for step, state in enumerate(random_states(env, rng_for(game), 41)):
        if step % 20 == 0:
            *rows, facts = state.observation().tolist()
            piles = [" ".join(text_of(code, faces) for code in row if code) for row in rows]
            seen = [pile for zone in ZONES for pile in piles_of(env.view().position(), zone)]
            assert [pile for pile in piles if pile] == [pile for pile in seen if pile]
            assert facts[2] == state.score and not any(facts[8:])


@every_game
def test_cards_says_the_same_as_piles(game):
    envs = [SolitaireEnv(game, observation=kind) for kind in ("piles", "cards")]
    size = envs[0].game.pack.size
    plays = zip(*(random_states(env, rng_for(game), 41) for env in envs), strict=True)
    for step, states in enumerate(plays):
        if step % 20 == 0:
            piles, cards = (state.observation() for state in states)
            known = cards[:size][cards[:size, :6].any(1)]
            assert_same(piles[known[:, 11], known[:, 12]], known[:, 15] + 128 * known[:, 7])
            assert len(known) == np.count_nonzero(piles[:-1] % 128)
            heights = np.count_nonzero(piles[:-1], axis=1).tolist()
            assert cards[size:-1].ravel()[: len(heights)].tolist() == heights
            assert_same(cards[-1, :8], piles[-1, :8])


def test_the_columns_of_cards():
    table = Table(
        "Klondike",
        {"observation": "cards"},
        tableau=["KH", "<QC> KS QH"],
        foundations=up_to("JC KD JH QS"),
        stock="KC",
    )
    row = {card: table.observation[parse_card(card) - 1].tolist() for card in ("KS", "QH", "QC")}
    assert row["QH"] == [1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 0, 52, 38]
    assert row["KS"] == [1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 128, 52]
    assert row["QC"] == [0] * 15 + [12]


@pytest.mark.parametrize(
    ("game", "facts"),
    [
        ("Klondike", [255, 1, 0, 0, 0, 0, 0, 0]),
        ("Chessboard", [0, 0, 0, 0, 0, 0, 0, 0]),
        ("ThreeShufflesAndADraw", [2, 1, 0, 0, 0, 1, 0, 0]),
        ("Memo", [0, 1, 0, 0, 0, 0, 80, 0]),
    ],
)
def test_the_facts_of_a_new_deal(game, facts):
    assert SolitaireEnv(game).reset(seed=0)[0][-1, :8].tolist() == facts


@every_game
@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_observations_lie_in_their_space_and_can_hold_the_mask(game, observation):
    names = {"observation_key": "obs", "mask_key": "mask", "mask_dtype": "bool"}
    env = SolitaireEnv(game, observation=observation, mask_in_observation=True, **names)
    result, info = env.reset(seed=0)
    assert result in env.observation_space and "obs" in result
    assert_same(result["mask"], info["action_mask"].astype(bool))
