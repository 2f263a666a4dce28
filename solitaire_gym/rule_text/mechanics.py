"""The rules for each way of scoring other than foundations, and the goal."""

from typing import assert_never

from solitaire_gym.model.words import a_card, counted, listed, number, rank_name, ranks_name
from solitaire_gym.rules import (
    JACK,
    Covering,
    FinishedRuns,
    FullSets,
    Game,
    Memory,
    Outranked,
    Pairs,
    PokerLines,
    Sliding,
    Tower,
    Travelling,
)

_POKER_POINTS = (
    "straight flush 30, four of a kind 16, straight 12, full house 10, flush 8, "
    "three of a kind 6, two pairs 3, one pair 1"
)


def gist(game: Game) -> str:
    """The mechanic in a few words; nothing for a game of foundations."""
    match game.mechanic:
        case None:
            return ""
        case FinishedRuns():
            return "make whole runs of a suit"
        case Pairs(total, touching=touching):
            which = f"that add up to {total}" if total else "of equal rank"
            return f"discard {'touching ' * touching}pairs {which}"
        case Outranked():
            return "discard cards outranked in their suit"
        case Covering(jumps):
            return f"cover a card of the same suit or rank {_jumps(jumps)}"
        case Sliding():
            return "move cards into gaps to put each suit in order"
        case FullSets():
            return "gather each rank in a pile of its own"
        case Tower():
            return "stack every card in order"
        case Travelling():
            return "each card goes to the pile of its rank, with no choices"
        case PokerLines():
            return "rows and columns score as poker hands"
        case Memory(match):
            return f"find {'pairs' if match == 'rank' else 'each target card'} from memory"
    assert_never(game.mechanic)


def play(game: Game) -> list[str]:
    top = rank_name(game.pack.ranks)
    match game.mechanic:
        case None:
            return []
        case FinishedRuns(remove):
            fate = "leaves play by itself" if remove else "stays where it lies"
            return [f"A face-up run of one suit from {top} down to ace is finished, and {fate}."]
        case Pairs() as pairs:
            return _pairs(game, pairs)
        case Outranked():
            return [
                "Discard an available card when another of its suit is higher. Aces rank highest."
            ]
        case Covering(jumps):
            return [
                f"A card may move onto the card {_jumps(jumps)} if the two share a suit or a rank.",
                "The covered card leaves play, and the row closes up.",
            ]
        case Sliding():
            return [
                "A gap takes the card of the same suit as its left neighbour and one rank higher, "
                "from anywhere in the grid. A gap at the left end of a row takes any two. A gap "
                f"after {a_card(game.pack.ranks)} or another gap takes nothing.",
                "A card is in place if it belongs to an unbroken run two, three, four and so on "
                "of one suit from the left end of its row.",
            ]
        case FullSets():
            return ["A full pile of equal ranks is finished, and its cards no longer move."]
        case Tower():
            return []
        case Travelling():
            return [
                f"Each pile belongs to a rank, from ace (t1) to {top} (t{game.pack.ranks}). Put "
                "the card in hand face up under the pile of its rank, and take that pile's top "
                "face-down card into the hand. If there is none, the game ends."
            ]
        case PokerLines():
            return [
                "When a row or column is full, it scores its best poker hand, whatever the order "
                f"of its cards: {_POKER_POINTS}. In a straight an ace is high or low, not both."
            ]
        case Memory(match, misses):
            limit = f"You may miss {counted(misses, 'time')}" if misses else "You may not miss"
            return [_memory(match), f"{limit}; one more miss loses the game."]
    assert_never(game.mechanic)


def _jumps(jumps: tuple[int, ...]) -> str:
    sides = {
        "left": sorted(-jump for jump in jumps if jump < 0),
        "right": sorted(jump for jump in jumps if jump > 0),
    }
    return " or ".join(
        f"{listed(map(number, steps), 'or')} place{'s' * (steps != [1])} to its {side}"
        for side, steps in sides.items()
        if steps
    )


def _pairs(game: Game, pairs: Pairs) -> list[str]:
    ranks = range(1, game.pack.ranks + 1)
    which = f"whose ranks add up to {pairs.total}" if pairs.total else "of equal rank"
    touching = " that touch by a side or a corner" if pairs.touching else ""
    sentences = [f"Discard any two available cards {which}{touching}."]
    if pairs.total and pairs.courts:
        sentences.append("An ace counts 1. A jack, queen or king pairs only with its own rank.")
    elif pairs.total:
        courts = ", a jack 11, a queen 12 and a king 13" if game.pack.ranks >= JACK else ""
        sentences.append(f"An ace counts 1{courts}.")
    alone = [rank for rank in ranks if pairs.leaves_alone(rank)]
    sentences += (f"{a_card(rank).capitalize()} is discarded alone." for rank in alone)
    stuck = [
        ranks_name(rank)
        for rank in ranks
        if rank not in alone and not any(pairs.matches(rank, other) for other in ranks)
    ]
    if stuck:
        sentences.append(f"{listed(stuck).capitalize()} never leave.")
    if pairs.covered:
        sentences.append(
            "A pyramid card overlapped by just one card may pair with it, if that one is available."
        )
    return sentences


def _memory(match: str) -> str:
    if match == "rank":
        return (
            "Turn up one card, then another. If their ranks are equal, both leave play. Otherwise "
            "it is a miss: both stay in view until your next move turns them down again."
        )
    return (
        "Turn up one card. If it has the rank and suit of the target, both leave play and the next "
        "target shows. Otherwise it is a miss: the card stays in view until your next move, which "
        "must choose another."
    )


def goal(game: Game) -> list[str]:
    size = game.pack.size
    if isinstance(game.mechanic, PokerLines):
        return [
            "The game ends when the grid is full. The score is the total of its lines, and "
            f"{game.mechanic.target} points or more win."
        ]
    if game.goal == "clear tableau" and game.tableau:
        stock = ", whatever is left in the stock" if game.stock else ""
        cleared = sum(game.tableau.deal)
        win = f"Clear the tableau{stock}. Each of its {cleared} cards scores one point."
        return [win, "The game is lost when no move is left."]
    points = game.goal if isinstance(game.goal, int) else size
    cards = f"all {number(size)} cards" if points == size else counted(points, "card")
    match game.mechanic:
        case None:
            win = f"Get {cards} onto the foundations. Each card there scores one point."
        case FinishedRuns():
            length = game.pack.ranks
            win = f"Finish {counted(points // length, 'run')}. Each scores {length} points."
        case Covering():
            win = (
                f"Use up the stock and reduce the row to {counted(size - points, 'card')}. "
                "Each card removed scores one point."
            )
        case Sliding():
            win = f"Get {cards} in place. Each card in place scores one point."
        case FullSets():
            win = f"Get {cards} into finished piles. Each card in one scores one point."
        case Tower():
            top = rank_name(game.pack.ranks)
            win = (
                f"Make one pile of {cards}, running down from the {top} at its bottom. The score "
                "is the length of that run so far."
            )
        case Travelling():
            win = f"Place {cards}. Each scores one point."
        case _:
            win = f"Remove {cards}. Each scores one point."
    return [win, "The game is lost when no move is left."]
