"""Each source's own version of a game, beside the default."""

import pytest

from env_helpers.positions import Table, run, up_to
from solitaire_gym import SolitaireEnv, find_game, make_tables, source_versions
from solitaire_gym.games import BUILT_IN

A, B = "allgood", "as-solitaire"


def moves_changed(game, source, **position):
    """The moves that the source's version takes away, and those that it adds."""
    default, own = (Table(game, {"source": each}, **position).moves for each in (None, source))
    return default - own, own - default


def dealt(game, source):
    env = SolitaireEnv(game, source=source)
    env.reset(options={"deal": 0})
    return env.position()


def test_east_haven_fills_spaces_only_with_kings():
    position = {"tableau": ["<KS> QS", "<JS> KH"], "foundations": up_to("KC KD QH TS")}
    lost, _ = moves_changed("EastHaven", B, **position)
    kept = Table("EastHaven", {"source": B}, **position).moves
    assert "QS>t3" in lost and "KH>t3" in kept
    assert "QS>t3" in Table("EastHaven", {"source": A}, **position).moves


def test_canfield_fills_spaces_only_from_the_waste():
    position = {"tableau": ["KS QH"], "waste": "KH", "base_rank": "A"}
    position["foundations"] = up_to("KC KD JH QS")
    lost, _ = moves_changed("Canfield", A, **position)
    assert "QH>t2" in lost and "KH>t2" not in lost
    assert moves_changed("Canfield", B, **position) == (set(), set())


def test_scorpion_hides_four_cards_a_pile():
    hidden = [[pile.count("<") for pile in dealt("Scorpion", s)["tableau"]] for s in (A, B)]
    assert hidden == [[4, 4, 4, 4, 0, 0, 0], [3, 3, 3, 3, 0, 0, 0]]


@pytest.mark.parametrize(("source", "left"), [(A, 0), (B, 13)])
def test_scorpion_leaves_a_finished_run_on_the_table(source, left):
    tableau = ["KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S", "AS", *up_to("KC KD KH")]
    table = Table("Scorpion", {"source": source}, tableau=tableau).play("AS>t1")
    assert (len(table["tableau"][0].split()), table.info["score"]) == (left, 13)


def test_bakers_game_has_seven_piles_and_single_moves():
    sizes = [len(pile.split()) for pile in dealt("BakersGame", B)["tableau"]]
    assert sizes == [8, 8, 8, 7, 7, 7, 7]
    position = {"tableau": ["QS JS", "KS"], "foundations": up_to("KC KD KH TS")}
    assert moves_changed("BakersGame", B, **position)[0] == {"QS>t2"}


def test_sir_tommy_lays_out_the_aces():
    assert sorted(dealt("SirTommy", A)["foundations"]) == ["AC", "AD", "AH", "AS"]
    assert dealt("SirTommy", B)["foundations"] == ["", "", "", ""]


def test_golf_plays_nothing_on_a_king():
    position = {"tableau": ["QH"], "foundations": ["... KS"], "stock": "2C"}
    assert moves_changed("Golf", A, **position) == ({"QH>f1"}, set())
    assert moves_changed("Golf", B, **position) == (set(), set())


def test_pyramid_pairs_a_card_with_its_cover_or_hides_the_stock():
    position = {"tableau": ["6C", "7C"], "stock": "KH"}
    assert moves_changed("Pyramid", A, **position) == (set(), {"6C+7C"})
    assert moves_changed("Pyramid", B, **position) == ({"KH>out"}, set())


@pytest.mark.parametrize(
    ("game", "source"),
    [
        *(("Klondike", A), ("Klondike", B), ("ClassicKlondike", A), ("EastHaven", A)),
        *(("EastHaven", B), ("KingAlbert", A), ("KingAlbert", B), ("FlowerGarden", B)),
    ],
)
def test_no_card_comes_back_from_a_foundation(game, source):
    position = {"tableau": ["KH KS"], "foundations": up_to("KC KD QH QS")}
    assert "QH>t1" in moves_changed(game, source, **position)[0]


def test_nor_with_two_decks():
    position = {"tableau": ["KH KS"], "foundations": up_to("KC KC KD KD KH QH KS QS")}
    assert "QH>t1" in moves_changed("DoubleKlondike", A, **position)[0]


