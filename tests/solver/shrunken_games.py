"""Games small enough to search with no shortcut at all, and that search."""

from collections import deque

from solitaire_gym import GameState, find_game
from solitaire_gym.constants import WON
from solitaire_gym.rules import (
    ACE,
    ALTERNATE_COLORS,
    ANY_SUIT,
    BASE_RANK,
    Covering,
    Foundation,
    Foundations,
    Pack,
    Pairs,
    Stock,
    in_suit,
    up,
)
from solitaire_gym.tables.options import with_options

PLAIN = {"prune": False, "stock_moves": "click", "auto_play": False}
NO_LIMITS = {"stall_limit": None, "step_limit": None}
TWO_ACES = Foundations((Foundation(ACE, up(ANY_SUIT)),) * 2)
BY_COLOR = (Foundation(BASE_RANK, up(ALTERNATE_COLORS)),) * 4


def shrink(name, ranks, deal=None, *, suits="CDHS", reserve=None, cells=None, **options):
    game = with_options(find_game(name), options)
    game = game.but(pack=Pack(game.pack.copies, suits, ranks), microsoft_deals=False, layout=None)
    if deal:
        game = game.but(tableau=game.tableau.but(deal=deal))
    if reserve:
        game = game.but(reserve=game.reserve.but(deal=reserve))
    if cells:
        game = game.but(cells=game.cells.but(count=cells, dealt=0))
    if game.foundations and suits != "CDHS":
        piles = tuple(pile for pile in game.foundations.piles if pile.suit in suits)
        game = game.but(foundations=game.foundations.but(piles=piles))
    return game


