"""An agent that hangs or dies costs its own deal and no more."""

import multiprocessing
import os
import subprocess
import sys
import time

import pytest

from env_helpers.benchmarks import first, games_played, opening_of
from solitaire_agents import benchmark, evaluate

PLACE = 0


def test_each_deal_that_hangs_or_kills_is_named_and_the_rest_are_kept():
    sleeps, dies = opening_of("Golf", 1), opening_of("Golf", 3)

    def faulty(view):
        while view.position() == sleeps:
            time.sleep(1)
        return os._exit(1) if view.position() == dies else view.allowed_actions()[0]

    results = benchmark("Golf", {"a": faulty}, deals=6, deal_seconds=0.5)
    failures = results["Golf", "a"].failures
    assert sorted(failures) == [1, 3]
    assert "limit of 0.5 seconds (test_guards.py, line" in failures[1] and "died" in failures[3]
    sound = benchmark("Golf", {"a": first}, [0, 2, 4, 5], workers=1)
    assert games_played(sound).items() <= games_played(results).items()


def test_a_hang_that_no_alarm_reaches_is_stopped_too():
    def stuck(view):
        return sum(range(10**14))

    assert "hung" in evaluate("Golf", stuck, deals=1, deal_seconds=0.2).failures[0]


def test_an_agent_that_always_hangs_is_given_up():
    failures = evaluate("Golf", lambda view: time.sleep(99), 1000, deal_seconds=0.05).failures
    assert len(failures) == 1000 and "not played" in failures[999]


def test_a_worker_plays_the_agent_as_this_process_has_it(monkeypatch):
    monkeypatch.setitem(globals(), "PLACE", -1)
    there, here = (benchmark("Golf", by_place, 3, workers=count) for count in (None, 1))
    assert games_played(there) == games_played(here)


def by_place(view):
    return view.allowed_actions()[PLACE]


def mean_score(workers):
    return evaluate("Golf", "random", 8, workers=workers).mean_score


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_sweep_tools_worker_can_evaluate():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(mean_score, (2,)).get(120) == mean_score(1)


def test_a_worker_ends_with_its_parent_even_where_its_parents_number_never_changes():
    parent = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    code = (
        f"import os, time; os.getppid = lambda: {parent.pid};"
        "from solitaire_agents.benchmarking.worker_start import start_worker;"
        f"start_worker({parent.pid}); print(flush=True); time.sleep(60)"
    )
    with parent, subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as worker:
        worker.stdout.readline()
        assert worker.poll() is None
        parent.kill()
        assert worker.wait(20) == 1
