"""The rules for moving cards between piles: foundations, tableau and cells."""

from itertools import groupby

from solitaire_gym.mechanics import mechanic_of, shape_of
from solitaire_gym.model.words import (
    build_phrase,
    counted,
    listed,
    number,
    pile_names,
    rank_name,
    sentence,
    times,
    what_it_goes_on,
)
from solitaire_gym.rules import (
    ANY_CARD,
    Foundation,
    Foundations,
    Game,
    Groups,
    Tableau,
)

_RUN = "face-up cards at the top of a pile, each properly built on the one beneath"
_GROUPS: dict[Groups, str] = {
    "single": "Cards move one at a time.",
    "run": f"A run ({_RUN}) may move as a unit, whole or in part.",
    "suit_run": f"A run ({_RUN}) may move as a unit, whole or in part, if it is all of one suit.",
    "any": "Any face-up card may move together with all the cards on it, whatever their order.",
    "cells": f"A run ({_RUN}) may move as a unit if it has at most one card more than there are "
    "empty cells.",
    "supermove": f"A run ({_RUN}) may move as a unit if it has at most one card more than there "
    "are empty cells",
    "one_or_all": "Either the top card of a pile moves, or the whole pile if every card in it is "
    "properly built on the one beneath.",
}
_SUPPLIES = {
    "reserve": ("the top card of the reserve", "the reserve is"),
    "waste": ("the top card of the waste, or else of the stock", "both are"),
    "stock": ("the top card of the stock", "the stock is"),
}


def placed_by_hand(game: Game) -> bool:
    return game.stock is not None and game.stock.onto == "by hand"


def _takes_cards(game: Game) -> bool:
    """Whether a player may move an available card onto the tableau."""
    rule = game.tableau
    if rule is None or placed_by_hand(game):
        return False
    return rule.build is not None or _fills_spaces(game, rule)


def _fills_spaces(game: Game, rule: Tableau) -> bool:
    # Once its supply is gone, a one-card place could only get a card from a pile like itself.
    idle = rule.capacity == 1 and rule.auto_fill == "waste" and not (game.cells or game.reserve)
    return rule.spaces != "none" and not idle


def _has_cells(game: Game) -> bool:
    return bool(game.cells and game.cells.count) and not game.has_hand


def available_cards(game: Game) -> list[str]:
    places = []
    if game.foundations:
        places.append("to a foundation" if len(game.foundations.piles) > 1 else "to the foundation")
    if _takes_cards(game):
        places.append("onto the tableau")
    if game.cells and _has_cells(game) and not game.cells.waiving:
        places.append("into an empty cell")
    if not places and not mechanic_of(game).discards:
        return []

    sources = []
    if shape := shape_of(game):
        sources.append(shape.available())
    elif game.tableau and game.tableau.capacity == 1:
        sources.append("every tableau card")
    piles = {
        "each tableau pile": game.tableau and not sources,
        "each reserve pile" if game.reserve and len(game.reserve.deal) > 1 else "the reserve": (
            game.reserve
        ),
        "the waste": game.has_waste,
    }
    if any(piles.values()):
        sources.append(f"the top card of {listed(name for name in piles if piles[name])}")
    if game.cells and _has_cells(game) and not game.cells.waiving:
        sources.append("a card in a cell")
    sentences = [f"Available for play: {'; '.join(sources)}."]
    if places:
        sentences.append(f"An available card may go {listed(places, 'or')}.")
    if game.reserve and not game.reserve.to_tableau and _takes_cards(game):
        sentences.append("A reserve card never goes onto the tableau.")
    if game.stock and not game.stock.to_tableau and _takes_cards(game):
        sentences.append("A waste card never goes onto the tableau.")
    if any(
        part and part.hidden and any(part.hidden.depths(*pile) for pile in enumerate(part.deal))
        for part in (game.tableau, game.reserve)
    ):
        sentences.append("A face-down card turns up when it is uncovered.")
    if game.mercis:
        sentences.append(
            f"The merci: {times(game.mercis)} in the game, at any time, you may lift any covered "
            "card to the top of its own pile."
        )
    return sentences


