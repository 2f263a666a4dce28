import json

import pytest

from env_helpers.boards import position_in, read
from solitaire_agents import Replay, evaluate, load_game, save_position
from solitaire_agents.files.documents import MAX_FILE_BYTES
from solitaire_gym import SolitaireEnv, all_games, find_game

MICROSOFT_24 = """\
4C 2C 9C 8C QS 4S 2H
5H QH 3C AC 3H 4H QD
QC 9S 6H 9H 3S KS 3D
5D 2S JC 5C JH 6D AS
2D KD TH TC TD 8D
7H JS KH TS KC 7C
AH 5S 6S AD 8H JD
7S 6C 7D 4D 8S 9D
"""


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text,
        str.lower,
        lambda text: text.replace("T", "10").replace("A", "1"),
        lambda text: text.translate(str.maketrans("CDHS", "♣♦♥♠")),
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("\n", "\r").replace(" ", ",\t"),
        lambda text: "# Deal 24\nFoundations: H-0 C-0 D-0 S-0 \nFreecells:   \n" + text,
        lambda text: "".join(f": {line}\n" for line in text.splitlines()),
    ],
)
def test_a_board_as_people_type_it(retype):
    env = SolitaireEnv("FreeCell")
    env.reset(options={"microsoft_deal": 24})
    assert position_in(retype(MICROSOFT_24)) == env.position()


def test_a_board_late_in_the_game():
    found = position_in("Founds: H-K c-10 D-Q S-J\nFC: - KD\n: KC QC JC\n:\nKS QS\n" + ":\n" * 5)
    assert [pile[-2:] for pile in found["foundations"]] == ["TC", "QD", "KH", "JS"]
    assert found["cells"] == ["", "KD", "", ""]
    assert found["tableau"][:3] == ["KC QC JC", "", "KS QS"]


def test_a_talon_lists_the_next_card_first():
    board = "Foundations: H-K C-K D-K S-8\nTalon: 9S TS JS\n<QS> KS\n" + ":\n" * 6
    found = position_in(board, "Klondike")
    assert (found["stock"], found["tableau"][0]) == ("JS TS 9S", "<QS> KS")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MICROSOFT_24.replace("9S", "9X"), "line 3: '9X' is not a card"),
        ("\n" + MICROSOFT_24.replace("9D", "4C"), r"1 of 4C.*\(line 2\).*\(line 9\)"),
        (MICROSOFT_24.replace(" 9D", ""), "missing.*9D"),
        (MICROSOFT_24 + "AS", "9 piles, and FreeCell has 8"),
        ("Cellar: AS\n" + MICROSOFT_24, "line 1: 'cellar' is not a heading"),
        ("FC: -\nFC: -\n" + MICROSOFT_24, "line 2: line 1 already"),
        ("Talon: AS\n", "line 1: FreeCell has no stock"),
        ("Foundations: H-14\n", "line 1: 'H-14' is not a foundation"),
        ("FC: AS 2S 3S 4S 5S", "line 1: 5 cards are in cells"),
        (" \n", "empty"),
        (b"4C\n\xff", "line 2 is not UTF-8"),
        ('{\n"game": "Golf",,}', "line 2, column 16"),
        ('{"tableau": [], "tableau": []}', "'tableau' is given twice"),
        ('{"tableau": []}', "does not name its game"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(" " * (MAX_FILE_BYTES + 1), "over the limit", id="large"),
    ],
)
def test_a_wrong_file_gets_its_line_and_cause(text, cause):
    with pytest.raises(ValueError, match=f"^file: .*{cause}"):
        read(text)


def test_every_games_position_survives_a_file(tmp_path):
    for game in all_games():
        env = SolitaireEnv(game)
        env.reset(options={"deal": 3})
        save_position(tmp_path / "position.json", env)
        assert load_game(tmp_path / "position.json").env().position() == env.position()


def test_a_position_file_keeps_rule_options_and_locates_a_bad_pile(tmp_path):
    env = SolitaireEnv("Klondike", draw=1, prune=False)
    env.reset(options={"deal": 3})
    save_position(tmp_path / "position.json", env)
    assert load_game(tmp_path / "position.json").keywords == {"draw": 1}
    assert position_in(json.dumps(env.position()), "Klondike") == env.position()
    text = (tmp_path / "position.json").read_text().replace(env.position()["tableau"][2], "ZZ")
    line = text[: text.index("ZZ")].count("\n") + 1
    with pytest.raises(ValueError, match=rf"tableau\[2\] \(line {line}\), 'ZZ' is not a card"):
        read(text)


def test_a_replay_from_a_position_repeats_its_shuffles(tmp_path):
    env = SolitaireEnv("LaBelleLucie")
    env.reset(options={"deal": 1})
    start, actions = {"position": env.position()}, []
    env.reset(seed=9, options=start)
    while not env.state.end:
        actions.append(env.state.allowed_actions()[-1])
        env.step(actions[-1])
    assert env.position()["redeals_left"] == 0
    Replay(env.game, {}, start, actions, seed=9).save(tmp_path / "game.json")
    assert load_game(tmp_path / "game.json").env().position() == env.position()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 2, and this release reads version 1"),
        ({"actions": [0, "x"]}, "move 2 is 'x'"),
        ({"actions": [9999]}, "move 1 cannot be played: Action 9999 is out of range"),
        ({"actions": [0] * 100_001}, "over the limit"),
        ({"keywords": {"render_mode": "human"}}, "no option 'render_mode'"),
        ({"start": {}}, "must hold a deal"),
        ({"sead": 1}, "Did you mean 'seed'"),
        ({"game": "Yukon"}, "a game of Yukon, not Golf"),
    ],
)
def test_a_wrong_replay(tmp_path, change, cause):
    evaluate("Golf", "random", deals=1).replay(0).save(tmp_path / "game.json")
    data = json.loads((tmp_path / "game.json").read_text())
    with pytest.raises(ValueError, match=cause):
        read(json.dumps(data | change), "Golf")


def test_saving_replaces_only_a_replay(tmp_path):
    replay, path = Replay(find_game("Golf"), {}, {"deal": 1}), tmp_path / "game.json"
    replay.save(path)
    replay.save(path)
    path.write_text(MICROSOFT_24)
    with pytest.raises(ValueError, match="exists and is not a replay"):
        replay.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == [MICROSOFT_24]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("theirs", "ours"),
    {
        "freecell": "FreeCell",
        "bakers_game": "BakersGame",
        "eight_off": "EightOff",
        "seahaven": "SeahavenTowers",
        "bakers_dozen": "BakersDozen",
        "klondike": "Klondike",
        "thumb_and_pouch": "ThumbAndPouch",
        "yukon": "Yukon",
        "simple_simon": "SimpleSimon",
        "beleaguered_castle": "BeleagueredCastle",
        "streets_and_alleys": "StreetsAndAlleys",
        "fan": "Fan",
        "black_hole": "BlackHole",
        "golf": "Golf",
    }.items(),
)
def test_the_boards_that_pysol_cards_prints(theirs, ours):
    dealing = pytest.importorskip("pysol_cards.deal_game")
    from pysol_cards.cards import CardRenderer
    from pysol_cards.random import RandomBase

    for number in range(1, 21):
        deal = dealing.Game(theirs, number, RandomBase.DEALS_PYSOLFC)
        found = position_in(deal.calc_layout_string(CardRenderer(number % 2)), ours)
        written = CardRenderer(True).l_concat
        assert found["tableau"] == [written(pile) for pile in deal.board.columns.cols]
        assert found.get("stock", "") == written(getattr(deal.board, "talon", [])[::-1])
