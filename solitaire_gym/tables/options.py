"""Rule options: which a game accepts, and what each does to its declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from solitaire_gym.constants import MAX_MISSES
from solitaire_gym.rules import AutoFill, Game, Groups, Spaces, spread
from solitaire_gym.support.checks import flag, one_of, suggestion, whole_number

MAX_REDEALS = 250
MAX_PILES = 40
MAX_CELLS = 20


@dataclass(frozen=True)
class Option:
    meaning: str
    values: str
    check: Callable[[str, object], object]
    read: Callable[[Any], object]
    """The option's value in a game."""
    apply: Callable[[Any, Any], Game]
    applies: Callable[[Any], object] | None = None
    """Whether a game has the mechanic; `None` if a game must list the option to accept it."""


def _edit(game: Game, part: str, **changes: object) -> Game:
    return game.but(**{part: getattr(game, part).but(**changes)})


def _field(part: str, field: str) -> dict[str, Any]:
    return {
        "read": lambda game: getattr(getattr(game, part), field),
        "apply": lambda game, value: _edit(game, part, **{field: value}),
    }


def _between(low: int, high: int) -> dict[str, Any]:
    return {"values": f"{low} to {high}", "check": partial(whole_number, low=low, high=high)}


def _among(*choices: object) -> dict[str, Any]:
    return {"values": ", ".join(map(repr, choices)), "check": partial(one_of, choices=choices)}


_FLAG: dict[str, Any] = {"values": "True, False", "check": flag}


def _moves_within_tableau(game: Game) -> bool:
    if game.tableau is None or (game.stock and game.stock.onto == "by hand"):
        return False
    return game.tableau.build is not None or game.tableau.spaces != "none"


def _builds(game: Any) -> bool:
    return _moves_within_tableau(game) and game.tableau.build is not None


def _fills(game: Any) -> bool:
    if game.tableau and game.tableau.auto_fill != "none":
        return True
    return _moves_within_tableau(game) and bool(game.stock or game.reserve)


def _wrapping_part(game: Game) -> str:
    return "tableau" if _builds(game) else "foundations"


def _wraps(game: Any) -> bool:
    if _builds(game):
        return 0 not in game.tableau.build.steps and len(game.tableau.build.steps) <= 2
    return game.goal == "clear tableau" and game.foundations is not None


def _set_redeals(game: Game, times: int | None) -> Game:
    if game.redeal:
        return _edit(game, "redeal", times=times)
    return _edit(game, "stock", redeals=times)


def _most_hidden(game: Any) -> int:
    return max(len(game.tableau.hidden.depths(*pile)) for pile in enumerate(game.tableau.deal))


def _set_face_down(game: Any, most: int) -> Game:
    hidden = game.tableau.hidden
    if hidden.piles is not None:
        whole_number("face_down", most, 0, min(game.tableau.deal[: hidden.piles]) - 1)
    return _edit(game, "tableau", hidden=hidden.but(most=most))


def _set_piles(game: Any, piles: int) -> Game:
    deal = game.tableau.deal
    return _edit(game, "tableau", deal=deal[:1] * piles if game.stock else spread(sum(deal), piles))


