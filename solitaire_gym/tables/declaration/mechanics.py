"""What each mechanic needs of the rest of a declaration."""

from solitaire_gym import rules
from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import Game
from solitaire_gym.support.checks import require

ARRANGEMENTS = (rules.Covering, rules.Sliding, rules.PokerLines, rules.Memory, rules.Travelling)


def check_mechanic(game: Game, layout: Layout) -> None:
    tableau, pack, mechanic = layout.tableau, game.pack, game.mechanic
    name, piles = type(mechanic).__name__, len(tableau.deal)
    grid = tableau.shape.columns if isinstance(tableau.shape, rules.Grid) else 0
    require(game.tableau or not mechanic, f"{name} needs a tableau")
    if isinstance(mechanic, ARRANGEMENTS):
        require(
            not (game.reserve or game.mercis or tableau.build),
            f"{name} has no reserve, mercis or building",
        )
        require(isinstance(mechanic, rules.Travelling) or not game.cells, f"{name} has no cells")
        require(isinstance(mechanic, rules.Sliding) or not game.redeal, f"{name} has no redeal")
    require(
        game.goal != "every card"
        or not isinstance(mechanic, rules.Outranked | rules.Covering | rules.Sliding),
        f"{name} cannot score every card, so the goal must be a number",
    )
    match mechanic:
        case rules.Pairs():
            require(
                not mechanic.courts or (mechanic.total or 0) <= rules.JACK,
                "where picture cards pair with each other, the total is at most 11",
            )
            require(grid or not mechanic.touching, "touching pairs need a grid")
            require(
                tableau.shape == rules.Pyramid() or not mechanic.covered,
                "covered pairs need a pyramid",
            )
        case rules.Covering():
            require(
                tableau.shape == rules.Row() and min(tableau.deal) == 1,
                "Covering needs a row without gaps",
            )
            require(layout.onto in (None, "row"), "Covering deals to its row")
            require(len(set(mechanic.jumps)) == len(mechanic.jumps), "jumps must differ")
        case rules.Sliding():
            require(
                pack.copies == 1
                and not game.stock
                and (grid, piles, sum(tableau.deal)) == (pack.ranks, pack.size, pack.size),
                "Sliding needs one pack, dealt to a grid with a column for each rank",
            )
        case rules.FullSets():
            require(tableau.capacity, "FullSets needs a capacity")
            require(not tableau.hidden and not tableau.shape, "FullSets needs plain face-up piles")
        case rules.Travelling():
            require(
                game.cells == rules.Cells(1) and not game.stock,
                "Travelling has one cell for the hand, and no stock",
            )
            require(
                tableau == rules.Tableau((pack.size // pack.ranks,) * pack.ranks, rules.EVERY_CARD),
                "Travelling needs a plain face-down pile for each rank",
            )
        case rules.PokerLines():
            require(
                pack == rules.ONE_DECK and (grid, piles, layout.onto) == (5, 25, "by hand"),
                "PokerLines needs one deck, placed by hand on a grid of five by five",
            )
        case rules.Memory(match="rank"):
            require(
                grid and not game.stock and not pack.apart,
                "Memory by rank needs a grid, and no stock",
            )
        case rules.Memory():
            require(
                grid and pack.apart and pack.copies == 2 and layout.stock_size * 2 == pack.size,
                "Memory by target needs two packs kept apart, one dealt to a grid",
            )
            require(
                game.stock == rules.Stock("nothing", open=True),
                "Memory by target needs an open stock that deals nothing",
            )
