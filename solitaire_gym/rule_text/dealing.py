"""The rules for the deal, the stock and redeals."""

from collections import Counter
from itertools import groupby
from typing import Any

from solitaire_gym.mechanics import mechanic_of, shape_of
from solitaire_gym.mechanics.base import Shape
from solitaire_gym.model.words import (
    SUIT_NAMES,
    a_card,
    counted,
    listed,
    number,
    pile_names,
    rank_name,
    ranks_name,
    sentence,
    times,
)
from solitaire_gym.model.zones import Layout
from solitaire_gym.rules import (
    Game,
    Hidden,
    Pack,
    Tableau,
)

_ADJUSTMENTS = {
    "kings sink": "Then the kings of each pile go to its bottom.",
    "distinct ranks": "No pile is dealt the same rank twice.",
    "aces out": "Then the aces are taken away, leaving gaps.",
}


def deal(game: Game) -> list[str]:
    sentences = [_pack(game.pack), *_starters(game)]
    if game.tableau:
        sentences += _tableau(game.tableau, shape_of(game))
    if game.has_hand:
        sentences.append("The top card of the kings' pile is then taken into the hand, face up.")
    elif game.cells and game.cells.count:
        count, dealt = game.cells.count, game.cells.dealt
        if not dealt:
            cells = counted(count, "empty cell")
        else:
            which = f"the {'middle' if game.cells.centered else 'first'} {number(dealt)}"
            cells = f"{counted(count, 'cell')}, {'all' if dealt == count else which} dealt a card"
        sentences.append(f"There {'is' if count == 1 else 'are'} {cells}.")
    if game.reserve:
        sentences.append(f"The reserve is {_piles(game.reserve.deal, game.reserve.hidden)}.")
    if game.stock:
        size = Layout(game).stock_size
        which = "other " if size < game.pack.size else ""
        if size > 1:
            sentences.append(f"The {which}{size} cards are the face-down stock.")
        else:
            sentences.append(f"The stock starts with {counted(size, 'card')}.")
    return sentences


def _pack(pack: Pack) -> str:
    if (len(pack.suits), pack.ranks) == (4, 13):
        if pack.apart:
            return "Two decks are shuffled separately: one is laid out and the other is the stock."
        return f"Shuffle {counted(pack.copies, 'deck')}{' together' if pack.copies > 1 else ''}."
    suits = listed(SUIT_NAMES[suit] for suit in pack.suits)
    sets = "" if pack.copies == 1 else f"{counted(pack.copies, 'set')} of "
    return f"Shuffle {pack.size} cards: {sets}the ace to {rank_name(pack.ranks)} of {suits}."


def _starters(game: Game) -> list[str]:
    foundations = game.foundations
    if foundations is None:
        return []
    if foundations.base == "dealt":
        return ["The first card begins a foundation, and its rank is the base rank."]
    sentences = ["The base rank is drawn at random."] if foundations.base == "random" else []
    piles = foundations.piles[: foundations.prefilled]
    if not piles:
        return sentences
    cards = []
    for start, count in Counter(pile.start for pile in piles).items():
        if start == "any":
            cards.append(counted(count, "card"))
        elif start == "base":
            cards.append(f"{counted(count, 'card')} of that rank")
        elif count == game.pack.copies * len(game.pack.suits):
            cards.append(f"the {ranks_name(start)}")
        else:
            cards += (a_card(start, pile.suit) for pile in piles if pile.start == start)
    where = pile_names("f", range(len(piles)))
    if len(piles) == len(foundations.piles):
        where = "the foundation" if len(piles) == 1 else f"the foundations, {where}"
    elif len(piles) == 1:
        where = "the first foundation"
    else:
        where = f"foundations {where}"
    return [*sentences, f"Lay {listed(cards)} on {where}."]


def _tableau(tableau: Tableau, shape: Shape[Any] | None) -> list[str]:
    hiding = tableau.deal, tableau.hidden
    layout = shape.dealt(_faces(*hiding)) if shape else _piles(*hiding)
    adjustment = [_ADJUSTMENTS[tableau.adjust]] if tableau.adjust else []
    return [f"The tableau is {layout}.", *adjustment]


def _piles(sizes: tuple[int, ...], hidden: Hidden | None) -> str:
    piles = counted(len(sizes), "pile")
    runs = [(size, len(list(run))) for size, run in groupby(sizes)]
    if not any(sizes):
        return counted(len(sizes), "empty pile")
    if len(runs) == 1:
        layout = f"{piles} of {counted(sizes[0], 'card')}"
    elif len(runs) == 2 and len(sizes) > 2:
        (first, leading), (second, others) = runs
        front = f"the first {number(leading)}" if leading > 1 else "the first"
        back = "the others" if others > 1 else "the last"
        rest = f"of {number(second)}" if second else "empty"
        layout = f"{piles}, {front} of {counted(first, 'card')} and {back} {rest}"
    else:
        layout = f"{piles} of {listed(sizes)} cards"
    return f"{layout}, {_faces(sizes, hidden)}"