def foundations(game: Game) -> list[str]:
    rule = game.foundations
    if rule is None:
        return []
    if rule.echo:
        return [
            f"Each of the {number(len(rule.piles))} foundations is built "
            f"{build_phrase(rule.piles[0].build)}. "
            "They are begun in turn, each by a card of the base rank. The first takes any card "
            "that fits; each of the others takes only ranks that the one before it holds."
        ]
    sentences = []
    for build, group in groupby(enumerate(rule.piles), lambda entry: entry[1].build):
        piles = dict(group)
        if len(piles) == len(rule.piles):
            subject = (
                "The foundation is"
                if len(piles) == 1
                else f"The {number(len(piles))} foundations are"
            )
        else:
            names = pile_names("f", list(piles))
            subject = f"Foundation {names} is" if len(piles) == 1 else f"Foundations {names} are"
        spans = [
            (span, [index for index, _ in alike])
            for span, alike in groupby(piles.items(), lambda entry: _span(game, entry[1]))
        ]
        reach = spans[0][0] and f", {spans[0][0]}"
        if len(spans) > 1:
            reach = ": " + "; ".join(f"{pile_names('f', which)} {span}" for span, which in spans)
        sentences.append(f"{subject} built {build_phrase(build)}{reach}.")
    return [*sentences, *_foundation_ends(game, rule), *_foundation_flags(game, rule)]


def _span(game: Game, pile: Foundation) -> str:
    ranks = game.pack.ranks
    length = pile.length or ranks
    if pile.start == "any" or (length >= game.pack.size and len(pile.build.steps) > 1):
        return ""
    first = "the base rank" if pile.start == "base" else rank_name(pile.start)
    if pile.start == "base" or length > ranks or len(pile.build.steps) > 1:
        return f"from {first} to a length of {length} cards"
    last = (pile.start - 1 + pile.build.steps[0] * (length - 1)) % ranks + 1
    return f"from {first} to {rank_name(last)}"


def _foundation_ends(game: Game, rule: Foundations) -> list[str]:
    """Whether building passes from king to ace, said only if a foundation could get there."""
    ranks = game.pack.ranks
    if all(
        isinstance(pile.start, int)
        and len(pile.build.steps) == 1
        and 1 <= pile.start + pile.build.steps[0] * ((pile.length or ranks) - 1) <= ranks
        for pile in rule.piles
    ):
        return []
    return [_neighbours(game, rule.wrap)]


def _neighbours(game: Game, wrap: bool) -> str:
    return sentence(f"{rank_name(game.pack.ranks)} and ace are {'' if wrap else 'not '}neighbours")


def _foundation_flags(game: Game, rule: Foundations) -> list[str]:
    directions = {(pile.suit, pile.build.steps) for pile in rule.piles if pile.suit}
    if not rule.worry_back:
        leaving = "Cards stay once they are there."
    else:
        places = ["to the tableau"] * _takes_cards(game) + ["into a cell"] * _has_cells(game)
        places += ["to an unlike foundation that takes it"] * rule.choice
        leaving = f"A top card may move again, {listed(places, 'or')}." if places else ""
    stated = {
        "The first card that you put on a foundation may be of any rank, which becomes the base "
        "rank.": rule.base == "chosen",
        "The first card built on any of them fixes the direction of all.": rule.one_direction,
        "The two foundations of a suit may meet at any rank.": any(
            (suit, (-1,)) in directions for suit, steps in directions if steps == (1,)
        ),
        "No tableau card may go on a king.": rule.dead_king,
        "Each is begun only after the one before it.": rule.in_order,
        "If several take a card, you choose.": rule.choice,
        "They stay shut until the stock is empty; then top cards go to them by themselves until "
        "none can.": rule.after_stock,
        leaving: bool(leaving) and not rule.after_stock and game.goal != "clear tableau",
    }
    return [text for text, holds in stated.items() if holds]


