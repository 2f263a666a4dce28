"""The forms in which other programs write a board, and people type one."""

import json

import pytest

from env_helpers.boards import in_rows, position_in, read
from env_helpers.positions import run
from solitaire_gym import SolitaireEnv, View, find_game, make_tables

HEAD = "Founds: C-K S-T H-K D-Q\nFC: KD - - -\n"


def dealt(game, deal=1):
    env = SolitaireEnv(game)
    env.reset(options={"deal": deal})
    return env.position()


def spades_in(text):
    """The piles, numbered from 1, that hold the last three spades."""
    piles = position_in(text)["tableau"]
    return [number for number, pile in enumerate(piles, 1) if pile]


@pytest.mark.parametrize(
    ("piles", "filled"),
    [
        ("KS\n\nQS\n\n\nJS\n\n\n", [1, 3, 6]),
        ("\n\nKS\nQS\nJS\n\n\n\n", [3, 4, 5]),
        ("KS\n \t\nQS\n# a comment\nJS\n\n\n\n\n", [1, 3, 4]),
        pytest.param("KS\n\nQS\nJS\n\n\n\n\n\n\n\n", [1, 3, 4], id="spare lines at the end"),
        pytest.param("KS\n\nQS\nJS", [1, 3, 4], id="its end trimmed"),
        pytest.param("\nKS\n\n\n\nQS\n\nJS\n" + "\n" * 9, [1, 3, 4], id="double spacing"),
        pytest.param("KS\n\nQS\n\nJS\n" + "\n:\n" * 5, [1, 2, 3], id="merely between piles"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_blank_line_is_an_empty_pile_if_the_count_needs_it(piles, filled, line_end):
    assert spades_in((HEAD + piles).replace("\n", line_end)) == filled


@pytest.mark.parametrize(
    ("piles", "message"),
    [
        ("KS\n\nQS\n\nJS\n:\n:\n:\n:\n", r"line 4 \(pile 2\); or line 6 \(pile 3\)"),
        ("\nKS\nQS\nJS\n:\n:\n:\n:\n\n", r"line 11 \(pile 8\); or line 3 \(pile 1\)"),
        ("KS\nQS\nJS\n", "3 piles, and FreeCell has 8"),
    ],
)
def test_blank_lines_that_could_be_either_are_refused(piles, message):
    with pytest.raises(ValueError, match=message):
        read(HEAD + piles)


def test_a_deal_typed_in_rows_is_not_taken_for_seven_piles():
    piles = [pile.split() for pile in dealt("FreeCell")["tableau"]]
    rows = [" ".join(pile[i] for pile in piles if i < len(pile)) for i in range(7)]
    with pytest.raises(ValueError, match="line 1 could be a pile, or the deal's first row"):
        read("\n".join(rows) + "\n\n")


def test_the_missing_cards_lie_under_golfs_top_card():
    found = position_in("Talon: 2C 3C\nFoundations: QD\n: KS JH\n" + ":\n" * 6, "Golf")
    assert (found["stock"], found["foundations"][0][-2:]) == ("3C 2C", "QD")
    assert len(found["foundations"][0].split()) == 48


def test_under_black_holes_top_card_they_lie_in_an_order_of_play():
    rest = [run("5", "8C"), run("5", "8D"), run("5", "8H"), run("5", "8S")]
    cards = " ".join(rest).split()
    piles = "".join(f": {' '.join(cards[i::17])}\n" for i in range(17))
    with pytest.raises(ValueError, match=r"cannot all lie beneath 4H on foundations\[0\] \(line 1"):
        read("Foundations: 4H\n" + piles, "BlackHole")
    position = dealt("BlackHole")
    cards = " ".join(position["tableau"]).split()
    cards = [card for card in cards if card not in ("KH", "AD", "2C", "3C", "2D")]
    piles = "".join(f": {' '.join(cards[i::17])}\n" for i in range(17))
    found = position_in("Foundations: 2D\n" + piles, "BlackHole")
    assert found["foundations"] == ["AS KH AD 2C 3C 2D"]


def test_top_cards_fix_the_base_rank_if_only_one_fits():
    text = "Foundations: 6C 6D 6H 4S\nReserve: <??> 5S\n" + ":\n" * 4
    written = read(text, "Canfield", unknown_cards=True).start["position"]
    found = View.from_position(make_tables("Canfield"), written).position()
    assert (found["base_rank"], found["foundations"][3]) == ("7", run("7", "4S"))


def test_top_cards_with_two_readings_are_refused():
    """Each suit is complete, whichever way it was built."""
    with pytest.raises(ValueError, match=r"could run 5C to 6C.*base rank 5\), or 7C to 6C"):
        read("Foundations: 6C 6D 6H 6S\n" + ":\n" * 8, "Napoleon")


def test_only_what_lies_between_the_markers_is_read():
    board = f"[START BOARD]\n{HEAD}: KS\n: QS\n: JS\n" + ":\n" * 5 + "[END BOARD]\n"
    assert spades_in(f"Solved!\n\n{board}\nInfo: Card moved is JS\n") == [1, 2, 3]
    assert spades_in(board.lower()) == [1, 2, 3]
    with pytest.raises(ValueError, match="line 1 starts one board and line 13 another"):
        read(board * 2)


def test_the_waste_comes_before_the_arrows_with_its_top_card_first():
    board = "Foundations: H-K C-K D-K S-8\nTalon: {}\n: KS\n" + ":\n" * 6
    found = position_in(board.format("9S TS ==> JS QS <=="), "Klondike")
    assert (found["waste"], found["stock"]) == ("TS 9S", "QS JS")
    with pytest.raises(ValueError, match="line 2: with arrows"):
        read(board.format("==> 9S TS <== JS QS"), "Klondike")
    with pytest.raises(ValueError, match="line 10: line 2 already gave the waste"):
        read(board.format("9S ==> JS QS <==") + "Waste: TS", "Klondike")


def test_solvitaire_writes_a_face_down_card_in_lower_case_where_there_are_any():
    done = [f"{rank}{suit}" for suit in "CDH" for rank in range(1, 14)] + run("A", "9S").split()
    deal = {"tableau piles": [["10s", "JS"], *[[]] * 6], "foundations": done, "stock": ["ks", "qs"]}
    found = position_in(json.dumps(deal), "Klondike")
    assert (found["tableau"][0], found["stock"]) == ("<TS> JS", "KS QS")
    assert position_in(json.dumps(deal), "Whitehead")["tableau"][0] == "TS JS"


@pytest.mark.parametrize("game", ["BeleagueredCastle", "BlackHole"])
def test_a_deal_need_not_list_the_cards_that_begin_its_foundations(game):
    position = dealt(game)
    deal = {"tableau piles": [pile.split() for pile in position["tableau"]]}
    assert position_in(json.dumps(deal), game) == position
    assert position_in("\n".join(position["tableau"]), game) == position


def test_solvitaires_hole_and_sequences():
    golf, gaps = dealt("Golf"), dealt("Gaps")
    deal = {"tableau piles": [pile.split() for pile in golf["tableau"]]}
    deal |= {"hole": golf["foundations"][0], "stock": golf["stock"].split()}
    assert position_in(json.dumps(deal), "Golf") == golf
    rows = [[card or "AS" for card in gaps["tableau"][i : i + 13]] for i in range(0, 52, 13)]
    assert position_in(json.dumps({"sequences": rows}), "Gaps") == gaps


@pytest.mark.parametrize(
    "typed",
    [
        "6C\n7C -- \n-- -- --",
        "  6C\n7C",
        "      6C\n    7C  ..\n\n",
    ],
)
def test_a_pyramid_late_in_the_game(typed):
    assert position_in(typed, "Pyramid")["tableau"][:4] == ["6C", "7C", "", ""]


def test_spacing_places_the_cards_of_a_short_row():
    typed = "    6C\n  7C  KD\n        KH"
    assert position_in(typed, "Pyramid")["tableau"][:6] == ["6C", "7C", "KD", "", "", "KH"]
    assert position_in("6C\n7C KD\n5S 8S KH", "Pyramid")["tableau"][5] == "KH"
    gaps = dealt("Gaps")
    assert position_in(in_rows(find_game("Gaps"), gaps, gap=""), "Gaps") == gaps


@pytest.mark.parametrize(
    ("game", "typed", "message"),
    [
        ("Pyramid", "6C\n7C KD\nKH", "line 3 fills 1 of 3 places, and could be KH -- -- or -- KH"),
        ("Pyramid", "6C\n7C KD KH", "line 2 has 3 places, and row 2 of Pyramid has 2"),
        ("Pyramid", "6C\n7C\nKD KH KS", "wherever the gaps are, a card overlaps one"),
        ("MonteCarlo", "2C 2D 3C 3D", "could be 2C 2D 3C 3D -- or 2C 2D 3C -- 3D"),
        ("Gaps", "2C 3C\n2D 3D", "2 rows, and Gaps has 4"),
    ],
)
def test_rows_that_leave_a_doubt_are_refused(game, typed, message):
    with pytest.raises(ValueError, match=message):
        read(typed, game)


def test_one_card_places_may_be_typed_in_any_rows():
    found = position_in("7H 7S -\nKC - -\n- - KD", "SimplePairs")
    assert found["tableau"] == ["7H", "7S", "", "KC", "", "", "", "", "KD"]


UNKNOWN = "Foundations: H-K C-K D-K S-7\nTalon: ?? 9S\nWaste: ?? TS\n<??> JS\n" + ":\n" * 6


def test_unknown_cards_are_for_hints_alone():
    written = read(UNKNOWN, "Klondike", unknown_cards=True).start["position"]
    found = View.from_position(make_tables("Klondike", stock_moves="click"), written).position()
    assert (found["tableau"][0], found["stock"]) == ("<??> JS", "<9S> <??>")
    with pytest.raises(ValueError, match="needs every card, and the position has 3 unknown"):
        read(UNKNOWN, "Klondike")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("?? 9S", "9S", "2 cards are written as \\?\\?, and 3 are missing: 8S QS KS"),
        ("?? 9S", "?? ?? 9S", "4 cards are written as"),
        ("?? TS", "TS ??", r"waste \(line 3\) has \?\? for a card that lies face up"),
        ("<??> JS", "JS ??", r"tableau\[0\] \(line 4\) has \?\? face down on top"),
    ],
)
def test_unknown_cards_must_fit(old, new, message):
    with pytest.raises(ValueError, match=message):
        read(UNKNOWN.replace(old, new), "Klondike", unknown_cards=True)


def test_listed_discards_are_not_among_the_unknown_cards():
    tables = make_tables("SimplePairs")
    position = {"tableau": ["7H", *run("A", "6C").split(), "8C", "9C"], "stock": "?? " * 9}

    def sevens(**more):
        views = (View.from_position(tables, position | more, seed) for seed in range(20))
        stocks = (view.sample(0).position()["stock"].split() for view in views)
        return {card for stock in stocks for card in stock if card[0] == "7"}

    assert sevens() == {"7C", "7D", "7S"}
    assert sevens(discards="7C 7D") == {"7S"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AS\n" * 300_000, "at most 2,000 lines"),
        ("AS " * 300_000, "line 1: it is over the limit of 2,000 characters"),
        (json.dumps({"tableau piles": [["AS"] * 100_000]}), "expected a list of cards"),
    ],
    ids=["lines", "line", "json"],
)
def test_a_board_too_large_to_be_one_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, "FreeCell")
