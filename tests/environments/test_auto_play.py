"""Auto play sends up the cards that are safe, and no others."""

import pytest

from env_helpers.play import assert_same, every_game, random_states, rng_for
from env_helpers.positions import Table, up_to
from solitaire_agents import solve
from solitaire_gym import SolitaireEnv, States, find_game
from solitaire_gym.constants import TRANSFER

AUTO = {"auto_play": True}


@pytest.mark.parametrize(
    ("game", "options", "others", "safe"),
    [
        # The foundations of clubs, diamonds and spades, when 9H becomes playable.
        ("FreeCell", {}, "8C 4D 8S", True),
        ("FreeCell", {}, "7C 6D 7S", True),
        ("FreeCell", {}, "7C 5D 8S", False),
        ("FreeCell", {}, "6C KD KS", False),
        ("FreeCell", {"worry_back": True}, "8C 5D 8S", False),
        ("FreeCell", {"worry_back": True}, "8C 7D 8S", True),
        ("FreeCell", {"wrap": True}, "KC QD KS", False),
        ("Yukon", {}, "8C 4D 8S", True),
        ("Yukon", {}, "7C QD 8S", False),
        ("BakersGame", {}, "QC 2D QS", True),
        ("Whitehead", {}, "QC 8D 2S", True),
        ("Whitehead", {}, "KC 7D KS", False),
        ("StreetsAndAlleys", {}, "7C 7D 7S", True),
        ("StreetsAndAlleys", {}, "KC 6D KS", False),
        ("Fortress", {}, "KC QD KS", False),
        ("LaBelleLucie", {"redeals": 0}, "QC TD QS", True),
        ("LaBelleLucie", {}, "QC TD QS", False),
        ("Cruel", {}, "QC TD QS", False),
    ],
)
def test_a_playable_card_goes_up_only_when_safe(game, options, others, safe):
    clubs, diamonds, spades = others.split()
    foundations = up_to(f"{clubs} {diamonds} 7H {spades}")
    tableau = ["9H 8H", "KH QH JH TH", *buried(foundations)]
    table = Table(game, AUTO | options, tableau=tableau, foundations=foundations)
    assert table["tableau"][0] == "9H 8H", "auto play does not run at reset"
    assert ("9H" in table.play("8H>f3")["foundations"][2]) == safe


def buried(foundations):
    """The rest of each suit but hearts, in piles of up to six, the lowest card at the bottom."""
    suits = [up_to("K" + pile[1])[0].removeprefix(pile).split() for pile in foundations]
    del suits[2]
    return [" ".join(suit[i : i + 6]) for suit in suits for i in range(0, len(suit), 6)]


@pytest.mark.parametrize(("twin", "safe"), [("8H", True), ("7H", False)])
def test_with_two_decks_a_card_leaves_room_for_its_twin(twin, safe):
    foundations = up_to(f"KC KC KD KD 8H {twin} KS QS")
    table = Table("FortyThieves", AUTO, tableau=["9H KS"], foundations=foundations, stock="...")
    assert (table.play("KS>f8")["tableau"][0] == "") == safe


@pytest.mark.parametrize(
    ("keywords", "taken"),
    [({"draw": 1}, True), ({"draw": 3}, False), ({"draw": 1, "stock_moves": "direct"}, False)],
)
def test_the_waste_is_played_only_when_it_is_drawn_a_click_at_a_time(keywords, taken):
    position = {
        "tableau": ["KC"],
        "foundations": up_to("QC QD KH QS"),
        "stock": "KD",
        "waste": "KS",
    }
    assert (Table("Klondike", AUTO | keywords, **position).play("KC>f1")["waste"] == "") == taken