@pytest.mark.parametrize(
    ("game", "source"), [("Spiderette", A), ("Spiderette", B), ("WillOTheWisp", A)]
)
def test_a_space_does_not_block_the_deal(game, source):
    position = {"tableau": [run("A", "7S"), ""], "stock": run("8", "KS")}
    assert moves_changed(game, source, **position) == (set(), {"deal"})


def test_will_o_the_wisp_moves_blocks_of_mixed_suits():
    position = {"tableau": ["8S 7H", "9S"], "stock": "..."}
    position["tableau"] += [run("A", "KC"), run("A", "KD")]
    assert "8S>t2" in moves_changed("WillOTheWisp", A, **position)[1]


def test_nestor_pairs_a_reserve_card_only_with_the_tableau():
    position = {"tableau": ["5C", "5D"], "reserve": ["5H", "5S"]}
    assert moves_changed("Nestor", B, **position) == ({"5H+5S"}, set())


def test_diplomat_plays_the_waste_only_to_the_foundations():
    position = {
        "tableau": ["KS"],
        "waste": "KS QS",
        "foundations": up_to("KC KC KD KD KH KH QS JS"),
    }
    assert Table("Diplomat", {"source": B}, **position).moves_of("QS") == {"QS>f8"}
    assert Table("Diplomat", **position).moves_of("QS") > {"QS>f8", "QS>t1", "QS>t2"}


def test_gaps_redeals_only_once_every_gap_is_dead():
    rows = [
        "2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC --",
        "2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD --",
        "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH --",
        "2S 3S 4S 5S 6S 7S 8S 9S JS -- TS KS QS",
    ]
    tableau = [card.strip("-") for row in rows for card in row.split()]
    assert moves_changed("Gaps", A, tableau=tableau) == ({"redeal"}, set())
    assert moves_changed("Gaps", B, tableau=tableau) == (set(), set())
    assert Table("Gaps", {"source": A}, tableau=tableau).play("QS>t49").moves == {"redeal"}


@pytest.mark.parametrize(
    ("base", "tops", "tableau", "lost"),
    [
        ("7", "6C 6D 6H QS", ["2S 3S 4S 5S 6S KS", "AS"], {"KS>t2", "AS>t1"}),
        ("A", "KC KD KH --", ["2S 3S 4S 5S 6S KS", "AS", "7S 8S 9S TS JS QS"], {"KS>t2", "AS>t1"}),
        (None, "-- -- -- --", [*up_to("KC KD KH"), run("2", "KS"), "AS"], {"KS>t5", "AS>t4"}),
    ],
)
def test_chessboard_keeps_kings_and_aces_apart(base, tops, tableau, lost):
    position = {"tableau": tableau, "base_rank": base}
    position["foundations"] = up_to(tops.replace("--", "-"), base)
    assert moves_changed("Chessboard", A, **position) == (lost, set())


def test_a_rule_option_beside_the_source_wins():
    tables = make_tables("BakersGame", piles=9, source=B)
    assert tables.game == make_tables("BakersGame", piles=9, groups="single").game


def test_elsewhere_a_source_changes_nothing():
    changed = set()
    for game in BUILT_IN:
        for source in source_versions(game):
            if make_tables(game, source=source).game != game:
                changed.add(game.name)
    assert len(changed) == 18
    assert not changed & {"DoubleCanfield", "Spider", "Calculation", "FreeCell"}


@pytest.mark.parametrize(
    ("game", "source", "message"),
    [
        ("WillOTheWisp", B, "AS-Solitaire does not describe WillOTheWisp.*source='allgood'"),
        ("Nestor", A, "Allgood Solitaire does not describe Nestor.*source='as-solitaire'"),
        ("TriPeaks", A, "Neither source does"),
        (find_game("Klondike").variant("Mine"), A, "does not describe Mine"),
        ("Klondike", "pysol", "source must be one of 'allgood', 'as-solitaire'"),
    ],
)
def test_a_game_that_the_source_lacks_is_refused(game, source, message):
    with pytest.raises(ValueError, match=message):
        make_tables(game, source=source)
