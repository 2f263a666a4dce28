"""Refusing declarations that make no sense, or that the engine's records cannot hold.

Kernels trust their tables, so whatever passes here must be safe to run.
"""

from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import Game
from solitaire_gym.tables.declaration import parts, sizes
from solitaire_gym.tables.declaration.field_types import check_field_types

# Each check may rely on the earlier ones.
_CHECKS = (
    parts.check_pack_and_names,
    parts.check_foundations,
    parts.check_tableau,
    parts.check_stock_and_redeal,
    parts.check_mechanic,
    sizes.check_size,
)


def check_declaration(game: Game) -> None:
    """Raise `ValueError`, naming the first thing that is wrong with the game."""
    if not isinstance(game, Game):
        raise ValueError(f"a declaration must be a Game, not {type(game).__name__}")
    try:
        check_field_types(game, "Game")
        sizes.check_numbers(game)
        layout = Layout(game)
        for check in _CHECKS:
            check(game, layout)
    except ValueError as error:
        raise ValueError(f"{str(game.name)[:64]} is impossible as declared: {error}") from None
