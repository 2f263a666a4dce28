"""Noticing a program that steps without regard to the mask."""

import warnings

# The checkers of Gymnasium and SB3 ignore the mask on purpose, but stop long before these.
_ACTIONS = 100
_STEPS = 8


class MaskWatch:
    """Warns once if most of a run's first actions are illegal. `active` is false afterwards."""

    def __init__(self) -> None:
        self.active = True
        self._steps = self._actions = self._illegal = 0

    def note(self, illegal: int, actions: int) -> None:
        self._steps += 1
        self._actions += actions
        self._illegal += illegal
        self.active = self._actions < _ACTIONS or self._steps < _STEPS
        if not self.active and 2 * self._illegal > self._actions:
            warnings.warn(
                f"{self._illegal:,} of the first {self._actions:,} actions were illegal, and did "
                'nothing. Choose among those in info["action_mask"], for instance with '
                'solitaire_gym.sample_actions(info["action_mask"], rng). In Stable-Baselines3, '
                "use MaskablePPO, which calls action_masks().",
                stacklevel=3,
            )
