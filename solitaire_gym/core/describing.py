"""Actions in a player's words. Piles are numbered from 1, as players do."""

from solitaire_gym import constants as c
from solitaire_gym.cards import card_text
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.move_list import (
    move_card,
    move_count,
    move_kind,
    move_partner,
    move_source,
    move_target,
)
from solitaire_gym.model.records import State
from solitaire_gym.tables.making import Tables

_PILE_WORDS = {
    "tableau": "pile",
    "foundations": "foundation",
    "cells": "cell",
    "reserve": "reserve",
}
_DEALS = {
    "waste": "draw from the stock",
    "tableau": "deal a row",
    "reserve": "deal to the reserves",
    "foundation": "turn the next card onto the foundation",
    "row": "deal a card to the row",
    "grid": "close up the grid and refill it",
}
_SENTENCES = {
    c.TRANSFER: "move {} to {}",
    c.SLIDE: "move {} to {}",
    c.COVER: "move {} onto {}",
    c.LIFT: "lift {} to the top",
    c.TURN: "turn up {}",
    c.PAIR: "pair {} with {}",
    c.DISCARD: "discard {}",
}


def _pile(tables: Tables, pile: int) -> str:
    zone, number = tables.layout.places[pile]
    word = "place" if zone == "tableau" and tables.layout.tableau.shape else _PILE_WORDS.get(zone)
    return f"{word} {number + 1}" if word else f"the {zone}"


def _card(tables: Tables, name: int) -> str:
    return card_text(int(tables.rules[0]["face"][name]))


def _button(tables: Tables, kind: int) -> str:
    if kind == c.DEAL:
        return _DEALS.get(tables.layout.onto or "", "place the card in hand")
    if kind == c.REDEAL:
        return "turn the waste over" if tables.game.has_waste else "redeal"
    return "pass"


def describe_move(tables: Tables, s: State, move: int) -> str:
    """A legal move, with its cards and piles."""
    kind, source, target = move_kind(move), move_source(move), move_target(move)
    if has(c.BUTTONS, kind):
        return _button(tables, kind)
    if kind == c.TURN:
        return _SENTENCES[kind].format(_pile(tables, source))
    subject, goal = _card(tables, move_card(move)), _pile(tables, target)
    if kind == c.PAIR:
        goal = f"{_card(tables, move_partner(move))} from {goal}"
    elif target < len(tables.layout.zones["tableau"]) and s.top[target]:
        goal = f"{_card(tables, s.top[target])} in {goal}"
    if kind == c.TRANSFER and move_count(move) > 1:
        subject += f" and {move_count(move) - 1} more"
    return _SENTENCES[kind].format(f"{subject} from {_pile(tables, source)}", goal)


def _named_card(tables: Tables, name: int) -> str:
    r = tables.rules[0]
    twin, copy = r["face"][name], 1
    while twin != name:
        twin, copy = r["next_twin"][twin], copy + 1
    return _card(tables, name) + (f" (copy {copy})" if r["twins"] else "")


def describe_action(tables: Tables, action: int) -> str:
    """What an action means in any position."""
    r = tables.rules[0]
    kind, source, target = r["action_parts"][action].tolist()
    if has(c.BUTTONS, kind):
        return _button(tables, kind)
    if source < c.PLACE:
        subject = _named_card(tables, source)
    else:
        subject = "the card of " + _pile(tables, source - c.PLACE)
    if target == 0:
        goal = ""
    elif target < c.PLACE:
        goal = "the gap after " * (kind == c.SLIDE) + _named_card(tables, target)
    elif kind == c.TRANSFER and int(r["alike"][target - c.PLACE]).bit_count() > 1:
        zone = tables.layout.places[target - c.PLACE][0]
        goal = "a space" if zone == "tableau" else f"a {_PILE_WORDS[zone]}"
    else:
        goal = "the card of " * (kind == c.PAIR) + _pile(tables, target - c.PLACE)
    return _SENTENCES[kind].format(subject, goal)
