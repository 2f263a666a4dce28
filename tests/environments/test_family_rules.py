"""Each family's distinctive rules, as positions. A pile is written from its bottom to its top."""

import pytest

from env_helpers.positions import Table, run, up_to


def test_klondike_builds_in_alternate_colours_and_gives_spaces_to_kings():
    table = Table(
        "Klondike",
        tableau=["KC QD JC", "<JD> KH", "", "QS"],
        foundations=up_to("TC TD TH TS"),
        stock="...",
    )
    assert table.moves == {"JC>f1", "KH>t3", "QS>t2", "TD>t1", "TH>t1", "deal"}
    assert table.play("KH>t3")["tableau"][:3] == ["KC QD JC", "JD", "KH"]


def test_klondike_turns_three_cards_and_then_the_waste_back_over():
    table = Table("Klondike", foundations=up_to("QC QD QH QS"), stock="KC KD KH KS")
    assert (table.play("deal")["stock"], table["waste"]) == ("KC", "KS KH KD")
    assert "redeal" not in table.moves
    assert table.play("deal", "redeal")["stock"] == "KC KD KH KS"


def test_miss_milligan_waives_a_run_once_the_stock_is_empty():
    foundations = up_to("KC KC KD JD KH KH KS QS")
    assert (
        "KS>c1"
        not in Table("MissMilligan", tableau=["KS QD"], foundations=foundations, stock="KD").moves
    )
    table = Table("MissMilligan", tableau=["KD KS QD"], foundations=foundations)
    assert table.play("KS>c1")["cells"] == ["KS QD"]


def test_canfield_builds_round_the_corner_and_fills_spaces_from_the_reserve():
    table = Table(
        "Canfield",
        tableau=["KH", "AS", "4D", "9C"],
        foundations=up_to("- 7D - -", base="7"),
        reserve=["<2C> <3C> <4C> <5C> <6C> <7C> <8C> <TC> <JC> <QC> <KC> <AC> 7S"],
        stock="...",
        base_rank="7",
    )
    assert table.moves == {"KH>t2", "7S>f4", "deal"}
    table.play("KH>t2")
    assert table["tableau"][:2] == ["7S", "AS KH"] and table["reserve"][0].endswith("<KC> AC")


def test_pants_has_no_wrap_and_its_spaces_wait_for_kings():
    table = Table(
        "Pants",
        tableau=["AS", "QH", "KC", "KH"],
        foundations=up_to("9C 9D 9H -"),
        reserve=["<KD> JD"],
        stock="...",
    )
    assert table.moves == {"AS>f4", "QH>t3", "deal"}
    assert table.play("QH>t3")["tableau"][1] == ""
    assert "JD>t2" not in table.moves


def test_elisabeth_founds_in_alternate_colours_and_its_reserve_plays_only_there():
    table = Table(
        "Elisabeth",
        tableau=["9S", "8C", "8H", *["2C 2D 2H 2S"] * 2, "3C 3D 3H 3S"],
        foundations=["7S"],
        reserve=["8D"],
        stock="...",
        base_rank="7",
    )
    assert table.moves_of("8") == {"8D>f1", "8H>f1", "8H>t1"}
    assert table["redeals_left"] == 2
    assert len(table.play("deal")["waste"].split()) == 1


@pytest.mark.parametrize("open_stock", [True, False])
def test_corners_plays_from_the_top_of_the_stock(open_stock):
    table = Table(
        "Corners",
        {"open_stock": open_stock},
        tableau=["9S", "2C", "2D", "2H", "2S"],
        foundations=up_to("- 7D - -", base="7"),
        stock="... 4C 8D",
        base_rank="7",
    )
    assert table.moves == ({"8D>f2", "8D>t1", "deal"} if open_stock else {"deal"})
    assert (
        table.play("deal").env.view().position()["stock"].endswith("4C" if open_stock else "<??>")
    )


def test_yukon_moves_a_card_with_whatever_lies_on_it():
    table = Table(
        "Yukon", tableau=["<KD> QH KS QC", "KC", "QD QS KH"], foundations=up_to("JC JD JH JS")
    )
    assert table.play("QH>t2")["tableau"][:2] == ["KD", "KC QH KS QC"]


