"""Direct stock moves reach just what clicking through the stock reaches."""

import pytest

from env_helpers.play import GAMES, after, assert_same, random_states, rng_for
from env_helpers.positions import Table, up_to
from solitaire_gym import GameState, SolitaireEnv, find_game

WASTE_GAMES = [game for game in GAMES if find_game(game).has_waste]
TURNS = ("draw from the stock", "turn the waste over")


def talon_size(position):
    return len(f"{position['stock']} {position['waste']}".split())


def sorted_piles(position):
    """The two ways may number their actions differently, and so pick different spaces."""
    return str(position | {"tableau": sorted(position.get("tableau", []))})


def by_clicks(state):
    """The positions after any one move now, or after turning and then playing the waste's card."""
    reached, visited = set(), set()
    size = talon_size(state.position())
    while state and str(state.position()) not in visited:
        first, turned = not visited, None
        visited.add(str(state.position()))
        for action in state.allowed_actions():
            words = state.describe(action)
            if words in TURNS:
                turned = after(state, action)
            elif words != "pass" and (first or "waste" in words):
                position = after(state, action).position()
                assert first or talon_size(position) < size
                reached.add(sorted_piles(position))
        state = turned
    return reached


@pytest.mark.parametrize("game", WASTE_GAMES)
@pytest.mark.parametrize("draw", [1, 3, 4])
def test_direct_moves_are_those_that_turning_reaches(game, draw):
    options = {"draw": draw, "redeals": None, "open_stock": False, "prune": False}
    if find_game(game).tableau and find_game(game).tableau.auto_fill in ("stock", "waste"):
        options["auto_fill"] = "none"
    direct, click = (SolitaireEnv(game, stock_moves=way, **options) for way in ("direct", "click"))
    assert direct.tables.direct
    # Clicks also reach the positions part way through a packet's pass.
    for step, state in enumerate(random_states(click, rng_for(game), 61)):
        if step % 30 == 0:
            start = GameState(direct.tables).start_position(state.position())
            actions = [a for a in start.allowed_actions() if start.describe(a) != "pass"]
            reached = {sorted_piles(after(start, action).position()) for action in actions}
            assert reached == by_clicks(state)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("Klondike", {"redeals": 2}),
        ("Klondike", {"draw": 1, "open_stock": True}),
        ("Klondike", {"auto_fill": "stock"}),
        ("Congress", {"redeals": None}),
    ],
)
def test_direct_is_click_where_it_would_show_or_lose_something(game, options):
    envs = [SolitaireEnv(game, stock_moves=way, **options) for way in ("direct", "click")]
    for pair in zip(*(random_states(env, rng_for(game), 50) for env in envs), strict=True):
        assert_same(*((state.observation(), state.action_mask()) for state in pair))


def test_turning_by_threes_reaches_every_third_card_and_the_last():
    table = Table(
        "Klondike",
        {"stock_moves": "direct"},
        foundations=up_to("QC QD QH JS"),
        stock="KC QS KD KH KS",
    )
    assert {move[:2] for move in table.moves if move[0] == "K"} == {"KD", "KC"}
    table.play("KD>f2")
    assert (table["stock"], table["waste"]) == ("KC QS", "KS KH")
    assert {move[:2] for move in table.moves if ">f" in move} == {"KH", "QS", "KC"}
