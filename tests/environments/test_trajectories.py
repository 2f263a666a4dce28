"""A pinned hash of play for each id, which shows when behaviour changes.

If a change is meant, run `python tests/environments/test_trajectories.py` to pin the new hashes.
After a release, a changed hash calls for a new version of the id.
"""

import hashlib
import json
import random
from pathlib import Path

import pytest

from solitaire_gym import SolitaireEnv, env_id
from solitaire_gym.games import BUILT_IN

PINNED = Path(__file__).with_name("trajectories.json")


def as_bytes(observation):
    parts = observation.values() if isinstance(observation, dict) else [observation]
    return b"".join(part.tobytes() for part in parts)


def trajectory_hash(game, kind):
    env, digest = SolitaireEnv(game, observation=kind), hashlib.sha256()
    chance = random.Random(0)  # Python promises the same `random()` in every version.
    observation, info = env.reset(seed=0)
    for _ in range(500):
        digest.update(as_bytes(observation) + info["action_mask"].tobytes())
        actions = info["action_mask"].nonzero()[0]
        observation, reward, *_, info = env.step(actions[int(chance.random() * len(actions))])
        digest.update(f"{reward:.9f} {info['deal']} {info['score']} {info['end']}".encode())
        if info["end"]:
            observation, info = env.reset()
    return digest.hexdigest()[:16]


def hashes_of(game):
    return {kind: trajectory_hash(game, kind) for kind in ("piles", "cards", "moves")}


@pytest.mark.parametrize("game", [game.name for game in BUILT_IN])
def test_play_is_as_pinned(game):
    pinned = json.loads(PINNED.read_text())[env_id(game)]
    assert hashes_of(game) == pinned, f"If this change is meant, run: python {__file__}"


if __name__ == "__main__":
    lines = (f' "{env_id(game)}": {json.dumps(hashes_of(game))}' for game in BUILT_IN)
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
