"""`make_multi`, and the rules as data."""

import pickle

import numpy as np
import pytest
from stable_baselines3 import PPO

from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, all_games, make_multi, sample_actions
from solitaire_gym.cards import parse_card
from solitaire_gym.constants import ARRIVALS, BUTTONS, PAIR, RELATIONS, TRANSFER, TURN
from solitaire_gym.sb3 import make_vec_env

GAMES = ["Klondike", ("Spider", {"suits": 1}), "Gaps"]


def padded(roster, game, own, kind):
    """A game's own observation, laid out as the docs say."""
    rows, size = np.array(roster.pile_rows(game)), roster.tables[game].game.pack.size
    out = np.zeros(roster.shapes[kind], np.uint8)
    out[-1, :8] = own[-1, :8]
    if kind == "piles":
        out[rows, : own.shape[1]] = own[:-1]
    else:
        out[:size] = own[:size]
        out[:size, 11] = rows[own[:size, 11]] * own[:size, :6].any(1)
        out[roster.cards :].ravel()[rows] = own[size:].ravel()[: len(rows)]
    return out


@pytest.mark.parametrize("kind", ["piles", "cards", "moves"])
def test_a_row_is_that_games_own_environment(kind):
    games, rng = all_games(), np.random.default_rng(0)
    envs = make_multi(games, len(games), observation=kind, step_limit=12, num_threads=2)
    singles = [SolitaireEnv(game, observation=kind, step_limit=12) for game in games]
    observations, info = envs.reset(seed=5)
    results = [(*env.reset(seed=5 + row), 0.0) for row, env in enumerate(singles)]
    rewards = np.zeros(len(games))
    for _ in range(16):
        assert observations["game"].tolist() == list(range(len(games)))
        for row, (own, own_info, reward) in enumerate(results):
            mask = own_info["action_mask"]
            assert info["action_mask"][row].tobytes() == mask.tobytes().ljust(
                envs.roster.actions, b"\0"
            )
            assert rewards[row] == reward
            assert all(info[key][row] == own_info[key] for key in own_info.keys() - {"action_mask"})
            table = observations["observation"]
            if kind == "moves":
                assert all((table[key][row, : len(own[key])] == own[key]).all() for key in own)
            else:
                assert (table[row] == padded(envs.roster, row, own, kind)).all()
        actions = sample_actions(info["action_mask"], rng)
        for row, env in enumerate(singles):
            if info["end"][row]:
                results[row] = (*env.reset(), 0.0)
            else:
                own, reward, _, _, own_info = env.step(actions[row])
                results[row] = own, own_info, reward
        observations, rewards, _, _, info = envs.step(actions)
    assert envs.observation_space.contains(observations)


def test_games_share_the_environments_and_have_their_own_options():
    envs = pickle.loads(pickle.dumps(make_multi(GAMES, 8, mask_in_observation=True, prune=False)))
    observations, _ = envs.reset(seed=0, options={"deal": 3})
    assert observations["game"].tolist() == [0, 0, 0, 1, 1, 1, 2, 2]
    assert set(observations) == {"game", "observation", "action_mask"}
    assert len(envs.game[1].pack.suits) == 1 and not envs.tables[2].settings.prune
    assert envs.get_attr("game")[7].name == envs.view(7).game.name == "Gaps"
    assert envs.roster.zones["foundations"].start == 52


def test_an_action_in_the_padding_is_illegal():
    envs = make_multi(["Golf", "Spider"], 2)
    _, info = envs.reset(seed=0)
    actions = [envs.roster.actions - 1, info["action_mask"][1].argmax()]
    assert envs.step(actions)[4]["illegal_action"].tolist() == [True, False]


