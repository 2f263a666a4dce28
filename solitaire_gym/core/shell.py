"""What the Gymnasium and SB3 vector environments offer alike, beyond their libraries' contracts."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from solitaire_gym.core.batch import Batch
from solitaire_gym.core.states import States
from solitaire_gym.core.view import View
from solitaire_gym.model.deal_sets import deal_pool
from solitaire_gym.model.records import Array


class BatchShell:
    def _hold(self, batch: Batch) -> None:
        self.batch = batch
        self.roster = batch.roster
        """The game or games, and how they are padded."""
        tables = self.roster.tables
        self.tables: Any = tables if self.roster.several else tables[0]
        """The game ready to run; with several games, a tuple."""
        self.game: Any = (
            tuple(each.game for each in tables) if self.roster.several else tables[0].game
        )
        """The declaration; with several games, a tuple."""
        self.settings = self.roster.settings

    @property
    def action_table(self) -> Array:
        """What each action moves, and where: see `Roster.action_table`."""
        return self.roster.action_table

    @property
    def relations(self) -> Array:
        """What each card may do with each other card: see `Roster.relations`."""
        return self.roster.relations

    def action_masks(self) -> Array:
        """The allowed actions: int8, of shape (environments, actions)."""
        return self.batch.masks()

    def view(self, index: int) -> View:
        """What the player of one game has seen."""
        return View(self.batch.state(index))

    def get_states(self) -> States:
        """A copy of every game, with its history."""
        return self.batch.get_states()

    def set_deals(
        self, deals: Sequence[int] | Array | None, weights: ArrayLike | None = None
    ) -> None:
        """Later resets draw from these deals, evenly or by `weights`. `None` lifts the pool."""
        self.batch.pool = deal_pool(deals, weights)