def test_spider_builds_in_any_suit_and_moves_only_suit_runs():
    tableau = ["8S 7S 6H", "9H", "9S", "8H", "7H", "KS QS JS TS", "KH QH JH TH"]
    table = Table("Spiderette", tableau=tableau, stock=f"{run('A', '6S')} {run('A', '5H')}")
    assert table.moves_of("6H") == {"6H>t5"}
    assert not table.moves_of("7S") and not table.moves_of("8S")
    assert table.moves_of("8H") == {"8H>t2", "8H>t3"}


def test_a_finished_run_leaves_by_itself_and_turns_up_the_card_beneath():
    table = Table(
        "Spiderette",
        tableau=["<AH> KS QS JS TS 9S 8S 7S", "6S 5S 4S 3S 2S AS"],
        stock=run("2", "KH"),
    )
    assert table.play("6S>t1")["tableau"][:2] == ["AH", ""]
    assert (table.info["score"], table.reward) == (39, 13 / 52)


@pytest.mark.parametrize(
    ("on_table", "strict", "deals"), [(7, True, False), (6, True, True), (7, False, True)]
)
def test_a_space_blocks_spiders_deal_unless_there_are_too_few_cards_to_fill_it(
    on_table, strict, deals
):
    spades = run("A", "KS").split()
    tableau, stock = [" ".join(spades[:on_table])], " ".join(spades[on_table:])
    table = Table("Spiderette", {"strict_deal": strict}, tableau=tableau, stock=stock)
    assert ("deal" in table.moves) == deals


def test_scorpion_can_score_its_runs_where_they_lie():
    runs = [" ".join(reversed(run("A", top).split())) for top in ("KC", "KD", "KH", "QS")]
    table = Table("Scorpion", {"remove_runs": False}, tableau=[*runs, "KS"])
    assert table.info["score"] == 39
    assert table.play("QS>t5").info["is_success"] and table["tableau"][0] == runs[0]


@pytest.mark.parametrize(
    ("groups", "cells", "moves"),
    [
        ("cells", ["KC", "KD"], True),
        ("cells", ["KC", "KD", "QC"], False),
        ("supermove", ["KC", "KD", "QC"], True),
        ("single", [], False),
    ],
)
def test_freecell_moves_as_many_cards_as_it_has_room_for(groups, cells, moves):
    tableau = ["QH JC TD", "KS", "..."]
    table = Table(
        "FreeCell",
        {"groups": groups},
        tableau=tableau,
        cells=cells,
        foundations=up_to("TC 9D JH QS"),
    )
    assert ("QH>t2" in table.moves) == moves


def test_chessboards_first_card_up_chooses_the_base_rank():
    bottoms = ["TC TD", "TH TS", "JC JD", "JH JS", "QC QD", "QH QS", "KC KD", "KH", "KS"]
    tableau = [f"{b} {r}C {r}D {r}H {r}S" for b, r in zip(bottoms, "A23456789", strict=True)]
    table = Table("Chessboard", tableau=tableau)
    assert {f"{rank}S>f4" for rank in "A23456789"} <= table.moves
    assert table.play("5S>f4")["base_rank"] == "5"
    assert {move for move in table.moves if ">f" in move} == {"5H>f3", "6S>f4"}


def test_napoleon_fixes_one_direction_and_locks_a_cell_until_its_reserve_is_empty():
    tableau = [
        "8C",
        "6C",
        "8D",
        "6D",
        run("9", "5C"),
        run("9", "5D"),
        run("8", "6H"),
        run("8", "4S"),
    ]
    table = Table(
        "Napoleon",
        tableau=tableau,
        foundations=["7C", "7D", "7H", "7S"],
        reserve=["5S", ""],
        cells=["6S", ""],
        base_rank="7",
    )
    assert {"8C>f1", "6C>f1", "8D>f2", "6D>f2"} <= table.moves and not table.moves_of("6S")
    table.play("6C>f1", "5S>t8")
    assert {"6D>f2", "6S>f4"} <= table.moves and "8D>f2" not in table.moves


def test_cruel_regroups_in_fours_without_shuffling():
    table = Table("Cruel", tableau=["QC KC QD KD QH", "KH QS KS"], foundations=up_to("JC JD JH JS"))
    assert table.play("redeal")["tableau"][:3] == ["KC QD KD QH", "KH QS KS QC", ""]
    assert "redeal" not in table.moves


