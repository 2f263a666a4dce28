"""`solve` and `winnable_deals`, as users call them."""

import _thread
import signal
import threading
import time
import tracemalloc
from functools import partial
from signal import SIGINT

import gymnasium as gym
import numpy as np
import pytest

import solitaire_gym
from solitaire_agents import solve, winnable_deals
from solitaire_agents.solver import Guide, guide_for
from solitaire_agents.solver.kernel.workspace import ACCEPTED, REFUSED
from solitaire_agents.solver.plans import Mode
from solitaire_agents.solver.searching import MIN_MEMORY, Search
from solitaire_gym import FIRST_TRAINING_DEAL, GameState, SolitaireEnv, find_game
from solitaire_gym.rules import Pack, Pairs

LOST_FREECELL = {"microsoft_deal": 11982}


def started(game, options=None, **keywords):
    env = SolitaireEnv(game, illegal_action="raise", **keywords)
    env.reset(seed=0, options=options)
    return env


def wins(env, actions):
    env = env.clone()
    return [env.step(action)[4]["is_success"] for action in actions][-1]


def too_hard():
    """A position that no search here can finish: the best hands fall far short of the target."""
    return started("PokerSquares", target=229)


@pytest.mark.parametrize("game", solitaire_gym.all_games(), ids=lambda game: game.name)
def test_every_win_found_is_one_that_the_environment_accepts(game):
    for keywords in ({}, {"stock_moves": "click", "auto_play": True}):
        env = started(game, **keywords)
        before = env.state.records.tobytes()
        result = solve(env, nodes=20_000)
        assert env.state.records.tobytes() == before
        assert wins(env, result.actions) if result.verdict == "won" else not result.actions
        assert result.verdict != "unknown" or result.nodes >= 20_000


@pytest.mark.parametrize(
    ("game", "keywords"),
    [
        ("Klondike", {"stock_moves": "click", "prune": False}),
        ("Klondike", {"stock_moves": "click", "auto_play": True, "draw": 1}),
        ("DoubleKlondike", {"stock_moves": "click"}),
        ("DoubleCanfield", {}),
        ("Spider", {"suits": 1}),
        ("Whitehead", {"auto_play": True}),
        ("LaBelleLucie", {}),
        ("TowersOfHanoi", {}),
        ("Memo", {}),
    ],
)
def test_wins_from_the_middle_of_an_episode(game, keywords):
    env, rng, won = started(game, **keywords), np.random.default_rng(0), 0
    for seed in range(6):
        env.reset(seed=seed)
        for _ in range(4):
            if not env.state.end:
                env.step(rng.choice(env.state.allowed_actions()))
        result = solve(env, nodes=100_000)
        won += result.verdict == "won" and wins(env, result.actions)
    assert won >= 2


@pytest.mark.parametrize("game", ["DoubleKlondike", "MountOlympus"])
def test_lines_through_twin_piles_need_no_second_search(game):
    env, endings = started(game), set()
    for seed in range(20):
        env.reset(seed=seed)
        endings.add(Search(env.state, guide_for(env.game), MIN_MEMORY, Mode.FAST).run(20_000))
    assert ACCEPTED in endings
    assert REFUSED not in endings


def test_a_pair_from_a_direct_stock_becomes_clicks():
    pyramid = find_game("Pyramid")
    small = pyramid.but(
        pack=Pack(ranks=4), tableau=pyramid.tableau.but(deal=(1,) * 10), mechanic=Pairs(total=5)
    )
    env = started(small, redeals=None, open_stock=False, stock_moves="click")
    results = [(env.reset(seed=seed), env.clone(), solve(env, nodes=10**5)) for seed in range(10)]
    assert {result.verdict for _, _, result in results} == {"won", "lost"}
    assert all(wins(start, result.actions) for _, start, result in results if result.actions)


def test_known_freecell_deals():
    env = gym.make("solitaire_gym/FreeCell-v0")
    env.reset(options={"microsoft_deal": 617})
    assert wins(env.unwrapped, solve(env, nodes=10**6).actions)
    env.reset(options=LOST_FREECELL)
    assert solve(env.unwrapped.state, nodes=10**7).verdict == "lost"


def test_a_win_past_the_step_limit_is_unknown_and_a_loss_is_still_lost():
    env = started("FreeCell", step_limit=3)
    assert solve(env, nodes=10**6).verdict == "unknown"
    env.reset(options=LOST_FREECELL)
    assert solve(env, nodes=10**7).verdict == "lost"


def test_a_line_is_found_within_a_tight_step_limit():
    loose = len(solve(started("FreeCell"), nodes=10**6).actions)
    env = started("FreeCell", step_limit=loose - 1)
    assert wins(env, solve(env, nodes=10**6).actions)


def test_finished_episodes():
    env = started("FreeCell")
    for action in solve(env, nodes=10**6).actions:
        env.step(action)
    assert (solve(env).verdict, solve(env).actions) == ("won", ())
    env.reset(options={"position": env.position()})
    assert wins(env, solve(env).actions)

    env = started("FreeCell", step_limit=1)
    env.step(env.state.allowed_actions()[0])
    assert solve(env).verdict == "unknown"


def test_a_budget_in_nodes_repeats():
    env = started("Klondike")
    first = solve(env, nodes=50_000)
    solve(too_hard(), nodes=50_000)
    again = solve(env, nodes=50_000)
    assert (first.verdict, first.actions, first.nodes) == (
        again.verdict,
        again.actions,
        again.nodes,
    )


def test_the_time_limit_stops_the_search():
    result = solve(too_hard(), seconds=0.05)
    assert result.verdict == "unknown"
    assert 0.05 <= result.seconds < 1


def test_full_memory_is_no_proof_and_is_not_exceeded():
    env = too_hard()
    solve(env, nodes=1)
    tracemalloc.start()
    result = solve(env, nodes=10**6, memory=MIN_MEMORY)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.verdict == "unknown"
    assert result.nodes >= 10**6
    assert peak < MIN_MEMORY


def test_ctrl_c_stops_the_search(request):
    # A suite that was started in the background ignores the signal.
    request.addfinalizer(
        partial(signal.signal, SIGINT, signal.signal(SIGINT, signal.default_int_handler))
    )
    env = too_hard()
    solve(env, nodes=1)
    start = time.thread_time()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        solve(env, seconds=20)
    assert time.thread_time() - start < 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env: solve(env, seconds=0), "seconds"),
        (lambda env: solve(env, seconds=float("nan")), "seconds"),
        (lambda env: solve(env, nodes=0.5), "nodes"),
        (lambda env: solve(env, memory=1000), "memory"),
        (lambda env: solve(env.view()), "GameState"),
        (lambda env: solve(GameState(env.tables)), "no game yet"),
        (lambda env: Guide(greedy_turn=0, beam_turn=0), "both be 0"),
        (lambda env: winnable_deals("Golf", 0), "count"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(started("Golf"))


def test_winnable_deals_feed_an_environment():
    deals = winnable_deals("FreeCell", 8, cells=1)
    assert deals == sorted(set(deals))
    assert FIRST_TRAINING_DEAL <= deals[0] < deals[-1] - 8
    env = SolitaireEnv("FreeCell", deals=deals, cells=1)
    for seed in range(8):
        assert env.reset(seed=seed)[1]["deal"] in deals
        assert wins(env, solve(env, nodes=10**6).actions)


def test_winnable_deals_gives_up_with_what_it_found():
    with pytest.warns(UserWarning, match="of 60 Clock deals"):
        deals = winnable_deals("Clock", 30, first_deal=0, tries=60)
    assert 0 < len(deals) < 30