def _faces(sizes: tuple[int, ...], hidden: Hidden | None) -> str:
    depths = [hidden.depths(*pile) if hidden else range(0) for pile in enumerate(sizes)]
    down = [len(places) for places in depths]
    if hidden is None or not any(down):
        return "all face up"
    if down == list(sizes):
        return "all face down"
    if hidden.alternate:
        places = [depth + 1 for depth in max(depths, key=len)]
        which = "each pile" if hidden.piles is None else pile_names("t", range(hidden.piles))
        cards = f"card{'s' * (len(places) > 1)} {listed(places)}"
        return f"with {cards} of {which} face down, counting from the bottom"
    if down == [max(size - 1, 0) for size in sizes]:
        return f"with only the top card {'of each ' * (len(sizes) > 1)}face up"
    lowest = "card" if max(down) == 1 else f"{number(max(down))} cards"
    if len(set(down)) == 1:
        return f"with the lowest {lowest} {'of each ' * (len(sizes) > 1)}face down"
    if hidden.piles is not None and len(set(down[: hidden.piles])) == 1:
        return f"with the lowest {lowest} face down in the first {counted(hidden.piles, 'pile')}"
    return f"of which the lowest {listed(down)} are face down"


def stock(game: Game) -> list[str]:
    rule = game.stock
    if rule is None:
        return []
    match rule.onto:
        case "waste":
            sentences = [_draw(rule.draw), _turning_over(rule.redeals)]
            if rule.open:
                sentences.insert(0, "Its top card is face up and available.")
            return sentences
        case "tableau" | "reserve":
            return _row_deals(game)
        case "foundation":
            return ["At any time, turn its next card onto the foundation, whatever the rank."]
        case "row":
            return ["At any time, add its next card to the right end of the row."]
        case "grid":
            return [
                "At any time, even with the stock empty, you may consolidate: the cards close up "
                "towards the top left, in reading order, and the stock fills the places left."
            ]
        case "by hand":
            return _by_hand(game)
    if mechanic_of(game).turns_cards:
        return ["Its top card is face up, and is the target."]
    return ["It is never dealt: it only fills spaces."]


def _draw(cards: int) -> str:
    if cards == 1:
        return "At any time, draw: turn its top card face up onto the waste."
    return (
        f"At any time, draw: turn {number(cards)} cards, or as many as are left, face up onto the "
        "waste one by one."
    )


def _turning_over(redeals: int | None) -> str:
    if redeals == 0:
        return "There is only one pass through the stock."
    return (
        "When the stock is empty you may turn the waste over, unshuffled, to be the stock again, "
        f"{times(redeals)}."
    )


def _row_deals(game: Game) -> list[str]:
    assert game.stock
    when = "Unless there is a space" if game.stock.strict else "At any time"
    sentences = [
        f"{when}, deal a row: one face-up card onto each {game.stock.onto} pile from the left, "
        f"{'' if game.stock.strict else 'empty ones included, '}as far as the stock goes."
    ]
    if game.stock.strict:
        sentences.append("A space does not block the deal if there are fewer cards than piles.")
    if game.stock.last_to_reserve:
        sentences.append("The last cards go to the reserve, along with the last row.")
    return sentences


def _by_hand(game: Game) -> list[str]:
    if game.tableau and game.tableau.shape:
        return ["Its top card is face up, and must go to any empty place, where it stays."]
    places = ["onto a tableau pile"] if game.tableau else []
    if game.foundations and not game.foundations.after_stock:
        places.insert(0, "to a foundation")
    if game.cells:
        places.append("into an empty cell")
    return [f"Its top card is face up, and must go {listed(places, 'or')} before the next shows."]


def redeal(game: Game) -> list[str]:
    if game.redeal is None or game.redeal.times == 0 or game.tableau is None:
        return []
    size = number(max(game.tableau.deal))
    how = {
        "shuffle": f"at any time, shuffle the tableau and lay it out again from the first pile, "
        f"{size} cards to a pile",
        "shuffle into stock": "when the stock is empty, shuffle the tableau into a new stock and "
        "deal its first row",
        "shuffle unplaced": "at any time, shuffle the cards that are not in place and deal them "
        "back row by row, leaving a gap straight after each row's run, or at its left end",
        "regroup": "at any time, gather the tableau without shuffling, from the first pile to the "
        f"last and each from its top card down, and cut it into piles of {size}, each with its "
        "first card on top",
    }[game.redeal.how]
    if game.redeal.strict:
        how = "once no other move is left, " + how.removeprefix("at any time, ")
    sentences = [sentence(how), f"You may do so {times(game.redeal.times)}."]
    if game.redeal.how == "regroup":
        sentences.append("A redeal must change something.")
    return sentences
