import csv
import os
import time

import numba
import pytest

from env_helpers.benchmarks import first, games_played, opening_of
from solitaire_agents import (
    Evaluation,
    Results,
    Winnability,
    benchmark,
    evaluate,
    make,
)
from solitaire_agents.benchmarking.outcomes import Outcome
from solitaire_agents.benchmarking.statistics import wilson
from solitaire_gym import SolitaireEnv, find_game


def test_evaluate_agrees_with_a_plain_loop():
    env = SolitaireEnv("SimplePairs")
    agent, ends = make("random", env, seed=4), []
    for deal in range(10, 110):
        _, info = env.reset(options={"deal": deal})
        while not info["end"]:
            *_, info = env.step(agent.act(env.view()))
        ends.append(info)
    evaluation = evaluate("simple pairs", "random", deals=100, first_deal=10, seed=4)
    wins = sum(info["is_success"] for info in ends)
    assert 0 < evaluation.wins == wins < 100
    assert evaluation.interval == wilson(wins, 100)
    assert evaluation.mean_score == pytest.approx(sum(info["score"] for info in ends) / 100)


def test_every_game_replays_to_its_score():
    for record in benchmark("all", "random", deals=1, workers=1):
        assert not record.failures
        assert record.replay(0).env().state.score == record.outcomes[0].score


def test_an_unregistered_game_is_played_and_replayed():
    evaluation = evaluate(find_game("Golf").variant("MyGolf"), "random", deals=[7, 3])
    assert evaluation.replay(3).env().state.score == evaluation.outcomes[3].score


def test_workers_give_the_same_games_even_when_killed(tmp_path):
    parent, fatal, mark = os.getpid(), opening_of("Golf", 17), tmp_path / "killed"

    def dies_once(view):
        if os.getpid() != parent and view.position() == fatal and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), 9)
        return view.allowed_actions()[0]

    arguments = ["Golf", ("Klondike", {"draw": 1})], ["random", dies_once], 30
    spread = benchmark(*arguments, workers=2)
    assert mark.exists()
    assert games_played(spread) == games_played(benchmark(*arguments, workers=1))


def test_failures_are_reported_by_deal_and_the_rest_kept():
    raises, cheats = opening_of("Golf", 2), opening_of("Golf", 4)

    def faulty(view):
        if view.position() == raises:
            raise KeyError("oops")
        return view.action_mask().argmin() if view.position() == cheats else first(view)

    results = benchmark("Golf", [faulty, first], deals=6, workers=1)
    failures = results["Golf", "faulty"].failures
    assert list(failures) == [2, 4]
    assert "KeyError: 'oops' (test_benchmark.py, line" in failures[2]
    assert "is masked" in failures[4]
    assert "deal 4: move 1" in results.table()
    played = games_played(results)
    assert all(played["Golf", "faulty", n] == played["Golf", "first", n] for n in (0, 1, 3, 5))


def test_an_agent_that_fits_only_some_games_fails_in_the_others():
    class Golfer:
        def __init__(self, tables):
            if tables.game.name != "Golf":
                raise ValueError("only golf")

        act = staticmethod(first)

    results = benchmark(["Yukon", "Golf"], Golfer, deals=2, workers=1)
    assert [len(record.failures) for record in results] == [2, 0]
    with pytest.raises(ValueError, match="only golf"):
        benchmark("Yukon", Golfer)


def test_compiling_is_not_counted():
    compiled = numba.njit(lambda actions: actions.min())
    evaluate("Golf", first, deals=1, workers=1)
    started = time.process_time()
    evaluation = evaluate("Golf", lambda view: compiled(view.allowed_actions()), 1, workers=1)
    assert 0 < evaluation.seconds_per_game < (time.process_time() - started) / 5


def record_of(kind, agent, verdicts):
    outcomes = {n: Outcome(n, v, int(v == "won"), 0.0, ()) for n, v in enumerate(verdicts.split())}
    return kind("Golf", {}, agent, 0, "", outcomes)


def test_undecided_deals_widen_winnability_both_ways():
    record = record_of(Winnability, "solver", "won won lost unknown failed")
    assert record.winnable == (0.4, 0.8)
    assert record.interval == (wilson(2, 5)[0], wilson(4, 5)[1])


def test_a_difference_is_taken_on_shared_deals():
    one = record_of(Evaluation, "one", "won won won lost won")
    other = record_of(Evaluation, "other", "won lost lost lost")
    found = Results([one, other]).difference("Golf", "one", "other")
    assert (found.deals, found.only_first, found.only_second, found.win_rate) == (4, 2, 0, 0.5)


def test_the_solver_has_its_own_columns_and_its_wins_replay():
    results = benchmark("SimplePairs", ["random", "solver"], deals=12, workers=1)
    (solver,) = results.winnability
    assert solver.won
    assert solver.lost
    assert solver.replay(solver.deals_with("won")[0]).env().state.end == 1
    assert [entry["agent"] for entry in results.to_json()["players"]] == ["random"]
    with pytest.raises(ValueError, match="no player"):
        evaluate("Golf", "solver")


def test_names_stay_text_in_the_csv_and_the_chart(tmp_path):
    results = benchmark("Golf", {"=1+1": "random", r"_$\oops$": first}, deals=3, workers=1)
    results.save_csv(tmp_path / "figures.csv")
    rows = list(csv.DictReader((tmp_path / "figures.csv").read_text().splitlines()))
    assert rows[0]["agent"] == "'=1+1"
    assert float(rows[0]["mean_score"]) == results["golf", "=1+1"].mean_score
    pytest.importorskip("matplotlib")
    results.save_chart(tmp_path / "chart.svg")
    assert r"_$\oops$" in (tmp_path / "chart.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"deals": 0}, "deals must be"),
        ({"deals": 10**12}, "deals must be"),
        ({"deals": range(10**12)}, "number of deals"),
        ({"first_deal": 2**63 - 5}, "first_deal"),
        ({"workers": 0}, "workers"),
        ({"deal_seconds": 0}, "deal_seconds must be"),
        ({"deal_seconds": 5, "workers": 1}, "deal_seconds needs workers"),
        ({"seed": -1}, "seed"),
        ({"games": []}, "Games times agents"),
        ({"agents": ["random", "random"]}, "Two agents"),
        ({"agents": {"a\nb": "random"}}, "printable"),
        ({"agents": [("solver", {"nodes": 0})]}, "nodes"),
        ({"draws": 1}, "no option 'draws'"),
    ],
)
def test_mistakes_are_refused_before_any_play(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        benchmark(**{"games": "Golf", "agents": "random", **arguments})
