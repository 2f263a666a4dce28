"""Numbers, cards and ways of building, as English phrases."""

from collections.abc import Iterable, Sequence

from solitaire_gym.rules import ANY_CARD, ANY_LOWER, EQUAL_RANK, Build, SuitRelation

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS = ("ace", *_NUMBERS[2:], "jack", "queen", "king")
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

_IN_SUITS: dict[SuitRelation, str] = {
    "any suit": "in any suit",
    "same suit": "in suit",
    "alternate colors": "in alternate colours",
    "same color": "in the same colour",
    "other suit": "in any other suit",
}
_OF_SUITS: dict[SuitRelation, str] = {
    "any suit": "",
    "same suit": " of the same suit",
    "alternate colors": " of the other colour",
    "same color": " of the same colour",
    "other suit": " of another suit",
}


def number(count: int) -> str:
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else str(count)


def counted(count: int, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def times(count: int | None) -> str:
    """How often something may be done; `None` is without limit."""
    if count is None:
        return "any number of times"
    return {1: "once", 2: "twice"}.get(count, f"{number(count)} times")


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def sentence(text: str) -> str:
    return text[0].upper() + text[1:] + "."


def rank_name(rank: int) -> str:
    return _RANKS[rank - 1]


def ranks_name(rank: int) -> str:
    return rank_name(rank) + ("es" if rank == 6 else "s")


def a_card(rank: int, suit: str | None = None) -> str:
    name = rank_name(rank)
    if suit:
        return f"the {name} of {SUIT_NAMES[suit]}"
    return f"{'an' if name[0] in 'ae' else 'a'} {name}"


def pile_names(initial: str, indices: Sequence[int]) -> str:
    """Consecutive piles by the names that they have on the table: "f1", or "f1 to f4"."""
    names = [f"{initial}{index + 1}" for index in indices]
    return listed(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"


def build_phrase(build: Build) -> str:
    """What follows the word "built": "down in suit", for example."""
    steps, suits = set(build.steps), _IN_SUITS[build.suits]
    if steps == set(ANY_CARD.steps):
        return f"{suits}, in any order of ranks"
    if steps in (set(EQUAL_RANK.steps), set(ANY_LOWER.steps)):
        how = "by equal rank" if 0 in steps else "down by any step"
        return how if build.suits == "any suit" else f"{how} {suits}"
    if 0 in steps or len({abs(step) for step in steps}) > 1:
        return f"by steps of {listed((f'{step:+}' for step in build.steps), 'or')} {suits}"
    direction = "up or down" if len(steps) > 1 else "up" if max(steps) > 0 else "down"
    size = abs(max(steps))
    return f"{direction}{'' if size == 1 else f' by {ranks_name(size)}'} {suits}"


def what_it_goes_on(build: Build) -> str:
    """What follows "a card goes on"."""
    steps, suits = set(build.steps), _OF_SUITS[build.suits]
    if steps == set(ANY_CARD.steps):
        return f"any card{suits}"
    if steps == set(ANY_LOWER.steps):
        return f"any higher card{suits}"
    if steps == {-1, 1}:
        return f"a card{suits} one rank higher or lower"
    gaps = (
        f"{counted(abs(step), 'rank')} {'higher' if step < 0 else 'lower'}"
        if step
        else "of equal rank"
        for step in build.steps
    )
    return f"a card{suits} {listed(gaps, 'or')}"
