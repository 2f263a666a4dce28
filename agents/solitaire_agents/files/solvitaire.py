"""Solvitaire's deals: JSON in which a pile is a list of cards, from the bottom up."""

import reprlib
from collections.abc import Mapping
from typing import Any

from solitaire_agents.files import board_words
from solitaire_agents.files.board_words import card, pile, rank_step
from solitaire_gym import Layout, Position
from solitaire_gym.rules import SAME_SUIT, Game
from solitaire_gym.support.checks import suggestion

_ZONE_OF_KEY = {
    **dict.fromkeys(("tableau piles", "sequences", "accordion"), "tableau"),
    **dict.fromkeys(("foundations", "hole"), "foundations"),
    **{zone: zone for zone in ("cells", "reserve", "stock", "waste")},
}
_MOST_ITEMS = 200


def is_solvitaire(data: Mapping[str, Any]) -> bool:
    own_keys = {key for key, zone in _ZONE_OF_KEY.items() if key != zone}
    return "tableau" not in data and bool(own_keys & data.keys() or type(data.get("stock")) is list)


def _words(cards: object, may_hide: bool = False) -> list[str]:
    """Lower case is face down, but only where the game deals cards so."""
    if not isinstance(cards, list) or len(cards) > _MOST_ITEMS or {*map(type, cards)} - {str}:
        raise ValueError(f"expected a list of cards, not {reprlib.repr(cards)}")
    words = [card(word.strip() or "-") for word in cards]
    return [
        f"<{word}>" if may_hide and written.islower() and word[0] != "<" else word or "-"
        for word, written in zip(words, cards, strict=True)
    ]


def _groups(value: object, may_hide: bool = False) -> list[list[str]]:
    """A list of piles, or one list of cards."""
    if isinstance(value, list) and 0 < len(value) <= _MOST_ITEMS and isinstance(value[0], list):
        return [_words(cards, may_hide) for cards in value]
    return [_words(value, may_hide)]


def _sorted_into_piles(game: Game, cards: list[str]) -> list[list[str]]:
    """Solvitaire lists the cards of all the foundations together, in the order of play."""
    assert game.foundations
    builds, piles = {each.build for each in game.foundations.piles}, list[list[str]]()

    def takes(cards: list[str], upper: str) -> bool:
        return len(cards) < game.pack.ranks and any(
            rank_step(cards[-1], upper) in [step % 13 for step in build.steps]
            and (build.suits != SAME_SUIT or cards[-1][-1] == upper[-1])
            for build in builds
        )

    for each in cards:
        if host := next((written for written in reversed(piles) if takes(written, each)), None):
            host.append(each)
        else:
            piles.append([each])
    return piles


def _foundations(game: Game, value: object) -> Position:
    rule, groups = game.foundations, _groups([value] if isinstance(value, str) else value)
    cards = [word for words in groups for word in words if word != "-"]
    if rule is None:
        return {"discards": pile(cards)}
    if len(groups) == 1 and len(rule.piles) > 1:
        groups = [*_sorted_into_piles(game, cards), [], []]
    position = board_words.foundations(game, groups)
    return position | ({"base_rank": cards[0][0]} if rule.base and cards else {})


def _entries(game: Game, key: str, value: object) -> Position:
    zone, layout = _ZONE_OF_KEY[key], Layout(game)
    may_hide = bool(layout.most_hidden[zone])
    match key:
        case "tableau piles" if not layout.tableau.shape:
            return {zone: [pile(words) for words in _groups(value, may_hide)]}
        case "tableau piles" | "sequences" | "accordion":
            rows = _groups(value, may_hide)
            places = [card(word) for words in rows for word in words or ["-"]]
            return {zone: board_words.without_aces(game, places)}
        case "foundations" | "hole":
            return _foundations(game, value)
        case "cells":
            return {zone: board_words.cells(game, [w for ws in _groups(value) for w in ws or "-"])}
        case "reserve":
            return {zone: board_words.reserve(game, _groups(value, may_hide))}
    return {zone: pile(_words(value))}


def read_solvitaire(data: Mapping[str, Any], game: Game) -> Position:
    """The position that a deal describes. Whether it is possible is left to the environment."""
    position: Position = {}
    for key, value in data.items():
        if key not in _ZONE_OF_KEY:
            near = suggestion(key, _ZONE_OF_KEY)
            raise ValueError(f"a Solvitaire deal has no {reprlib.repr(key)}.{near}")
        try:
            entries = _entries(game, key, value) if value != [] else {}
        except ValueError as error:
            raise ValueError(f'in "{key}", {error}') from None
        if twice := entries.keys() & position.keys():
            raise ValueError(f'"{key}" gives the {min(twice)} a second time')
        position |= entries
    board_words.add_starters(game, position)
    return position
