"""Where sending a card to its foundation can never spoil a win.

A card left in play is of use only as a home for another. It is safe to send up once every card
that could be built on it is out, or (with one deck) could itself go straight up.
"""

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.cards import RED_SUITS, SUITS
from solitaire_gym.model.records import Rules
from solitaire_gym.model.zones import Layout

_IRRELEVANT = 99


def _qualifies(layout: Layout) -> bool:
    game, tableau = layout.game, layout.tableau
    standard = [
        rules.in_suit(start, copies=game.pack.copies) for start in (rules.ACE, rules.BASE_RANK)
    ]
    return (
        layout.foundations
        in [tuple(f for f in piles if f.suit and f.suit in game.pack.suits) for piles in standard]
        and tableau.build is not None
        and tableau.build.steps == (-1,)
        and not tableau.wrap
        and game.goal == "every card"
        and game.foundations is not None
        and game.foundations.base != "chosen"
        and not game.foundations.in_order
        # There a card that hosts nothing can still carry off one that is dealt on it.
        and not (tableau.groups == "any" and layout.onto == "tableau")
    )


def _lags(layout: Layout, suit: str, other: str) -> tuple[int, int]:
    """How far a foundation of `other` may trail a safe card of `suit`: by each of two tests."""
    game, tableau = layout.game, layout.tableau
    assert tableau.build and game.foundations
    relation = tableau.build.suits
    same_color = (suit in RED_SUITS) == (other in RED_SUITS)
    if other == suit:
        basic = wider = 1
    elif relation == rules.SAME_SUIT:
        basic = wider = _IRRELEVANT
    elif relation == rules.SAME_COLOR:
        basic = wider = 1 if same_color else _IRRELEVANT
    elif relation == rules.ALTERNATE_COLORS and same_color:
        basic, wider = 2 if game.foundations.worry_back else _IRRELEVANT, 3
    else:
        basic, wider = 1, 2
    return basic, wider if game.pack.copies == 1 and tableau.groups != "any" else basic


def fill_auto_play(r: Rules, layout: Layout, wanted: bool | str) -> None:
    rule = layout.game.foundations
    if wanted == "all" and (rule is None or rule.choice):
        reason = "a card may have a choice of them" if rule else "there are none"
        raise ValueError(
            f"auto_play='all' sends cards to the foundations, and in {layout.game.name} {reason}."
        )
    if rule is None:
        return
    r.auto_from = layout.pile_set("tableau", "cells", "reserve")
    if layout.game.has_waste and r.draw == 1:
        r.auto_from |= r.talon_piles
    if rule.after_stock:
        r.auto_play = c.AFTER_STOCK
    elif wanted == "all":
        r.auto_play, r.auto_from = c.ALWAYS, r.foundations_from & ~r.foundation_piles
    elif wanted and rule.echo:
        r.auto_play = c.WHEN_BEGUN
    elif wanted and _qualifies(layout):
        r.auto_play = c.WHEN_SAFE
        for number, foundation in enumerate(rule.piles):
            for i, suit in enumerate(SUITS):
                r.safe_lag[:, i, number] = _lags(layout, suit, foundation.suit or suit)
