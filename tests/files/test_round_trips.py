"""Positions from all along a game survive each form of board."""

from collections import Counter
from itertools import accumulate, product

import pytest

from env_helpers.boards import FORMS, read, with_colons
from env_helpers.play import PLAIN_RULES, after, every_game, random_states, rng_for
from solitaire_agents import solve
from solitaire_gym import GameState, SolitaireEnv, View, find_game, make_tables


def along_a_win(game, count):
    """States spread evenly along the first win that the solver finds quickly."""
    tables = make_tables(game, **PLAIN_RULES)
    for nodes, deal in [*product([5_000], range(500)), *product([500_000], range(10))]:
        state = GameState(tables).start_deal(deal)
        if actions := solve(state, nodes=nodes).actions:
            states = [*accumulate(actions, after, initial=state)]
            return [states[i * len(actions) // (count - 1)] for i in range(count)]
    pytest.skip("the solver wins none of these deals")


def in_effect(position, tops_only):
    """Without what a form need not keep: the order of the foundations, or what their tops cover."""
    piles = position.get("foundations", [])
    kept = sorted((len(pile), pile[-2:] if tops_only else pile) for pile in piles)
    return {**position, "foundations": kept}


def check_round_trips(name, states):
    game, tables = find_game(name), states[0].tables
    for state in states:
        position = state.position()
        for form in FORMS:
            if (text := form(game, position) or "").strip():
                written = read(text, game, unknown_cards=True).start["position"]
                found = GameState(tables).start_position(written).position()
                tops_only = form.__name__ == "with_top_cards"
                assert in_effect(found, tops_only) == in_effect(position, tops_only), text
        seen = View(state).position()
        assert View.from_position(tables, seen).position() == seen
        typed = read(with_colons(game, seen), game, unknown_cards=True).start["position"]
        view = View.from_position(tables, typed, seed=1)
        assert view.position() == seen
        if not state.end:
            assert moves_of(view) == moves_of(state)


def moves_of(state):
    return Counter(map(state.describe, state.allowed_actions()))


@every_game
def test_a_game_under_way(game):
    *_, state = random_states(SolitaireEnv(game, **PLAIN_RULES), rng_for(game), 25)
    check_round_trips(game, [state])


@pytest.mark.slow
@every_game
def test_all_along_a_solved_deal(game):
    check_round_trips(game, along_a_win(game, 12))
