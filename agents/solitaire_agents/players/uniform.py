"""The floor of the benchmark."""

import hashlib

from solitaire_gym import Tables, View


class RandomAgent:
    """Plays each allowed action with equal chance."""

    def __init__(self, tables: Tables, seed: int = 0) -> None:
        self.seed = seed

    def reset(self) -> None:
        """A move depends only on the view, so there is nothing to forget."""

    def act(self, view: View) -> int:
        """An action that depends only on the view and the seed."""
        # A hash in place of a stream: the move then owes nothing to the games played before.
        situation = b"%d %d %d" % (self.seed, view.records["key"][0], view.records["steps"][0])
        chance = int.from_bytes(hashlib.blake2b(situation, digest_size=8).digest())
        actions = view.allowed_actions()
        return int(actions[chance % len(actions)])