@pytest.mark.parametrize(("stock", "under", "won"), [("", "KS ", True), ("KS", "", False)])
def test_nothing_goes_up_while_a_space_could_still_fill_itself(stock, under, won):
    table = Table(
        "Congress",
        AUTO,
        tableau=[f"{under}QC QS", "KC", "KC", "KD", "KD", "KH", "KH", "KS"],
        foundations=up_to("QC JC QD QD QH QH QS JS"),
        stock=stock,
    )
    assert table.play("QS>f8").info["score"] == (104 if won else 95)


def test_a_card_that_would_go_straight_back_up_cannot_come_down():
    position = {"tableau": ["KS", "KC"], "foundations": up_to("QC KD QH QS"), "stock": "KH"}
    assert "QH>t1" in Table("Klondike", **position).moves
    assert "QH>t1" not in Table("Klondike", AUTO, **position).moves


def test_osmosis_adds_to_a_begun_row_and_begins_none():
    table = Table(
        "Peek",
        AUTO,
        foundations=["5H", "", "", ""],
        reserve=["9H 2H", "5S", "AC 2C 3C 4C 6C 7C 8C", "AD 2D 3D 4D 6D 7D 8D"],
        stock="...",
        base_rank="5",
    )
    assert table.play("2H>f1")["foundations"] == ["5H 2H 9H", "", "", ""]


@pytest.mark.parametrize(
    "game", ["Alaska", "Canfield", "Agnes", "Calculation", "Elisabeth", "Golf", "Carpet", "Pyramid"]
)
def test_auto_play_does_nothing_where_no_move_is_known_to_be_safe(game):
    envs = [SolitaireEnv(game, auto_play=flag) for flag in (False, True)]
    for pair in zip(*(random_states(env, rng_for(game), 300) for env in envs), strict=True):
        assert_same(*(state.observation() for state in pair))


ALL = {"auto_play": "all"}


def test_all_sends_up_a_card_that_is_still_needed():
    position = {"tableau": ["9H 8H", "KH QH JH TH", "KC QC JC TC 9C 7C 8C"]}
    position["foundations"] = up_to("6C KD 7H KS")
    safe, every = (Table("FreeCell", each, **position).play("8H>f3") for each in (AUTO, ALL))
    assert (safe["tableau"][0], every["tableau"][:2]) == ("9H", ["", ""])


def test_all_can_lose_a_game_that_could_be_won():
    """Only 3H can take 2S off the ace."""
    tableau = ["AS 2S", "3H", "2H", "KS QS JS TS 9S 8S 7S", "6S 5S 4S 3S"]
    position = {"tableau": tableau, "foundations": up_to("KC KD AH -"), "stock": "..."}
    plain, every = (Table("Klondike", each, **position) for each in ({}, ALL))
    assert solve(every.env, nodes=10_000).verdict == "won"
    assert solve(plain.play("2H>f3").env, nodes=10_000).verdict == "won"
    assert solve(every.play("2H>f3").env, nodes=10_000).verdict != "won"


@every_game
def test_all_leaves_no_card_that_could_go_up_or_is_refused(game):
    if game in ("Calculation", "Precedence", "Windmill") or not find_game(game).foundations:
        with pytest.raises(ValueError, match=f"auto_play='all' .* in {game}"):
            SolitaireEnv(game, **ALL)
        return
    env = SolitaireEnv(game, **ALL, prune=False)
    foundations = env.tables.layout.zones["foundations"]
    for state in random_states(env, rng_for(game), 30):
        moves = [state.move(action) for action in state.allowed_actions()]
        transfers = {(move.source, move.target) for move in moves if move.kind == TRANSFER}
        assert not any(source in foundations for source, _ in transfers)
        assert state.records["fresh"] or not any(target in foundations for _, target in transfers)


def test_it_is_off_where_a_card_could_carry_off_one_that_is_dealt_on_it():
    def scores(**keywords):
        states = States.dealt("EastHaven", range(50), **keywords)
        for _ in range(5):
            states.step(states.masks().argmax(1))
        return states.scores.tolist()

    assert scores(auto_play=True) != scores()
    assert scores(auto_play=True, groups="any") == scores(groups="any")