def tableau(game: Game) -> list[str]:
    rule = game.tableau
    if rule is None or game.has_hand:
        return []
    if placed_by_hand(game):
        if rule.shape or rule.build is None:
            return []
        takes = what_it_goes_on(rule.build) + (" or in a space" if rule.spaces == "any" else "")
        return [f"Only cards from the stock go there, on {takes}. None moves from pile to pile."]
    sentences = []
    if rule.build:
        sentences.append(
            f"Build {build_phrase(rule.build)}: a card goes on {what_it_goes_on(rule.build)}."
        )
        sentences += _tableau_ends(game, rule)
        sentences += _groups(rule)
        if rule.capacity:
            sentences.append(f"A pile holds at most {counted(rule.capacity, 'card')}.")
    elif rule.shape and rule.auto_fill == "none":
        return []
    else:
        sentences.append("Nothing is built on it.")
    return sentences + _spaces(game, rule)


def _tableau_ends(game: Game, rule: Tableau) -> list[str]:
    assert rule.build
    if len(rule.build.steps) >= len(ANY_CARD.steps) // 2 or rule.build.steps == (0,):
        return []
    if not rule.king_meets_ace:
        return [_neighbours(game, False)]
    if game.foundations and game.foundations.base and not rule.wrap:
        return [
            _neighbours(game, True).removesuffix(".")
            + ", but the base rank and the rank just below it are not."
        ]
    return [_neighbours(game, rule.wrap)] if rule.wrap or len(rule.build.steps) > 1 else []


def _groups(rule: Tableau) -> list[str]:
    text = _GROUPS[rule.groups]
    if rule.groups == "supermove":
        doubled = "; each space other than the destination doubles that limit"
        text += f"{doubled if rule.spaces == 'any' else ''}."
    if rule.groups == "single":
        return [text]
    return [text, "The lowest card moved must fit where it lands."]


def _spaces(game: Game, rule: Tableau) -> list[str]:
    dealt_onto = game.stock is not None and game.stock.onto == "tableau"
    grouped = rule.build is not None and rule.groups != "single"
    based = game.foundations is not None and game.foundations.base is not None
    last = "card of the rank just below the base rank" if based else rank_name(game.pack.ranks)
    by_player = {
        "any": f"a space takes any available card{' or movable group' * grouped}",
        "kings": f"a space takes only a {last}{', or a group that starts with one' * grouped}",
        "waste": "a space takes only the top card of the waste",
        "none": "only a deal fills a space" if dealt_onto else "a space stays empty",
    }[rule.spaces if _fills_spaces(game, rule) else "none"]
    if rule.auto_fill == "none":
        sentences = [sentence(by_player)]
    else:
        card, supply = _SUPPLIES[rule.auto_fill]
        sentences = [
            f"A space is filled at once with {card}.",
            f"Once {supply} empty, {by_player}.",
        ]
    if _fills_spaces(game, rule) and rule.spaces != "waste":
        sentences.append(
            "A whole pile may move into a space only while the stock lasts."
            if dealt_onto
            else "A whole pile may not move into a space."
        )
    return sentences


def cells(game: Game) -> list[str]:
    if game.cells is None or not _has_cells(game):
        return []
    if game.cells.waiving:
        return [
            "Once the stock is empty, an empty cell takes one card or one movable group from the "
            "tableau. Its top card may go to a foundation, and any top part of it to the tableau. "
            "Nothing is built on it."
        ]
    sentences = ["A cell holds one card of any kind."]
    if game.cells.locked_by_reserve:
        sentences.append(
            "It lets the card out only when the reserve pile of the same number is empty. A card "
            "may move from an unlocked cell to a locked one."
        )
    return sentences
