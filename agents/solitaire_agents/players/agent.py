"""What a player is."""

from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    from solitaire_gym import View


@runtime_checkable
class Agent(Protocol):
    """A player. It gets a view and never the state, so it cannot see a hidden card.

    If its move depends only on the view and its seed, as the built-in agents' moves do, it needs no
    reset between deals, and its results are the same in any order and on any worker.
    """

    def act(self, view: "View", /) -> int:
        """One of `view.allowed_actions()`."""
