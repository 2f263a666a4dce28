"""Games small enough to search with no shortcut at all, and that search."""

from solitaire_gym import GameState, find_game
from solitaire_gym.constants import WON
from solitaire_gym.rules import Foundations, Pack, Pairs, in_suit
from solitaire_gym.tables.options import with_options

PLAIN = {"prune": False, "stock_moves": "click", "auto_play": False}
NO_LIMITS = {"stall_limit": None, "step_limit": None}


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


def can_be_won(start: GameState) -> bool:
    """Try every allowed action, and skip only positions that are the same in every byte."""
    layout = start.tables.layout
    size = layout.piles * layout.width
    fields = start.records.dtype.fields
    spans = [(fields["cards"][1], size)] + [
        (fields[name][1], fields[name][0].itemsize)
        for name in ("secret", "redeals", "shuffles", "mercis", "base")
    ]
    seen, waiting = set(), [start]
    while waiting:
        state = waiting.pop()
        for action in state.allowed_actions().tolist():
            child = state.copy()
            end = child._run(action)[2][1]
            if end == WON:
                return True
            record = child.records.tobytes()
            position = b"".join([record[at : at + length] for at, length in spans])
            if position not in seen:
                seen.add(position)
                waiting.append(child)
    return False