def test_a_row_keeps_its_game():
    envs = make_multi(GAMES, 3)
    envs.reset(seed=0)
    states = envs.get_states()
    with pytest.raises(ValueError, match=r"another game: Gaps.*environment 0 plays Klondike"):
        envs.set_states(states[::-1])
    assert states[::-1].games.tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("games", "size", "cause"),
    [
        ([], 4, "number of games"),
        (GAMES, 2, "from 3 to"),
        (["Golf", 7], 2, "7 is not a game"),
        (["Golf", ("Golf", {"observation": "cards"})], 2, "must share observation"),
        (["Golf", ("Yukon", {"suits": 1})], 2, "suits"),
    ],
)
def test_a_bad_list_is_refused(games, size, cause):
    with pytest.raises(ValueError, match=cause):
        make_multi(games, size)


@pytest.mark.parametrize("kind", ["piles", "moves"])
def test_sb3_takes_the_same_list(kind):
    adapter = make_vec_env(["Golf", "Pyramid"], 4, seed=0, observation=kind, step_limit=5)
    native = make_multi(
        ["Golf", "Pyramid"], 4, observation=kind, step_limit=5, autoreset_mode="SAME_STEP"
    )
    ours, (theirs, _) = adapter.reset(), native.reset(seed=0)
    for _ in range(12):
        table = theirs.pop("observation")
        np.testing.assert_equal(
            ours, theirs | (table if kind == "moves" else {"observation": table})
        )
        actions = adapter.action_masks().argmax(1)
        ours, theirs = adapter.step(actions)[0], native.step(actions)[0]
    assert (
        PPO("MultiInputPolicy", adapter, n_steps=8, batch_size=32, n_epochs=1)
        .learn(32)
        .num_timesteps
    )


def test_the_action_table_names_what_each_action_moves():
    games, rng = all_games(), np.random.default_rng(0)
    envs = make_multi(games, len(games), observation="cards")
    _, info = envs.reset(seed=0)
    kinds = set()
    for _ in range(25):
        actions = sample_actions(info["action_mask"], rng)
        for row in np.flatnonzero(info["end"] == 0):
            tables, view = envs.tables[row], envs.view(row)
            move, rows = view.move(actions[row]), envs.roster.pile_rows(row)
            kind, source, source_pile, target, target_pile = envs.action_table[row, actions[row]]
            faces = tables.face_of(tables.card_codes)
            kinds.add(kind)
            assert kind == move.kind
            if BUTTONS >> kind & 1:
                assert source == source_pile == target == target_pile == -1
                continue
            assert (source < 0) != (source_pile < 0)
            assert faces[source] == move.card if source >= 0 else source_pile == rows[move.source]
            if target_pile >= 0:
                assert target_pile in [rows[pile] for pile in tables.alike(move.target)]
            elif target >= 0 and kind in (TRANSFER, PAIR):
                assert faces[target] == move.other
                assert tables.relations[0 if ARRIVALS >> kind & 1 else 2, :, target].any()
        info = envs.step(actions)[4]
    assert kinds >= {TRANSFER, PAIR, TURN}


@pytest.mark.parametrize(
    ("game", "relation", "card", "others"),
    [
        ("Klondike", "builds on", "7H", "8C 8S"),
        ("Klondike", "builds on", "KH", ""),
        ("Klondike", "follows", "7H", "6H"),
        ("Klondike", "pairs with", "7H", ""),
        ("Canfield", "builds on", "KH", "AC AS"),
        ("Golf", "follows", "2C", "AC 3C AD 3D AH 3H AS 3S"),
        ("Golf", "builds on", "2C", ""),
        ("Pyramid", "pairs with", "5D", "8C 8D 8H 8S"),
        ("Gaps", "builds on", "5D", "4D"),
        ("AcesUp", "pairs with", "QD", "AD KD"),
    ],
)
def test_relations(game, relation, card, others):
    found = SolitaireEnv(game).relations[RELATIONS.index(relation), parse_card(card) - 1]
    assert (np.flatnonzero(found) + 1).tolist() == [parse_card(each) for each in others.split()]


def test_the_tables_cannot_be_written():
    for env in (SolitaireEnv("Golf"), SolitaireVectorEnv("Golf", 2), make_multi(GAMES, 3)):
        for array in (env.action_table, env.relations):
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.flags.writeable = True
