"""Hints: what they may know, what they say, and where following them leads."""

from functools import partial

import numpy as np
import pytest

from env_helpers.play import PLAIN_RULES, every_game, random_states, rng_for
from env_helpers.positions import up_to
from solitaire_agents import Replay, hint, make, solve
from solitaire_agents.hints import chances
from solitaire_agents.hints.advising import Adviser
from solitaire_agents.hints.situations import Situation
from solitaire_agents.terminal.typed_moves import UndoableGame
from solitaire_gym import SolitaireEnv, View, find_game
from solitaire_gym.constants import WON


@pytest.fixture
def few_playouts(monkeypatch):
    monkeypatch.setattr(chances, "_BATCH", 6)
    monkeypatch.setattr(chances, "_BATCHES", 1)


def dealt(game, deal=0, **keywords):
    env = SolitaireEnv(game, **keywords)
    env.reset(options={"deal": deal})
    return env


def test_the_chance_is_that_of_the_unknown_card():
    """Any of the eight fours and sixes wins, among 50 cards."""
    position = {"tableau": ["5C", *[""] * 6], "foundations": ["... KS"], "stock": "??"}
    (only,) = hint(position, "Golf")
    assert only.move == "turn the next card onto the foundation"
    assert only.chance == pytest.approx(8 / 50, abs=0.07)
    assert not only.proved


def test_with_every_card_known_the_solver_decides():
    position = {"tableau": ["QH", "KD JC", *[""] * 5], "foundations": ["... KS"], "stock": "TS"}
    found = [(each.move[:7], each.chance, each.proved) for each in hint(position, "Golf")]
    assert found == [("turn th", 1, True), ("move QH", 0, True)]


def test_a_move_from_the_stock_comes_with_its_turns(few_playouts):
    position = {"tableau": ["<??> 9S", "<??> 8S", *[""] * 5], "stock": "QS 7S KS"}
    position["foundations"] = up_to("KC KD KH 6S")
    best, *_ = hint(position, "Klondike", draw=1)
    assert best.move.startswith("draw from the stock 2 times, then move 7S from the waste")
    assert len(best.actions) == 3


@pytest.mark.parametrize("game", ["Klondike", "Spiderette", "Golf"])
def test_hints_owe_nothing_to_the_unseen_cards(game, few_playouts):
    state = dealt(game, **PLAIN_RULES).state
    positions = [state.resampled(seed).position() for seed in (1, 2)]
    assert positions[0] != positions[1]
    envs = [SolitaireEnv(game, **PLAIN_RULES) for _ in positions]
    for env, position in zip(envs, positions, strict=True):
        env.reset(options={"position": position})
    assert hint(envs[0]) == hint(envs[1])


def test_a_whole_deal_keeps_its_secrets_unless_thoughtful(few_playouts):
    state = dealt("Klondike", 7).state
    one, other = (state.resampled(seed).position() for seed in (1, 2))
    assert hint(one, "Klondike") == hint(other, "Klondike")
    assert hint(state.position(), "Klondike", thoughtful=True, count=1)[0].proved


def test_a_known_card_is_used_though_it_lies_face_down():
    position = {"tableau": ["<KS> <??> JS", "<??> TS", *[""] * 5]}
    view = View.from_position(
        dealt("Klondike").tables, position | {"foundations": up_to("KC KD KH 8S")}
    )
    bottoms = {view.sample(seed).position()["tableau"][0] for seed in range(20)}
    assert bottoms == {"<KS> <QS> JS", "<KS> <9S> JS"}


def test_memo_remembers_the_cards_that_are_named():
    tableau = ["<7H>", "<??>", "<7S>", "<??>", *[""] * 48]
    assert hint({"tableau": tableau}, "Memo")[0].move in ("turn up place 1", "turn up place 3")


def check_any_view(game, **keywords):
    env = SolitaireEnv(game, **keywords)
    *_, state = random_states(env, rng_for(game), 20)
    if env.describe(state.allowed_actions()[0]) == "pass":
        return
    for start, arguments in ((View(state), {}), (View(state).position(), {"game": game})):
        found = hint(start, count=2, **arguments)
        assert [each.chance for each in found] == sorted((h.chance for h in found), reverse=True)
        assert all(0 <= each.chance <= 1 for each in found)
    assert state.action_mask()[hint(View(state), count=1)[0].actions[0]]


@pytest.mark.parametrize("game", ["Canfield", "Pyramid", "Findit", "TriPeaks", "Accordion"])
def test_any_view_and_what_it_writes_gets_a_hint(game, few_playouts):
    check_any_view(game)


@pytest.mark.slow
@every_game
def test_in_every_game(game, few_playouts):
    check_any_view(game)


@pytest.mark.parametrize("game", ["Klondike", "FreeCell"])
def test_following_the_hints_wins(game, few_playouts):
    """In Klondike, from where the solver has left two cards face down."""
    state = dealt(game, 7, stock_moves="click", stall_limit=None, step_limit=400).state
    for action in solve(state, nodes=100_000).actions:
        if "".join(state.position()["tableau"]).count("<") > 2:
            state.step(action)
    adviser = Adviser(partial(make, "search", nodes=50))
    while not state.end:
        state.force(adviser.hints(Situation.of_view(View(state)), 1)[0].actions[0])
    assert state.end == WON


def test_another_agents_hints_never_go_in_circles(few_playouts):
    played = UndoableGame(Replay(find_game("TowersOfHanoi"), PLAIN_RULES, {"deal": 0}))
    seen = [played.state.position()]
    for _ in range(6):
        played.play(
            hint(played.replay(), agent=lambda view: view.allowed_actions()[0])[0].actions[0]
        )
        assert played.state.position() not in seen
        seen.append(played.state.position())


UNSEEN_KING = {"foundations": up_to("KC KD KH QS"), "stock": "??"}


@pytest.mark.parametrize(
    ("start", "arguments", "message"),
    [
        ({"tableau": []}, {}, "does not name its game"),
        ({"foundations": up_to("KC KD KH KS")}, {"game": "FreeCell"}, "The game is over"),
        (UNSEEN_KING, {"game": "Klondike", "thoughtful": True}, "has unknown ones"),
        (UNSEEN_KING, {"game": "Klondike", "stock_moves": "direct"}, "need stock_moves='click'"),
        (np.zeros(3), {}, "hint takes a file's path"),
        ({}, {"count": 0}, "count must be"),
    ],
)
def test_a_mistake_is_named(start, arguments, message):
    with pytest.raises(ValueError, match=message):
        hint(start, **arguments)
