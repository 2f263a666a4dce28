import json

from solitaire_agents.cli import main
from solitaire_agents.speed.timing import Job, seconds_per_unit


def test_a_job_gets_its_best_round_without_its_preparation():
    now, costs = [0.0], iter([6.0, 2.0, 4.0])

    def spend(seconds, units=2):
        now[0] += seconds
        return units

    job = Job(lambda: spend(next(costs)), prepare=lambda: spend(100), clock=lambda: now[0])
    assert seconds_per_unit({"job": job}, rounds=3) == {"job": 1.0}


def test_several_games_are_timed_through_both_main_interfaces(capsys):
    assert main(["speed", "golf", "clock", "--rounds", "1", "--json"]) == 0
    figures = [f for f in json.loads(capsys.readouterr().out) if f["game"] != "Klondike"]
    assert [(f["game"], f["interface"]) for f in figures] == [
        (game, interface)
        for game in ("Golf", "Clock")
        for interface in ("gym.make", "vector of 1,024")
    ] + [("2 games", "make_multi of 1,024")]
    assert all(f["seconds"] > 0 for f in figures)
