"""Microsoft FreeCell's numbered deals, with FreeCell Pro's numbers beyond them."""

from solitaire_gym.cards import RANKS, SUITS
from solitaire_gym.model.zones import Layout
from solitaire_gym.positions.reading import Position
from solitaire_gym.support.checks import whole_number


def _draw(number: int, state: int) -> int:
    """Microsoft's generator gives 15 bits. FreeCell Pro makes each further range of numbers deal
    differently: by setting a 16th bit, and then by reading that bit too and adding one."""
    if number < 2**32:
        return (state >> 16) % 2**15 + 2**15 * (number >= 2**31)
    return (state >> 16) + 1


def microsoft_position(layout: Layout, number: object) -> Position:
    if not layout.game.microsoft_deals:
        raise ValueError(f"{layout.game.name} has no microsoft_deal numbers")
    deal = state = whole_number("microsoft_deal", number, 1, 2**33 - 1)
    pack = [rank + suit for rank in RANKS for suit in SUITS]
    piles: list[list[str]] = [[] for _ in layout.zones["tableau"]]
    for pile, _ in layout.deal_order:
        state = (state * 214013 + 2531011) % 2**32  # the generator of Microsoft's C library
        place = _draw(deal, state) % len(pack)
        pack[place], pack[-1] = pack[-1], pack[place]
        piles[pile].append(pack.pop())
    return {"tableau": [" ".join(pile) for pile in piles]}
