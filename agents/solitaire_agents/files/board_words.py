"""Cards, foundations and reserves as boards write them, put into the notation of positions."""

import re
from dataclasses import dataclass

from solitaire_gym import Layout, Position
from solitaire_gym.cards import card_text, face, parse_card, parse_rank, rank_of, suit_of
from solitaire_gym.rules import ACE, FinishedRuns, Game

WORD = re.compile(r"<[^<>]*>|[^\s,;]+")
_NOTHING = re.compile(r"[-_.*]{1,2}|\[\]")
_RANK_NUMBER = re.compile(r"^1[123]?(?!\d)")
_RANK_LETTERS = {"1": "A", "11": "J", "12": "Q", "13": "K"}
_UNKNOWN = "<??>"


@dataclass(frozen=True)
class Line:
    """A line of the tableau, without its colon or comment. Its words keep their columns."""

    number: int
    text: str = ""
    blank: bool = False

    @property
    def words(self) -> list[str]:
        return WORD.findall(self.text)


def _with_letter(word: str) -> str:
    return _RANK_NUMBER.sub(lambda number: _RANK_LETTERS[number[0]], word)


def card(word: str) -> str:
    """`TH`, `<TH>` or `<??>`; or nothing, for a word that marks an empty place."""
    if _NOTHING.fullmatch(word):
        return ""
    down = word[:1] + word[-1:] == "<>"
    bare = word[1:-1].strip() if down else word
    if bare in ("?", "??"):
        return _UNKNOWN
    text = card_text(parse_card(_with_letter(bare)))
    return f"<{text}>" if down else text


def pile(words: list[str]) -> str:
    return " ".join(filter(None, map(card, words)))


def without_aces(game: Game, places: list[str]) -> list[str]:
    """A deal may still show the aces that are taken out to leave its gaps."""
    taken_out = game.tableau and game.tableau.adjust == "aces out"
    return ["" if taken_out and place.startswith("A") else place for place in places]


def _foundation_card(word: str) -> str:
    """The card, from `5H` or `H-5`; nothing from `H-0` or `-`."""
    suit, dash, rank = word.partition("-")
    if not (dash and suit):
        return card(word)
    try:
        ace = parse_card(f"A{suit}")
        return "" if rank == "0" else card_text(ace - ACE + parse_rank(_with_letter(rank)))
    except ValueError:
        raise ValueError(f"{word[:20]!r} is not a foundation: write H-5, or H-0 if empty") from None


def _padded(piles: list[str], count: int, problem: str) -> list[str]:
    if len(piles) > count:
        piles = [each for each in piles if each]
    if len(piles) > count:
        raise ValueError(problem.format(len(piles), count))
    return piles + [""] * (count - len(piles))


def _discards(game: Game, cards: list[str]) -> str:
    """Where runs leave play whole, one card stands for its run."""
    if isinstance(game.mechanic, FinishedRuns):
        suits = [suit_of(parse_card(each)) for each in cards if game.mechanic.remove]
        cards = [card_text(face(rank + 1, s)) for s in suits for rank in range(game.pack.ranks)]
    return " ".join(cards)


def foundations(game: Game, groups: list[list[str]]) -> Position:
    """From the words of each foundation; or from one group, whose words are the top cards."""
    piles = [[_foundation_card(word) for word in words] for words in groups]
    cards = [each for written in piles for each in written if each]
    rule = game.foundations
    if rule is None:
        return {"discards": _discards(game, cards)}
    if len(piles) == 1 and rule.echo:
        piles = [
            [c for c in cards if c[-1] == suit] for suit in dict.fromkeys(c[-1] for c in cards)
        ]
    elif len(piles) == 1 and len(rule.piles) > 1:
        piles = [[each] for each in piles[0]]
    whole = rule.echo or (len(rule.piles) == 1 and len(cards) > 1)
    texts = [" ".join(filter(None, written)) for written in piles]
    texts = [text if whole or not text else f"... {text}" for text in texts]
    problem = f"there are {{}} foundations, and {game.name} has {{}}"
    position: Position = {"foundations": _padded(texts, len(rule.piles), problem)}
    if rule.echo and cards:
        position["base_rank"] = cards[0].strip("<>")[0]
    return position


def add_starters(game: Game, position: Position) -> None:
    """A deal need not list the cards that always begin its foundations."""
    rule = game.foundations
    if rule and not any(position.get("foundations", ())):
        starters = rule.piles[: rule.prefilled]
        cards = [
            card_text(face(each.start, each.suit))
            for each in starters
            if each.suit and isinstance(each.start, int)
        ]
        if cards and len(cards) == len(starters):
            position["foundations"] = cards + [""] * (len(rule.piles) - len(cards))


def cells(game: Game, words: list[str]) -> list[str]:
    count = game.cells.count if game.cells else 0
    held = [pile(words)] if count == 1 and game.cells and game.cells.waiving else map(card, words)
    return _padded([*held], count, f"{{}} cards are in cells, and {game.name} has {{}} cells")


def reserve(game: Game, groups: list[list[str]]) -> list[str]:
    """From the words of each pile. Piles that are dealt one card may share a group."""
    count = len(Layout(game).zones["reserve"])
    problem = f"there are {{}} reserve piles, and {game.name} has {{}}"
    if len(groups) == 1 and count != 1 and max(game.reserve.deal if game.reserve else [1]) <= 1:
        return _padded([*map(card, groups[0])], count, problem)
    if len(groups) != count:
        raise ValueError(f"{problem.format(len(groups), count)}: put | between piles")
    return [*map(pile, groups)]


def rank_step(lower: str, upper: str) -> int:
    """How many ranks the second card is above the first, counting on through the king."""
    return (rank_of(parse_card(upper)) - rank_of(parse_card(lower))) % 13
