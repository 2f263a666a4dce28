"""What a player is."""

from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from solitaire_gym import Array, View


@runtime_checkable
class Agent(Protocol):
    """A player. It gets a view and never the state, so it cannot see a hidden card.

    If it has a method `reset()`, that is called before each deal. An attribute `observation`, such
    as "cards", chooses what `view.observation()` gives.
    """

    def act(self, view: "View", /) -> int:
        """One of `view.allowed_actions()`."""


@runtime_checkable
class BatchAgent(Protocol):
    """A player of many games at once, which gets observations alone.

    Its attributes `observation` and `mask_in_observation`, if it has them, take the place of the
    environment's keywords of those names.
    """

    def act_batch(self, observations: Any, masks: "Array", starts: "Array", /) -> "ArrayLike":
        """An allowed action for each row: whole numbers of shape (rows,).

        A row stays with its game until that ends, and the number of rows is fixed for a run.

        Args:
            observations: As a vector environment gives them: an array or a dict of arrays, with
                the rows on the first axis.
            masks: Booleans of shape (rows, actions), with at least one true in each row.
            starts: Booleans of shape (rows,), true where the row begins a new deal.
        """


def begin_deal(agent: Agent) -> None:
    """Tell an agent that a new deal starts, if it cares."""
    if callable(reset := getattr(agent, "reset", None)):
        reset()