def test_the_merci_lifts_any_covered_card_once():
    table = Table(
        "ThreeShufflesAndADraw", tableau=["KC QD KD", "QC"], foundations=up_to("JC JD KH KS")
    )
    assert table.moves_of("lift") == {"lift KC", "lift QD"}
    assert table.play("lift KC")["tableau"][0] == "QD KD KC"
    assert table["mercis_left"] == 0 and not table.moves_of("lift")
    assert not table.play("redeal").moves_of("lift")


def test_shamrocks_hold_three_cards_at_most():
    table = Table(
        "Shamrocks", tableau=["KC KD QH", "KH QS", "JS", "KS"], foundations=up_to("QC QD JH TS")
    )
    assert table.moves_of("JS") == {"JS>f4", "JS>t2"}


def test_forty_thieves_moves_one_card_in_suit_and_passes_once():
    foundations = up_to("KC KC KD KD KH JH KS 9S")
    table = Table(
        "FortyThieves", tableau=["JS TS", "QS", "QH", "KH"], foundations=foundations, stock="KS"
    )
    assert not table.moves_of("JS") and "QS>t4" not in table.moves and "QH>t4" in table.moves
    assert not {"deal", "redeal"} & table.play("deal").moves


def test_calculation_lets_the_player_choose_among_its_four_sequences():
    table = Table("Calculation", foundations=["AC 2C 3C", "2D", "3D", "4D"], stock="... 4S")
    assert table.moves == {"4S>f1", "4S>f2", "4S>t1", "4S>t2", "4S>t3", "4S>t4"}
    assert not table.play("4S>t1").moves_of("4S>t")


def test_strategy_plays_itself_out_once_the_stock_is_placed():
    table = Table("Strategy", tableau=["KS"], foundations=up_to("KC KD KH TS"), stock="QS JS")
    assert not table.moves_of("JS>f")
    assert table.play("JS>t1", "QS>t1").info["score"] == 49
    table = Table("Strategy", tableau=["KS"], foundations=up_to("KC KD KH TS"), stock="QS JS")
    assert table.play("JS>t1", "QS>t2").info["is_success"]


def test_an_osmosis_row_takes_only_ranks_that_the_row_before_holds():
    table = Table(
        "Osmosis",
        foundations=["5H 9H 2H 3H 4H 6H 7H 8H AH JH QH KH", "5S"],
        reserve=["9S", "TS", "5C", "9D"],
        stock="...",
        base_rank="5",
    )
    assert table.moves == {"9S>f2", "5C>f3", "deal"}


@pytest.mark.parametrize(
    ("options", "moves"),
    [({}, {"QD>f1"}), ({"wrap": True}, {"QD>f1", "AS>f1"}), ({"dead_king": True}, set())],
)
def test_golf_takes_a_neighbour_of_the_top_card(options, moves):
    table = Table("Golf", options, tableau=["QD", "AS", "KC"], foundations=["... KH"], stock="5D")
    assert table.moves == moves | {"deal"}


@pytest.mark.parametrize("covered", [False, True])
def test_pyramid_pairs_uncovered_cards_that_add_to_13(covered):
    #     6C
    #   7D  KS
    table = Table("Pyramid", {"covered_pairs": covered}, tableau=["6C", "7D", "KS"], stock="7S 6H")
    assert table.moves == {"KS>out", "6H+7D", "deal"}
    assert ("6C+7D" in table.play("KS>out").moves) == covered


def test_monte_carlo_pairs_neighbours_and_closes_up():
    first_row, second_row = ["5C", "", "5D", "", "9C"], ["9D", "5H"]
    table = Table("MonteCarlo", tableau=first_row + second_row, stock="5S")
    assert table.moves == {"5C+5H", "5D+5H", "deal"}
    assert table.play("deal")["tableau"][:7] == ["5C", "5D", "9C", "9D", "5H", "5S", ""]


def test_aces_up_discards_a_card_that_a_higher_one_of_its_suit_outranks():
    table = Table("AcesUp", tableau=["AC", "KC", "AD 9H", "AH 2S"], stock="AS")
    assert table.moves == {"KC>out", "deal"}
