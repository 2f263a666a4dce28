"""Files that a release wrote open with the contents that it read from them.

Each folder here holds one release's files, and its reading of them in `contents.json`. They are
never written again.
"""

import hashlib
import json
import shutil
from pathlib import Path

from solitaire_agents import benchmark, evaluate, load_game, load_results, solve
from solitaire_agents.policy.file import Policy
from solitaire_agents.training import resume

RELEASE = Path(__file__).with_name("0.1.0")
CONTENTS = json.loads((RELEASE / "contents.json").read_text())


def digests(tensors):
    return {name: hashlib.sha256(each.tobytes()).hexdigest()[:12] for name, each in tensors.items()}


def as_json(data):
    return json.loads(json.dumps(data))


def test_a_policy_opens_and_plays_the_same_moves():
    policy, expected = Policy.load(RELEASE / "policy.safetensors"), CONTENTS["policy"]
    assert digests(policy.tensors) == expected["tensors"]
    for name in ("games", "keywords", "training"):
        assert as_json(getattr(policy, name)) == expected[name]
    played = evaluate("Klondike", RELEASE / "policy.safetensors", deals=3).outcomes
    for deal, moves in enumerate(expected["moves"]):
        assert list(played[deal].actions[: len(moves)]) == moves


def test_a_run_opens_and_goes_on(tmp_path):
    folder, expected = shutil.copytree(RELEASE / "run", tmp_path / "run"), CONTENTS["run"]
    run = resume(folder)
    assert as_json(run.config.keywords) == {"wrap": True}
    assert expected == {
        "weights": digests(run.weights),
        "optimizer": digests(run.optimizer),
        "deals": run.config.deals,
        "steps": run.steps,
        "seconds": run.seconds,
        "evaluations": as_json(run.evaluations),
    }
    longer = resume(folder, steps=run.steps + 512, progress=False)
    assert longer.optimizer["0/step"] == run.optimizer["0/step"] + 1
    assert longer.evaluations[: len(run.evaluations)] == run.evaluations


def test_a_position_opens():
    replay = load_game(RELEASE / "position.json")
    assert (replay.game.name, replay.keywords) == ("Canfield", {"draw": 1})
    assert replay.env().position() == CONTENTS["position"]


def test_a_replay_opens():
    replay = load_game(RELEASE / "replay.json")
    assert [move for move, _ in replay.states()] == CONTENTS["replay"]["moves"]
    assert replay.env().position() == CONTENTS["replay"]["position"]


def test_a_game_that_ended_in_a_corner_can_now_be_won():
    env = load_game(RELEASE / "replay.json").env()
    assert not env.state.end
    for action in solve(env, nodes=10**6).actions:
        *_, info = env.step(action)
    assert info["is_success"]


def test_results_open_and_their_games_replay():
    results, expected = load_results(RELEASE / "results.jsonl"), CONTENTS["results"]
    summary = as_json(results.to_json())
    for part in ("players", "winnability"):
        assert summary[part] == expected["summary"][part]
    scores = [[record.replay(deal).env().state.score for deal in range(3)] for record in results]
    assert scores == expected["scores"]


def test_results_take_other_agents_beside_them(tmp_path):
    out = Path(shutil.copy(RELEASE / "results.jsonl", tmp_path))
    benchmark("TowersOfHanoi", "greedy", deals=2, out=out)
    assert out.read_bytes().startswith((RELEASE / "results.jsonl").read_bytes())
    assert load_results(out)["TowersOfHanoi", "greedy"].deals == 2
