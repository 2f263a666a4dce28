"""Microsoft FreeCell's numbered deals."""

from solitaire_gym.cards import RANKS, SUITS
from solitaire_gym.model.zones import Layout
from solitaire_gym.positions.reading import Position
from solitaire_gym.support.checks import whole_number


def microsoft_position(layout: Layout, number: object) -> Position:
    if not layout.game.microsoft_deals:
        raise ValueError(f"{layout.game.name} has no microsoft_deal numbers")
    seed = whole_number("microsoft_deal", number, 1, 2**31 - 1)
    pack = [rank + suit for rank in RANKS for suit in SUITS]
    piles: list[list[str]] = [[] for _ in layout.zones["tableau"]]
    for pile, _ in layout.deal_order:
        seed = (seed * 214013 + 2531011) % 2**31  # the generator of Microsoft's C library
        place = (seed >> 16) % len(pack)
        pack[place], pack[-1] = pack[-1], pack[place]
        piles[pile].append(pack.pop())
    return {"tableau": [" ".join(pile) for pile in piles]}