def _set_suits(game: Game, count: int) -> Game:
    suits = {1: "S", 2: "HS", 4: "CDHS"}[count]
    return _edit(game, "pack", suits=suits, copies=game.pack.copies * len(game.pack.suits) // count)


OPTIONS: Mapping[str, Option] = {
    "draw": Option(
        "cards turned by a draw",
        **_between(1, 104),
        **_field("stock", "draw"),
        applies=lambda game: game.has_waste,
    ),
    "redeals": Option(
        "redeals allowed",
        values=f"0 to {MAX_REDEALS}; None for no limit",
        check=lambda name, value: (
            None if value is None else whole_number(name, value, 0, MAX_REDEALS)
        ),
        read=lambda game: game.redeals,
        apply=_set_redeals,
        applies=lambda game: game.has_waste or game.redeal,
    ),
    "spaces": Option(
        "what may enter a space",
        **_among(*get_args(Spaces)),
        **_field("tableau", "spaces"),
        applies=_moves_within_tableau,
    ),
    "auto_fill": Option(
        "what refills a space by itself",
        **_among(*get_args(AutoFill)),
        **_field("tableau", "auto_fill"),
        applies=_fills,
    ),
    "groups": Option(
        "what moves as a unit",
        **_among(*get_args(Groups)),
        **_field("tableau", "groups"),
        applies=_builds,
    ),
    "wrap": Option(
        "the two ends of the rank order are joined",
        **_FLAG,
        read=lambda game: getattr(game, _wrapping_part(game)).wrap,
        apply=lambda game, wrap: _edit(game, _wrapping_part(game), wrap=wrap),
        applies=_wraps,
    ),
    "worry_back": Option(
        "foundation cards may move again",
        **_FLAG,
        **_field("foundations", "worry_back"),
        applies=lambda game: (
            game.foundations and not game.foundations.echo and game.goal != "clear tableau"
        ),
    ),
    "prefill": Option(
        "the foundations' first cards are laid out before the deal",
        **_FLAG,
        **_field("foundations", "prefill"),
    ),
    "face_down": Option(
        "the most cards dealt face down in a pile",
        **_between(0, 104),
        read=_most_hidden,
        apply=_set_face_down,
        applies=lambda game: game.tableau and game.tableau.hidden and game.tableau.hidden.showing,
    ),
    "open_stock": Option(
        "the top of the stock is face up and available (needs `draw=1`)",
        **_FLAG,
        **_field("stock", "open"),
        applies=lambda game: game.has_waste,
    ),
    "piles": Option(
        "tableau piles",
        **_between(1, MAX_PILES),
        read=lambda game: len(game.tableau.deal),
        apply=_set_piles,
    ),
    "cells": Option("cells", **_between(0, MAX_CELLS), **_field("cells", "count")),
    "suits": Option(
        "suits in the pack",
        **_among(1, 2, 4),
        read=lambda game: len(game.pack.suits),
        apply=_set_suits,
    ),
    "strict_deal": Option("a space blocks the deal", **_FLAG, **_field("stock", "strict")),
    "depth": Option(
        "cards dealt to each pile",
        **_among(3, 4),
        read=lambda game: game.tableau.deal[0],
        apply=lambda game, depth: _edit(game, "tableau", deal=(depth,) * len(game.tableau.deal)),
    ),
    "remove_runs": Option("finished runs leave play", **_FLAG, **_field("mechanic", "remove")),
    "dead_king": Option(
        "no tableau card may go on a king", **_FLAG, **_field("foundations", "dead_king")
    ),
    "covered_pairs": Option(
        "a card may pair with its only cover", **_FLAG, **_field("mechanic", "covered")
    ),
    "reserve_pairs": Option(
        "two reserve cards may pair with each other",
        **_FLAG,
        **_field("mechanic", "within_reserve"),
    ),
    "waste_to_tableau": Option(
        "the waste plays to the tableau too", **_FLAG, **_field("stock", "to_tableau")
    ),
    "strict_redeal": Option(
        "a redeal waits until no other move is left", **_FLAG, **_field("redeal", "strict")
    ),
    "king_meets_ace": Option(
        "a king and an ace may be built on each other",
        **_FLAG,
        **_field("tableau", "king_meets_ace"),
    ),
    "deal_all": Option(
        "the whole pack starts in the row",
        **_FLAG,
        read=lambda game: len(game.tableau.deal) == game.pack.size,
        apply=lambda game, whole: _edit(
            game, "tableau", deal=(1,) * (game.pack.size if whole else 3)
        ),
    ),
    "target": Option(
        "the total that counts as a win", **_between(0, 300), **_field("mechanic", "target")
    ),
    "misses": Option("misses allowed", **_between(0, MAX_MISSES), **_field("mechanic", "misses")),
}
"""Every rule option by name, each with its `meaning` and the `values` that it takes."""


def accepted_options(game: Game) -> dict[str, Option]:
    """Those of `OPTIONS` that this game takes."""
    return {
        name: option
        for name, option in OPTIONS.items()
        if name in game.options or (option.applies and option.applies(game))
    }


def with_options(game: Game, options: Mapping[str, object]) -> Game:
    """The game as the options change it."""
    accepted = accepted_options(game)
    for name, value in options.items():
        if name not in accepted:
            raise ValueError(
                f"{game.name} has no option {name!r}.{suggestion(name, accepted)} "
                f"Its rule options are: {', '.join(accepted) or 'none'}."
            )
        game = accepted[name].apply(game, accepted[name].check(name, value))
    return game
