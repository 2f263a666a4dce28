"""Reading the notation into piles and counters."""

import re
import reprlib
from collections.abc import Mapping
from typing import Any

from solitaire_gym import rules
from solitaire_gym.cards import UNKNOWN, parse_card, parse_rank
from solitaire_gym.constants import NO_BASE, SINGLE_PILES
from solitaire_gym.mechanics import mechanic_of
from solitaire_gym.model.parsed import Card, ParsedPosition
from solitaire_gym.model.zones import Layout
from solitaire_gym.support.checks import suggestion, whole_number

Position = dict[str, Any]
"""The cards of each zone and the counters, as JSON data. docs/environment.md has the notation."""

LONGEST_PILE_TEXT = 10_000
ABRIDGED = "..."
_TOKEN = re.compile(r"<[^<>]*>|[^\s,]+")


def _read_pile(name: str, text: object) -> list[Card]:
    if not isinstance(text, str) or len(text) > LONGEST_PILE_TEXT:
        raise ValueError(
            f"{name} must be a string of cards, at most {LONGEST_PILE_TEXT} characters long, "
            f"not {reprlib.repr(text)}"
        )
    cards = []
    for token in _TOKEN.findall(text):
        down = token[0] == "<" and token[-1] == ">"
        word = token[1:-1].strip() if down else token
        if word in ("?", "??"):  # Buried in the waste or a foundation, it still lies face up.
            cards.append(Card(UNKNOWN, not name.startswith(("waste", "foundations"))))
            continue
        try:
            cards.append(Card(parse_card(word), down or name == "stock"))
        except ValueError as error:
            raise ValueError(f"in {name}, {error}") from None
    return cards


def _pile_texts(layout: Layout, zone: str, position: Mapping[str, Any]) -> list[object]:
    count = len(layout.zones[zone])
    if position.get(zone) is None:
        return [""] * count
    texts = [position[zone]] if zone in SINGLE_PILES else position[zone]
    if not isinstance(texts, list | tuple):
        raise ValueError(f"{zone} must be a list of piles, not {reprlib.repr(texts)}")
    if count == 0 and texts in ([], [""]):
        return []
    if zone == "tableau" and layout.tableau.shape == rules.Row() and len(texts) < count:
        texts = [*texts, *[""] * (count - len(texts))]
    if len(texts) != count:
        raise ValueError(f"{zone} has {len(texts)} piles, and {layout.game.name} has {count}")
    return list(texts)


def _strip_abridgements(layout: Layout, texts: list[object]) -> bool:
    """Take `...` from the front of each foundation, and say whether any had it."""
    found = False
    for place in layout.zones["foundations"]:
        text = texts[place]
        if isinstance(text, str) and text.lstrip().startswith(ABRIDGED):
            texts[place], found = text.lstrip().removeprefix(ABRIDGED), True
            if not _read_pile(layout.pile_name(place), texts[place]):
                raise ValueError(f"{layout.pile_name(place)} needs its top card after {ABRIDGED}")
    if found and layout.game.foundations and layout.game.foundations.echo:
        raise ValueError("every card on these foundations matters, so write them all")
    return found


def _read_discards(layout: Layout, text: object) -> list[int]:
    faces = [card.face for card in _read_pile("discards", "" if text is None else text)]
    if faces and layout.game.foundations:
        raise ValueError(f"{layout.game.name} has no discards")
    return [face for face in faces if face != UNKNOWN]


def _read_base(layout: Layout, text: object, abridged: bool) -> int:
    source = layout.game.foundations and layout.game.foundations.base
    if text is None:
        if source in ("dealt", "random") and not abridged:
            raise ValueError("base_rank is missing")
        return NO_BASE if source else 0
    if not source:
        raise ValueError(f"{layout.game.name} has no base_rank")
    return (
        whole_number(
            "base_rank", parse_rank(str(text)[:LONGEST_PILE_TEXT]), 1, layout.game.pack.ranks
        )
        - 1
    )


def _read_counter(position: Mapping[str, Any], key: str, low: int, most: int | None) -> int:
    if most is None:
        if position.get(key) is not None:
            raise ValueError(f"{key} is given, but there is no limit")
        return -1
    return most if position.get(key) is None else whole_number(key, position[key], low, most)


def read_position(layout: Layout, position: object) -> ParsedPosition:
    if not isinstance(position, Mapping):
        raise ValueError(f"a position is a dict of zones, not {reprlib.repr(position)}")
    keys = [*layout.zones, "discards", "base_rank", "redeals_left", "mercis_left", "misses_left"]
    for key in position:
        if key not in keys:
            raise ValueError(f"a position has no {reprlib.repr(key)}.{suggestion(key, keys)}")
    game = layout.game
    texts = [text for zone in layout.zones for text in _pile_texts(layout, zone, position)]
    misses, abridged = mechanic_of(game).misses, _strip_abridgements(layout, texts)
    return ParsedPosition(
        [_read_pile(layout.pile_name(pile), text) for pile, text in enumerate(texts)],
        _read_base(layout, position.get("base_rank"), abridged),
        _read_counter(position, "redeals_left", 0, game.redeals),
        _read_counter(position, "mercis_left", 0, game.mercis),
        _read_counter(position, "misses_left", -(misses is not None), misses or 0),
        _read_discards(layout, position.get("discards")),
        abridged,
    )
