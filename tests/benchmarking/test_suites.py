"""Named suites, the runs of an agent, and the figures that sum them up."""

import hashlib
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from measure_anchors import anchors_of
from scipy import stats

from env_helpers.benchmarks import first, games_played
from solitaire_agents import Evaluation, Results, Suite, benchmark, evaluate, load_results, suite
from solitaire_agents.benchmarking.outcomes import Outcome
from solitaire_agents.benchmarking.suites import named_suite, published
from solitaire_agents.cli import main
from solitaire_agents.policy.shipped import WEIGHTS
from solitaire_gym import FIRST_TRAINING_DEAL, all_games, env_id, find_game, registry

GOLF = suite("golf-family")


def test_the_suites_are_frozen():
    """A suite that changes needs a new version."""
    plans = [
        (each.id, [*map(env_id, each.games)], each.training_games, each.steps, each.keywords)
        for each in published()
    ]
    assert hashlib.sha256(repr(plans).encode()).hexdigest()[:12] == "b57222df5cfe"
    assert all(each.deals == range(1000) for each in published())


def test_the_suites_are_what_they_claim():
    core, transfer, *families = published()
    assert len(core.games) == 12 and len({find_game(game).family for game in core.games}) >= 8
    assert not set(transfer.games) & set(transfer.training_games)
    assert (core.steps, transfer.steps) == (12_000_000, 8_000_000)
    assert core.deals[-1] < FIRST_TRAINING_DEAL
    in_families = [game for each in families for game in each.games]
    assert len(in_families) == 90 and not any(find_game(game).extra for game in in_families)
    assert set(in_families) <= {game.name for game in all_games()}


def test_a_games_name_means_the_game(monkeypatch):
    assert suite(" Forty Thieves family") == suite("forty_thieves-family-v0")
    assert named_suite("golf") is None and named_suite("CORE") == suite("core")
    with pytest.raises(ValueError, match="Did you mean 'golf-family'"):
        suite("golf")
    monkeypatch.setitem(registry._by_spelling, "core", find_game("Golf"))
    assert [record.game for record in benchmark("core", "random", 1)] == ["Golf"]


def test_random_play_scores_zero_on_the_whole_of_a_game():
    results = benchmark(replace(GOLF, games=("Golf",)), "random", workers=1)
    assert results.normalized() == pytest.approx(np.zeros((1, 1)), abs=1e-4)
    assert "partial" not in results.table() and not results.to_json()["suite"]["partial"]


def test_runs_are_rows_and_a_short_run_is_partial(tmp_path):
    out = tmp_path / "results.jsonl"
    agents = {"mine": ["random"] * 3, "first": first}
    results = benchmark("golf-family", agents, 5, seed=4, workers=1, out=out, observation="cards")
    assert results.normalized().shape == (4, 3)
    zero, one = GOLF.anchors["BlackHole"]
    raw = evaluate("BlackHole", "random", 5, seed=6).mean_score
    assert results.normalized("mine")[2, 2] == pytest.approx((raw - zero) / (one - zero))
    assert [(each.agent, each.runs) for each in results.aggregates] == [("mine", 3), ("first", 1)]
    assert "partial: 5 of its 1,000 deals" in results.table()
    assert load_results(out).to_json() == results.to_json()
    benchmark(["Golf", ("BlackHole", {"prune": False})], "random", 5, out=out)
    assert load_results(out).suite is None
    kept = load_results(out, suite="golf-family")
    assert kept.aggregates == results.aggregates and "left out, of: random" in kept.table()


