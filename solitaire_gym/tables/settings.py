"""The keywords that every environment takes, besides its game's rule options."""

import reprlib
from dataclasses import dataclass, fields
from typing import Literal, get_args, get_origin

from solitaire_gym.support.checks import flag, one_of, whole_number

MAX_STALL_LIMIT = 60_000
MAX_STEP_LIMIT = 10**9

Limit = int | Literal["default"] | None


@dataclass(frozen=True)
class Settings:
    """The keywords that every environment takes. docs/environment.md explains them in full."""

    thoughtful: bool = False
    """The player sees every card."""
    auto_play: bool | Literal["all"] = False
    """Cards go to the foundations by themselves: the safe ones, or "all" that can."""
    stock_moves: Literal["direct", "click"] = "direct"
    """Whether a card that turning the stock would reach is played in one action."""
    prune: bool = True
    """Mask moves that return to an earlier position, or that repeat another's effect."""
    stall_limit: Limit = "default"
    """The moves without progress that end a game."""
    step_limit: Limit = "default"
    """The steps at which an episode is truncated."""
    reward: Literal["score", "win"] = "score"
    """A share of the score and 1 for a win, or that 1 alone."""
    illegal_action: Literal["ignore", "raise"] = "ignore"
    """What a masked action does."""
    observation: Literal["piles", "cards", "moves"] = "piles"
    """The table pile by pile, the table card by card, or features of each allowed move."""
    mask_in_observation: bool = False
    """The observation is a dict that also holds the mask."""
    observation_key: str = "observation"
    """That dict's key for the observation."""
    mask_key: str = "action_mask"
    """That dict's key for the mask."""
    mask_dtype: Literal["int8", "bool", "float32"] = "int8"
    """The mask's type in that dict."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type is bool:
                flag(field.name, value)
            elif get_origin(field.type) is Literal:
                one_of(field.name, value, get_args(field.type))
            elif field.type is str and not (isinstance(value, str) and value):
                raise ValueError(f"{field.name} must be a name, not {value!r}")
        if self.auto_play != "all" and not isinstance(self.auto_play, bool):
            given = reprlib.repr(self.auto_play)
            raise ValueError(f"auto_play must be True, False or 'all', not {given}")
        for name, most in (("stall_limit", MAX_STALL_LIMIT), ("step_limit", MAX_STEP_LIMIT)):
            if getattr(self, name) not in (None, "default"):
                whole_number(f"{name}, if not None,", getattr(self, name), 1, most)
        if self.mask_key == self.observation_key:
            raise ValueError(f"mask_key and observation_key are both {self.mask_key!r}")


KEYWORDS = tuple(field.name for field in fields(Settings))