SHRUNKEN = {
    "klondike": shrink("Klondike", 5, (3, 4, 4)),
    "klondike, no take-backs": shrink("Klondike", 5, (4, 4, 4), worry_back=False, draw=2),
    "klondike, draw 1": shrink("Klondike", 5, (4, 4, 5), draw=1),
    "klondike, any card in spaces": shrink("Klondike", 5, (4, 4), spaces="any"),
    "klondike, one pass": shrink("ClassicKlondike", 4, (3, 4)),
    "klondike, open stock": shrink("Klondike", 4, (4, 5), draw=1, redeals=1, open_stock=True),
    "klondike, two decks": shrink("DoubleKlondike", 4, (3, 4), suits="HS"),
    "any other suit": shrink("ThumbAndPouch", 4, (4, 5)),
    "runs in suit": shrink("Whitehead", 4, (4, 4)),
    "any suit": shrink("Canister", 4, (6, 5, 5), worry_back=True),
    "row deals": shrink("EastHaven", 4, (3, 3, 3)),
    "wrapping runs": shrink("AgnesSorel", 4, (3, 3, 3)),
    "reserve fills": shrink("Canfield", 5, (1, 1), reserve=(7,)),
    "reserve": shrink("Pants", 4, (1, 1), reserve=(9,), draw=1, worry_back=True),
    "waiving": shrink("MissMilligan", 5, (1,), suits="HS"),
    "waste fills": shrink("Congress", 4, (1,), suits="HS", prefill=False),
    "any group": shrink("Yukon", 6, (8, 8, 8)),
    "cells": shrink("FreeCell", 4, (6, 5, 5), cells=1),
    "cells, in suit": shrink("SeahavenTowers", 5, (7, 7, 6), cells=2),
    "single cards": shrink("StreetsAndAlleys", 4, (6, 5, 5)),
    "chosen base": shrink("Chessboard", 4, (6, 5, 5)),
    "fans": shrink("Fan", 4, (3, 3, 3, 3, 4), worry_back=True),
    "shuffles": shrink("ThreeShufflesAndADraw", 4, (6, 6, 4), redeals=1),
    "regrouping": shrink("Cruel", 5, (4,) * 4),
    "shared foundations": shrink("ScotchPatience", 3, (4, 4, 4), worry_back=True),
    "shuffles into the stock": shrink("Acquaintance", 4, (1,), redeals=1).but(
        foundations=Foundations(in_suit())
    ),
    "echoing foundations": shrink("Osmosis", 4, reserve=(3, 3)),
    "golf": shrink("Golf", 4, (4, 4, 4)),
    "finished runs": shrink("Spider", 4, (3, 3, 3), suits="HS"),
    "lone cards": shrink("Pyramid", 5, (1,) * 15, redeals=0).but(mechanic=Pairs(total=5)),
    "lone cards, row deals": shrink("FivePiles", 5, (1, 1, 1), spaces="none").but(
        mechanic=Pairs(total=5)
    ),
    "pairs": shrink("Doublets", 5, (4, 4, 4, 4)),
}
FOR_THE_SOLVER = {
    "one pass, draw 2": shrink("ClassicKlondike", 4, (3, 4), draw=2),
    "row deals, kings": shrink("EastHaven", 4, (2, 3, 3), spaces="kings"),
    "row deals, single cards": shrink("Agnes", 4, (5, 5), spaces="none", wrap=False),
    "row deals, any group": shrink("RussianSolitaire", 4, (7, 6)).but(stock=Stock("tableau")),
    "reserve deals": shrink("AgnesBernauer", 4, (3, 4), reserve=(1, 1)),
    "gathered suits": shrink("Scorpion", 3, (2, 2, 2, 2)),
    "gathered suits that stay": shrink("Scorpion", 3, (3, 2, 2, 2), remove_runs=False),
    "patient cards": shrink("FlowerGarden", 3, (5, 4), reserve=(1, 1, 1)),
    "patient cards, deep reserve": shrink("KingAlbert", 4, (4, 4, 3), reserve=(2, 1, 1, 1)),
    "colours, two passes": shrink("Elisabeth", 4, (1, 1), reserve=(7,), redeals=1).but(
        pack=Pack(ranks=4), foundations=Foundations(BY_COLOR, base="dealt")
    ),
    "ranks, by hand": shrink("SirTommy", 5, (0,)).but(
        pack=Pack(suits="HS", ranks=5), foundations=TWO_ACES
    ),
    "ranks, row deals": shrink("AuldLangSyne", 6, (1, 1)).but(
        pack=Pack(suits="HS", ranks=6), foundations=TWO_ACES
    ),
    "full sets": shrink("FifteenPuzzle", 3, (4, 4, 3, 1)),
    "golf, dead king": shrink("Golf", 5, (3, 3, 3), dead_king=True).but(
        pack=Pack(suits="CDH", ranks=5)
    ),
    "golf, pyramid": shrink("PyramidGolf", 5, (1,) * 10).but(pack=Pack(suits="CDH", ranks=5)),
    "pairs, two passes": shrink(
        "Pyramid", 6, (1,) * 6, suits="HS", redeals=1, open_stock=False
    ).but(mechanic=Pairs(total=7)),
    "covered pairs": shrink("Pyramid", 4, (1,) * 10, redeals=0, open_stock=False).but(
        mechanic=Pairs(total=5, covered=True)
    ),
    "pairs in piles": shrink("FourteenOut", 4, (4, 4, 4, 4)).but(mechanic=Pairs()),
    "last deal, pairs": shrink("FivePiles", 4, (1, 1), reserve=(0,)).but(
        pack=Pack(suits="CDH", ranks=5), mechanic=Pairs(total=5)
    ),
    "last deal, outranked": shrink("AcesUp", 4).but(goal=12),
    "covering": shrink("Accordion", 5, suits="CD").but(goal=9, mechanic=Covering((-1, -4))),
    "covering to the right": shrink("DoubleJump", 3, suits="CDH").but(goal=6),
}
TOWER = shrink("TowersOfHanoi", 6, (2, 2, 2), suits="H")


def _search(start: GameState, take) -> int | None:
    """Try every allowed action, and skip only positions that are the same in every byte."""
    layout = start.tables.layout
    size = layout.piles * layout.width
    fields = start.records.dtype.fields
    spans = [(fields["cards"][1], size)] + [
        (fields[name][1], fields[name][0].itemsize)
        for name in ("secret", "redeals", "shuffles", "mercis", "base")
    ]
    seen, waiting = set(), deque([(start, 1)])
    while waiting:
        state, length = take(waiting)
        for action in state.allowed_actions().tolist():
            child = state.copy()
            child._run(action)
            if child.end == WON:
                return length
            record = child.records.tobytes()
            position = b"".join([record[at : at + span] for at, span in spans])
            if position not in seen:
                seen.add(position)
                waiting.append((child, length + 1))
    return None


def can_be_won(start: GameState) -> bool:
    return _search(start, deque.pop) is not None


def fewest_actions(start: GameState) -> int | None:
    return _search(start, deque.popleft)
