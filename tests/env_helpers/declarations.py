"""Hypothesis strategies for declarations: built-in games with some of their fields changed."""

from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

from hypothesis import strategies as st

from solitaire_gym import rules
from solitaire_gym.games import BUILT_IN
from solitaire_gym.model.zones import Layout

_RULE_FIELDS = (
    *("pack", "tableau", "foundations", "cells", "reserve", "stock"),
    *("redeal", "mechanic", "mercis", "goal", "options", "microsoft_deals"),
)
_NUMBERS = st.sampled_from((1, 2, 3, 4, 0, 5, 7, 8, 12, 13, 14, 26, 52, 104, -1, -3, 300, 2**70))
_WORDS = st.sampled_from(("S", "H", "HS", "CD", "DHS", "CDHS", "SS", "", "x", "piles", "suits"))
JUNK = st.sampled_from((None, True, 1.5, "two", b"1", [1, 2], (None,), {}, rules.Tableau, object()))


def _of_type(hint):
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return st.one_of(*map(_of_type, args))
    if origin is Literal:
        return st.sampled_from(args)
    if origin is tuple:
        item = _of_type(args[0])
        alike = st.builds(lambda value, count: (value,) * count, item, st.integers(1, 13))
        return alike | st.lists(item, max_size=8).map(tuple)
    if is_dataclass(hint):
        return st.builds(hint, **{name: _of_type(h) for name, h in get_type_hints(hint).items()})
    return {int: _NUMBERS, bool: st.booleans(), str: _WORDS, type(None): st.none()}[hint]


def _changed(draw, rule, values):
    """The rule with one field, at any depth, replaced."""
    names = _RULE_FIELDS if isinstance(rule, rules.Game) else [f.name for f in fields(rule)]
    if not names:
        return rule
    name = draw(st.sampled_from(names))
    old, how = getattr(rule, name), draw(st.integers(0, 5))
    if how < 4 and is_dataclass(old) and not isinstance(old, type):
        new = _changed(draw, old, values)
    elif how < 4 and isinstance(old, tuple) and old and is_dataclass(old[0]):
        first = _changed(draw, old[0], values)
        new = (first,) * len(old) if how == 0 else (first, *old[1:])
    elif how < 5 and isinstance(rule, rules.Game):
        new = getattr(draw(st.sampled_from(BUILT_IN)), name)
    else:
        new = draw(values(get_type_hints(type(rule))[name]))
    return rule.but(**{name: new})


def _with_every_card_dealt(game):
    """Most changes leave cards over or short, which would hide the changes from the engine."""
    spare = Layout(game).stock_size
    if game.tableau and game.tableau.deal and (spare < 0 or not game.stock):
        cards, piles = sum(game.tableau.deal) + spare, len(game.tableau.deal)
        return (
            game.but(tableau=game.tableau.but(deal=rules.spread(cards, piles))) if spare else game
        )
    return game


@st.composite
def variants(draw):
    """Declarations whose fields have the right types."""
    game = draw(st.sampled_from(BUILT_IN)).but(options=(), microsoft_deals=False)
    for _ in range(draw(st.integers(1, 4))):
        game = _changed(draw, game, _of_type)
    zones = [zone for zone in (game.tableau, game.reserve) if zone]
    countable = all(0 <= size <= 104 for zone in zones for size in zone.deal) and not (
        game.cells and not 0 <= game.cells.dealt <= game.cells.count <= 104
    )
    return _with_every_card_dealt(game) if countable and 0 < game.pack.size <= 104 else game


@st.composite
def ill_typed(draw):
    return _changed(draw, draw(st.sampled_from(BUILT_IN)), lambda hint: JUNK)
