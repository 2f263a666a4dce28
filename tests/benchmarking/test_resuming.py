"""A results file gives back only what the agent at hand would have done, and loses nothing."""

import shutil
import sys
import types
from dataclasses import replace
from pathlib import Path

import pytest

from env_helpers.benchmarks import first, games_played, opening_of
from solitaire_agents import benchmark, evaluate, load_results, make
from solitaire_gym import SolitaireEnv


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results.jsonl"


class Nth:
    def __init__(self, n):
        self.n = n

    def act(self, view):
        return view.allowed_actions()[self.n]


def assert_refused(out, agent, message, **how):
    before = out.read_bytes()
    with pytest.raises(ValueError, match=message):
        evaluate("Golf", agent, out=out, **{"deals": 20, "workers": 1, **how})
    assert out.read_bytes() == before


@pytest.mark.parametrize("how", [{}, {"first_deal": 500}, {"workers": None}])
def test_another_instance_of_a_class_inherits_nothing(out, how):
    evaluate("Golf", Nth(0), 20, out=out, workers=1)
    assert_refused(out, Nth(-1), "plays deal .* differently", **how)


def test_a_newer_checkpoint_inherits_nothing(out, tmp_path):
    class Loaded(Nth):
        def __init__(self):
            self.n = int((tmp_path / "checkpoint").read_text())

    (tmp_path / "checkpoint").write_text("0")
    evaluate("Golf", Loaded, 20, out=out, workers=1)
    (tmp_path / "checkpoint").write_text("-1")
    assert_refused(out, Loaded, "differently")


def test_an_edit_to_an_imported_module_inherits_nothing(out, monkeypatch):
    monkeypatch.setitem(sys.modules, "advice", types.SimpleNamespace(place=0))

    def advised(view):
        return view.allowed_actions()[sys.modules["advice"].place]

    evaluate("Golf", advised, 20, out=out, workers=1)
    sys.modules["advice"].place = -1
    assert_refused(out, advised, "differently")


def test_a_retrained_policy_inherits_nothing(out):
    policy = make("policy", SolitaireEnv("Golf")).policy
    retrained = replace(policy, tensors={name: -tensor for name, tensor in policy.tensors.items()})
    for _ in range(2):
        benchmark("Golf", {"mine": ("policy", {"path": policy})}, 1, out=out)
    with pytest.raises(ValueError, match="Choose another file"):
        benchmark("Golf", {"mine": ("policy", {"path": retrained})}, 1, out=out)


def test_results_from_before_a_change_to_the_endings_are_not_resumed(out):
    shutil.copy(Path(__file__).parents[1] / "stored_data/0.1.0/results.jsonl", out)
    assert_refused(out, "random", "another version of .* solitaire-gym", wrap=True)


def test_a_run_resumes_after_an_interruption_and_a_torn_line(out):
    stop, moves = [opening_of("Golf", 150)], []

    def counted(view):
        if stop and view.position() in stop:
            raise KeyboardInterrupt
        moves.append(view)
        return first(view)

    def run(deals, **how):
        moves.clear()
        return benchmark("Golf", counted, deals, workers=1, **how)

    with pytest.raises(KeyboardInterrupt):
        run(160, out=out)
    out.write_bytes(out.read_bytes()[:-9])
    assert 0 < load_results(out)["Golf", "counted"].deals < 150
    stop.clear()
    whole, all_moves = run(160), len(moves)
    assert games_played(run(160, out=out)) == games_played(whole) == games_played(load_results(out))
    assert games_played(run(160, out=out)) == games_played(whole) and len(moves) < all_moves / 2
    assert run(5, out=out)["Golf", "counted"].deals == 5


def test_results_of_another_agent_and_other_files_are_left_alone(out, tmp_path):
    notes = tmp_path / "notes.txt"
    benchmark("Golf", {"mine": "random"}, 2, out=out)
    notes.write_text("precious")
    before = out.read_bytes()
    for agents, seed in (({"mine": first}, 0), ({"mine": "random"}, 1)):
        with pytest.raises(ValueError, match="Choose another file"):
            benchmark("Golf", agents, 2, out=out, seed=seed)
    with pytest.raises(ValueError, match="not a sound results file: line 1"):
        benchmark("Golf", "random", 2, out=notes)
    assert (out.read_bytes(), notes.read_text()) == (before, "precious")


def test_a_second_run_on_one_file_is_refused_while_the_first_lasts(out):
    refusals = []

    def starts_another(view):
        if not refusals:
            with pytest.raises(ValueError, match="Another run is adding to") as refusal:
                evaluate("Golf", "random", 2, out=out)
            refusals.append(refusal)
        return first(view)

    assert not evaluate("Golf", starts_another, 2, out=out, workers=1).failures and refusals
    evaluate("Golf", "random", 3, out=out)
    assert [record.deals for record in load_results(out)] == [2, 3]
