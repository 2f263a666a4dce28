"""The network that reads the piles: its graph, its two forms, and its ways to be trained."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import solitaire_agents
from solitaire_agents.piles.graph import GraphReader, packed_table
from solitaire_agents.piles.layout import ACTION_BAGS, CARD
from solitaire_agents.piles.network import PileReader
from solitaire_agents.policy.file import Policy
from solitaire_agents.training import Config, PilePolicy, resume, train
from solitaire_agents.training.network import Positions
from solitaire_agents.training.pile_network import PileNetwork
from solitaire_gym import SolitaireEnv, States, all_games, make_multi, make_tables, sample_actions
from solitaire_gym.cards import RANKS, SUITS
from solitaire_gym.sb3 import make_vec_env

SCRIPTS = Path(__file__).parents[2] / "scripts"
TINY = {"width": 8, "n_envs": 8, "evaluations": 1, "evaluation_deals": 4}


def midgame(games, size):
    envs, rng = make_multi(games, size), np.random.default_rng(0)
    _, info = envs.reset(seed=0)
    for _ in range(9):
        info = envs.step(sample_actions(info["action_mask"], rng))[4]
    return envs.get_states()


def graph_of(states, kind="piles"):
    return GraphReader(states.roster, kind).graph(packed_table(states, kind))


def test_the_graph_of_a_position():
    env = SolitaireEnv("Klondike")
    whole = [" ".join(rank + suit for rank in RANKS) for suit in "CD"]
    hearts, spades = (" ".join(rank + suit for rank in RANKS[:9]) for suit in "HS")
    tableau = ["<KH> <TS> JH", "QS", "QH JS TH", "", "", "", ""]
    env.reset(
        options={
            "position": {"tableau": tableau, "foundations": [*whole, hearts, spades], "waste": "KS"}
        }
    )
    states = States.of([env.view()])
    graph = graph_of(states)
    rows = [
        dict(zip(CARD, row, strict=True))
        for row in graph.cards[: len(graph.pools.members)].tolist()
    ]
    names = [
        next(
            rank + suit
            for rank in RANKS
            for suit in SUITS
            if row[f"rank_{rank}"] and row[f"suit_{suit}"]
        )
        for row in rows
    ]
    assert sorted(names) == sorted(["JH", "QS", "QH", "JS", "TH", "KC", "KD", "9H", "9S", "KS"])
    jack, queen = rows[names.index("JH")], rows[names.index("QH")]
    assert (jack["unseen_below"], jack["top"], jack["distance"], jack["below.unseen"]) == (
        2,
        1,
        1,
        1,
    )
    assert (jack["hosts.top"], jack["hosts.gone"], jack["guests.unseen"]) == (1, 1, 1)
    assert (queen["heads_run"], queen["above"], queen["above.linked"]) == (1, 2, 1)

    described = [env.describe(action) for action in states.masks()[0].nonzero()[0]]
    number = next(i for i, text in enumerate(described) if "TH" in text and "foundation" in text)
    starts = graph.action_bags.starts[len(ACTION_BAGS) * number :]
    bags = {
        bag: [names[card] for card in graph.action_bags.members[starts[i] : starts[i + 1]]]
        for i, bag in enumerate(ACTION_BAGS)
    }
    assert (bags["source"], bags["under_source"], bags["lower_in_source"]) == (
        ["TH"],
        ["JS"],
        ["QH"],
    )
    assert (bags["source_followers"], bags["uncovered_hosts"]) == (["JH"], ["QH"])


def test_piles_and_cards_give_one_graph_but_for_what_only_cards_show():
    states = midgame("all", len(all_games()))
    piles, cards = graph_of(states), graph_of(states, "cards")
    np.testing.assert_equal(piles[1:], cards[1:])
    differing = {
        name
        for name, column in zip(CARD, (piles.cards != cards.cards).T, strict=True)
        if column.any()
    }
    assert differing <= {
        name
        for name in CARD
        if name.split(".")[-1] in ("available", "movable", "wanted", "gone", "unseen")
    }
    assert "available" in differing


@pytest.mark.parametrize("kind", ["piles", "cards"])
def test_any_bytes_give_a_sound_graph(kind):
    states, rng = midgame("all", len(all_games())), np.random.default_rng(0)
    packed, reader = packed_table(states, kind), GraphReader(states.roster, kind)
    for most in (2, 60, 256):
        graph = reader.graph(packed | {"table": rng.integers(most, size=packed["table"].shape)})
        assert (
            0
            <= graph.action_bags.members.min(initial=0)
            <= graph.action_bags.members.max(initial=0)
            < max(len(graph.cards), 1)
        )
    for wrong in (
        {"game": packed["game"] + 1},
        {"actions": packed["actions"] + 900},
        {"table": packed["table"][:, 1:]},
    ):
        with pytest.raises(ValueError, match=r"not those of|has shape"):
            reader.graph(packed | wrong)


def test_numpy_and_torch_agree_whichever_games_share_the_batch():
    games = ["Klondike", "Spider", "Pyramid", "Memo"]
    states = midgame(games, 8)
    torch.manual_seed(0)
    network = PileNetwork(states.roster, 10, mixed_precision=False)
    packed = packed_table(states, "piles")
    logits, values = network(
        Positions({key: torch.as_tensor(part) for key, part in packed.items()})
    )
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    found = []
    for row in range(8):
        alone = States.of([states.view(row)])
        player = PileReader(weights, "piles", alone.roster.tables[0])
        found.append(player.logits_and_values(player.observe(alone)))
    for ours, theirs in zip(zip(*found, strict=True), (logits, values), strict=True):
        np.testing.assert_allclose(np.concatenate(ours), theirs.detach(), atol=1e-5)
    assert logits.std() > 0


def test_the_gradients_are_those_that_torch_derives(monkeypatch):
    states = midgame(["Klondike", "Golf"], 6)
    network = PileNetwork(states.roster, 6, mixed_precision=False)
    positions = Positions(
        {key: torch.as_tensor(part) for key, part in packed_table(states, "piles").items()}
    )

    def gradients():
        logits, values = network(positions)
        return torch.autograd.grad(
            logits.sin().sum() + values.square().sum(), list(network.parameters())
        )

    def plain_sums(vectors, bags):
        members, starts = map(torch.as_tensor, bags)
        return torch.nn.functional.embedding_bag(
            members, vectors, starts, mode="sum", include_last_offset=True
        )

    ours = gradients()
    monkeypatch.setattr(network, "sums", plain_sums)
    torch.testing.assert_close(ours, gradients())


@pytest.mark.parametrize(("algo", "kind"), [("ppo", "piles"), ("a2c", "cards"), ("dqn", "piles")])
def test_a_run_resumes_and_its_policy_plays(algo, kind, tmp_path):
    keywords = {"observation": kind, "step_limit": 9, "illegal_action": "raise"}
    quick = {"learning_starts": 32, "batch_size": 16} if algo == "dqn" else {"n_steps": 4}
    config = Config(
        ["Golf", "Yukon"], algo=algo, steps=128, keywords=keywords, hyperparameters=quick, **TINY
    )
    first = train(config, tmp_path / "run", progress=False)
    second = resume(tmp_path / "run", steps=256, progress=False)
    assert second.steps == 256
    assert (first.weights["embed.weight"] != second.weights["embed.weight"]).any()
    assert Policy.load(tmp_path / "run/policy.safetensors").observation == kind
    assert solitaire_agents.evaluate("Golf", tmp_path / "run", 4, workers=1).mean_score > 0
    with pytest.raises(ValueError, match='reads "moves"'):
        solitaire_agents.make(
            "search", SolitaireEnv("Golf"), path=tmp_path / "run/policy.safetensors"
        )


@pytest.mark.parametrize("games", ["Golf", ["Golf", "Klondike"]])
def test_maskable_ppo_trains_saves_and_exports(games, tmp_path):
    env = make_vec_env(games, 4, seed=0, step_limit=6, illegal_action="raise")
    options = {"roster": env.roster, "width": 8, "mixed_precision": False}
    model = MaskablePPO(
        PilePolicy, env, policy_kwargs=options, n_steps=8, batch_size=16, seed=0
    ).learn(64)
    model.save(tmp_path / "model")
    loaded = MaskablePPO.load(tmp_path / "model")
    observations, masks = env.reset(), env.action_masks()
    chosen, _ = loaded.predict(observations, action_masks=masks, deterministic=True)
    distribution = model.policy.get_distribution(model.policy.obs_to_tensor(observations)[0], masks)
    assert distribution.mode().tolist() == chosen.tolist()
    for row in range(4):
        agent = solitaire_agents.make("policy", env.view(row).tables, path=model.policy.to_policy())
        assert agent.act(env.view(row)) == chosen[row]


def test_maskable_ppo_is_told_what_it_lacks():
    env = make_vec_env("Golf", 4)
    with pytest.raises(ValueError, match="policy_kwargs"):
        MaskablePPO(PilePolicy, env)
    with pytest.raises(ValueError, match="and its roster"):
        MaskablePPO(PilePolicy, env, policy_kwargs={"roster": make_vec_env("Yukon").roster})
    model = MaskablePPO(PilePolicy, VecNormalize(env), policy_kwargs={"roster": env.roster})
    with pytest.raises(ValueError, match="norm_obs=False"):
        model.learn(8)


@pytest.mark.parametrize(
    ("script", "arguments", "report"),
    [
        ("ppo", "--game Golf --steps 512 --num-envs 16 --test-deals 8", "mean score"),
        ("alphazero", "--moves 64 --num-envs 8 --simulations 3 --test-deals 4", "Search gains"),
        ("recurrent", "--steps 256 --num-envs 8 --test-deals 4", "mean score"),
    ],
)
def test_the_examples_run(script, arguments, report, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [script, *arguments.split()])
    runpy.run_path(str(SCRIPTS / f"{script}.py"), run_name="__main__")
    assert report in capsys.readouterr().out


def test_the_search_example_owes_nothing_to_hidden_cards():
    import alphazero

    args, true = (
        alphazero.Args(simulations=6),
        States.dealt("Klondike", range(6), observation="cards"),
    )
    network, other = alphazero.Network(true.roster.tables[0], 8), true.copy()
    other.resample(0)
    found = [
        alphazero.search(network, each, args, np.random.default_rng(1)) for each in (true, other)
    ]
    np.testing.assert_equal(*found)


def test_a_teacher_is_learned_from(tmp_path):
    settings = TINY | {"n_envs": 64, "width": 16, "keywords": {"observation": "piles"}}
    quick = {"n_steps": 4, "batch_size": 128, "learning_rate": 0.01}
    config = Config("Yukon", steps=4096, teacher="yukon", hyperparameters=quick, **settings)
    run = train(config, tmp_path / "run", progress=False)
    states = States.dealt("Yukon", range(200))
    tables = states.roster.tables[0]
    agents = [solitaire_agents.make("policy", tables, path=path) for path in (run.policy, None)]
    agreed = [len({agent.act(states.view(row)) for agent in agents}) == 1 for row in range(200)]
    assert np.mean(agreed) > 1.5 * np.mean(1 / states.masks().sum(1))
    assert run.policy.training["teacher"] == "yukon"


def test_the_shipped_policies_play_well_and_owe_nothing_to_hidden_cards():
    for game in ("Klondike", "Yukon"):
        tables = make_tables(game)
        piles, greedy = (solitaire_agents.make(name, tables) for name in ("piles", "greedy"))
        scores = [agent.play_deals(range(60)).scores.mean() for agent in (piles, greedy)]
        assert scores[0] > scores[1]
        true = States.dealt(tables, range(20))
        other = true.copy()
        other.resample(0)
        np.testing.assert_equal(*(piles.scores(piles.observe(each)) for each in (true, other)))