def test_the_command_takes_runs_with_a_policy_for_each_game(tmp_path, capsys):
    for game in GOLF.games:
        for run, name in enumerate(("generalist", "golf" if game == "Golf" else "generalist")):
            (tmp_path / game / str(run)).mkdir(parents=True)
            shutil.copy(
                WEIGHTS / f"{name}.safetensors", tmp_path / f"{game}/{run}/policy.safetensors"
            )
    runs = [f"$mine$={tmp_path}/{{game}}/{run}" for run in range(2)]
    command = ["benchmark", "golf-family", "--deals", "3", "--json", "--workers", "1"]
    assert main([*command, "--agents", *runs, "--chart", str(tmp_path / "chart.svg")]) == 0
    printed = json.loads(capsys.readouterr().out)
    (row,) = printed["aggregates"]
    assert {"iqm", "iqm_interval", "mean", "mean_interval"} <= row.keys()
    assert (row["agent"], row["runs"], printed["suite"]["partial"]) == ("$mine$", 2, True)
    assert row["normalized"][1] == benchmark(GOLF, "policy", 3, seed=1).normalized()[0].tolist()
    assert "$mine$" in (tmp_path / "chart.svg").read_text()
    assert main([*command, "--agents", "a=random", "a=greedy"]) == 1


def test_an_agent_may_be_a_dict_by_game():
    mixed = benchmark(["Golf", "Fan"], {"a": {"golf": "random", "Fan": first}}, 2, workers=1)
    golf = benchmark("Golf", {"a": "random"}, 2)
    fan = benchmark("Fan", {"a": first}, 2, workers=1)
    assert games_played(mixed) == games_played(golf) | games_played(fan)


def record_of(game, agent, scores):
    outcomes = {deal: Outcome(deal, "lost", score, 0.0, ()) for deal, score in enumerate(scores)}
    return Evaluation(game, {}, agent, 0, "", outcomes)


def results_of(scores):
    """From an array of runs by games by deals."""
    games = suite("core").games[: scores.shape[1]]
    anchors = dict.fromkeys(games, (0, 1))
    records = [
        record_of(game, f"a#{run}", scores[run, column])
        for run in range(len(scores))
        for column, game in enumerate(games)
    ]
    return Results(records, Suite("mine", games, games, 1, anchors))


def test_the_interval_over_runs_is_scipys_stratified_bootstrap():
    table = np.random.default_rng(0).normal(size=(10, 6)) + 3 * np.arange(6) ** 2
    (found,) = results_of(table[:, :, None]).aggregates

    def iqm(*games, axis):
        return stats.trim_mean(np.concatenate(games, axis), 0.25, axis)

    expected = stats.bootstrap(table.T, iqm, method="percentile", random_state=0)
    assert found.iqm == pytest.approx(np.sort(table, None)[15:45].mean())
    assert found.mean == pytest.approx(table.mean())
    assert found.iqm_interval == pytest.approx(expected.confidence_interval, abs=0.05)


def test_one_run_has_the_interval_of_its_deals():
    scores = np.random.default_rng(0).normal(size=(1, 4, 400))
    (found,) = results_of(scores).aggregates
    assert found.mean_interval == pytest.approx(
        scores.mean() + np.array([-1, 1]) * 0.049, abs=0.008
    )


def test_an_anchor_allows_for_lucky_deals_and_for_a_game_without_skill():
    luck = np.arange(1000) // 100
    floor = record_of("Golf", "random", luck)
    better, same = record_of("Golf", "a", luck[:200] + 5), record_of("Golf", "a", luck[:200])
    assert anchors_of("Golf", [floor, better])["one"] == pytest.approx(9.5)
    assert anchors_of("Golf", [floor, same])["one"] == 35


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"deals": 1001}, "In core, deals must be"),
        ({"deals": [3]}, "fixes its deals"),
        ({"first_deal": 5}, "fixes its deals"),
        ({"thoughtful": True}, "takes no thoughtful"),
        ({"games": ["Golf", "core"]}, "played alone"),
        ({"agents": {"a": []}}, "runs in a dict"),
        ({"agents": {"a": {"Golf": "random"}}}, "no agent for Klondike"),
        ({"agents": "nowhere/{game}"}, "nowhere.Klondike"),
        ({"batch_size": 0}, "batch_size"),
    ],
)
def test_mistakes_are_refused_before_any_play(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        benchmark(**{"games": "core", "agents": "random", **arguments})


def test_a_suite_is_no_game_and_a_game_no_suite():
    with pytest.raises(ValueError, match="give it to `benchmark`"):
        evaluate("core", "random")
    with pytest.raises(ValueError, match="Only a suite"):
        benchmark("Golf", "random", 1).normalized()
