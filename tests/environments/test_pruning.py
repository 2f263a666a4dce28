"""`prune` masks the moves that go back, and all but one of equivalent moves, and nothing else."""

import numpy as np

from env_helpers.play import after, every_game, keyword_sets, random_action, rng_for
from env_helpers.positions import Table, up_to
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, sample_actions
from solitaire_gym.constants import CORNERED, NO_MOVE, SKIP, STALLED

PRUNE = {"prune": True}


def canonical(state):
    """The position without the order of the piles that the rules cannot tell apart."""
    game, position = state.tables.game, state.position()
    place_matters = (
        not game.tableau
        or game.tableau.shape
        or game.name in ("Cruel", "Clock")
        or (game.stock and game.stock.onto == "tableau" and position["stock"])
    )
    if not place_matters:
        position["tableau"].sort()
    if "cells" in position and not game.cells.locked_by_reserve:
        position["cells"].sort()
    if game.foundations and not game.foundations.in_order:
        kinds = map(game.foundations.piles.index, game.foundations.piles)
        position["foundations"] = sorted(zip(kinds, position["foundations"], strict=True))
    return str(position)


def check_episode(game, keywords, rng, steps):
    pruned, plain = (SolitaireEnv(game, **keywords, prune=flag) for flag in (True, False))
    deal, seen = {"deal": int(rng.integers(2**40))}, set()
    pruned.reset(options=deal)
    plain.reset(options=deal)
    for step in range(steps):
        here = canonical(plain.state)
        assert here not in seen or plain.state.end, "a position came back"
        seen.add(here)
        results = (canonical(after(plain.state, a)) for a in plain.state.allowed_actions())
        if not plain.state.end and all(result in seen for result in results):
            seen = {here}  # a corner
        if plain.state.end:
            assert pruned.state.end == plain.state.end
            return step
        allowed, legal = (set(env.state.allowed_actions()) for env in (pruned, plain))
        if pruned.state.end == 0 and pruned.describe(min(allowed)) == "pass":
            return step
        assert allowed <= legal
        new = {canonical(after(plain.state, action)) for action in legal - allowed} - seen
        if new:
            kept = [canonical(after(plain.state, action)) for action in allowed]
            assert new <= set(kept), "a move to a new position was masked"
        if not allowed:
            assert pruned.state.end == STALLED
            return step
        action = random_action(pruned.action_masks(), rng)
        if game != "Cruel" and plain.describe(action) == "redeal":
            seen.clear()  # A shuffle may lay the last few cards out as they were.
        pruned.step(action)
        plain.step(action)
    return steps


@every_game
def test_no_position_comes_back_but_from_a_corner_and_no_new_one_is_lost(game):
    rng = rng_for(game)
    for keywords in keyword_sets(game, stall_limit=None, step_limit=None, observation="piles"):
        keywords.pop("prune", None)
        steps = 100
        while steps > 0:
            steps -= 1 + check_episode(game, keywords, rng, steps)


def test_a_move_back_is_masked_only_with_prune():
    position = {"tableau": ["KC QH", "KS", "KH QS KD QC"], "foundations": up_to("JC QD JH JS")}
    assert "QH>t1" in Table("FreeCell", **position).play("QH>t2").moves
    assert "QH>t1" not in Table("FreeCell", PRUNE, **position).play("QH>t2").moves


def test_one_space_stands_for_all_unless_a_deal_will_tell_them_apart():
    position = {"tableau": ["KC KD", "KH"], "foundations": up_to("QC QD QH QS"), "base_rank": "A"}
    assert len(Table("Agnes", PRUNE, **position, stock="KS").moves_of("KD>t")) == 5
    assert len(Table("Agnes", PRUNE, **position, stock="KS").play("deal").moves_of("KS>t")) == 1


def test_of_twins_in_like_piles_only_one_moves():
    position = {
        "tableau": ["KS", "KS", "QH", "QH"],
        "foundations": up_to("KC KC KD KD JH JH QS QS"),
        "stock": "KH KH",
    }
    # Each queen onto each king, and each card to a foundation; or a draw.
    assert Table("MariaLuisa", **position).env.action_masks().sum() == 4 + 4 + 1
    assert Table("MariaLuisa", PRUNE, **position).env.action_masks().sum() == 1 + 2 + 1


def test_twins_in_the_stock_and_the_waste_are_not_equivalent():
    table = Table(
        "DoubleKlondike",
        {"prune": True, "stock_moves": "direct", "draw": 1},
        tableau=["KS", "KS"],
        foundations=up_to("KC KC KD KD JH JH QS QS"),
        stock="QH KH",
        waste="QH KH",
    )
    words = [table.env.describe(action) for action in table.env.state.allowed_actions()]
    assert sum("QH from the stock" in move for move in words) == 2
    assert sum("QH from the waste" in move for move in words) == 2


def test_a_stock_that_offers_nothing_goes_round_until_the_stall_limit():
    def table(stock):
        return Table(
            "Canfield",
            {"prune": True, "draw": 2, "spaces": "none", "auto_fill": "none", "stall_limit": 6},
            tableau=["... KS"],
            foundations=up_to("KC KD QH -"),
            waste="KH",
            stock=stock,
            base_rank="A",
        ).play("KH>f3")

    assert table("").info["end"] == NO_MOVE
    assert table("2S 4S").play("deal", *["redeal", "deal"] * 3).info["end"] == STALLED


def test_a_corner_has_a_way_back_out():
    env, rng, corners = SolitaireEnv("TowersOfHanoi"), rng_for("corners"), 0
    for deal in range(40):
        _, info = env.reset(options={"deal": deal})
        seen = set()
        while not info["end"]:
            seen.add(canonical(env.state))
            observation, *_, info = env.step(random_action(info["action_mask"], rng))
            corners += canonical(env.state) in seen
        stall = int.from_bytes(observation[-1, 3:5].tobytes(), "little")
        assert info["is_success"] or stall == env.tables.stall_limit
    assert corners


def test_in_a_corner_the_same_one_of_two_equivalent_moves_is_kept_each_time():
    """A search lists the moves again, and must find those that the environment allows."""
    position = {
        "tableau": [
            *("4S 7H", "JS KC QH", "QD JC", "9C JD KH 8D 7C 6H", "8S 6C 8H 9S 8H 7S 6D"),
            *("TS", "TS", "3H 9D 6S KD QC JH", "4D 3C"),
        ],
        "foundations": [
            *("AC 2C 3C 4C 5C 6C 7C", "AC", "AD 2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD", "AD 2D"),
            *("AH 2H 3H", "AH 2H", "AS 2S 3S 4S 5S 6S 7S 8S", "AS 2S"),
        ],
        "waste": "3D JC KC 4H JS 7H TH 9S TD 9H 9C 3S 2C 5C 5S 4H 4C 8C 5D 7D 9H 5H TH QC KS 5H QS "
        "KS TC 6H KH QS 8C TC QH JH",
    }
    envs, rng = SolitaireVectorEnv("MariaLuisa", 256), rng_for("MariaLuisa")
    _, info = envs.reset(seed=0, options={"position": position})
    corners = 0
    for _ in range(40):
        info = envs.step(sample_actions(info["action_mask"], rng))[4]
        for row in np.flatnonzero(envs.batch.records["news"] & CORNERED):
            state, corners = envs.batch.state(row), corners + 1
            state._run(SKIP)
            assert state.action_mask().tolist() == info["action_mask"][row].tolist()
    assert corners > 10
