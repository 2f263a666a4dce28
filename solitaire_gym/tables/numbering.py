"""Numbering a game's actions.

An action joins a source to a target, and exists only if some position allows it. A source is a
card or a pile's top; a build's target is the card built on or its pile. The game gets whichever
naming needs the fewest actions. Interchangeable cells, foundations and spaces share a target.
"""

from collections.abc import Iterator

import numpy as np

from solitaire_gym import constants as c
from solitaire_gym.mechanics import mechanic_of
from solitaire_gym.mechanics.base import Action
from solitaire_gym.model.card_sets import Cards, as_cards, members, named_pack
from solitaire_gym.model.records import Rules
from solitaire_gym.model.zones import Layout


class _Naming:
    def __init__(self, r: Rules, layout: Layout, by_place: bool, onto_cards: bool) -> None:
        self.r, self.layout, self.by_place, self.onto_cards = r, layout, by_place, onto_cards
        self.pack = named_pack(layout.game.pack)
        # A pile that is a target for builds is one for moves into its space at no extra cost.
        self.spaces_apart = bool(
            r.row_deals or not r.symmetric or (r.builds_from and not onto_cards)
        )
        self.actions = sorted({*self._transfers(), *self._others()})

    def _sources(self, piles: int, cards: Cards) -> list[int]:
        if not piles or not cards.any():
            return []
        if self.by_place:
            return [c.PLACE + pile for pile in members(piles)]
        return np.flatnonzero(cards & self.pack.exists).tolist()

    def _to_pile(self, target: int, piles: int, cards: Cards) -> list[Action]:
        return [(c.TRANSFER, source, c.PLACE + target) for source in self._sources(piles, cards)]

    def _transfers(self) -> Iterator[Action]:
        r, zones = self.r, self.layout.zones
        takes = as_cards(np.bitwise_or.reduce(r.takes))
        if self.onto_cards:
            for host in self.pack.names.tolist():
                for source in self._sources(r.builds_from, takes[host]):
                    if source != host:
                        yield c.TRANSFER, source, host
        into_space = as_cards(np.bitwise_or.reduce(r.space_takes))
        if not self.spaces_apart and zones["tableau"]:
            lone_cards = r.tableau_piles if r.capacity == 1 else 0
            yield from self._to_pile(0, r.spaces_from & ~lone_cards, into_space)
        for pile in zones["tableau"]:
            if not self.onto_cards:
                yield from self._to_pile(
                    pile, r.builds_from & ~(1 << pile), np.logical_or.reduce(takes)
                )
            if self.spaces_apart:
                yield from self._to_pile(pile, r.spaces_from & ~(1 << pile), into_space)
        for number, pile in enumerate(zones["foundations"]):
            faces = np.bitwise_or.reduce([*r.starts[number], *r.follows[number]])
            sources = r.foundations_from & ~r.alike[pile]
            yield from self._to_pile(members(r.alike[pile])[0], sources, as_cards([faces, faces]))
        for pile in zones["cells"] if r.cells_from else ():
            sources = r.cells_from | (r.cell_piles & ~(1 << pile) if r.blockers[pile] else 0)
            yield from self._to_pile(members(r.alike[pile])[0], sources, self.pack.exists)

    def _others(self) -> Iterator[Action]:
        r = self.r
        yield from mechanic_of(self.layout.game).actions(r, self._sources, self.by_place)
        if r.mercis:
            yield from ((c.LIFT, card, 0) for card in self.pack.names.tolist())
        if r.deal_onto != c.NO_DEAL:
            yield c.DEAL, 0, 0
        if r.redeal != c.NO_REDEAL:
            yield c.REDEAL, 0, 0
        yield c.PASS, 0, 0


def number_actions(r: Rules, layout: Layout) -> None:
    one_card_a_pile = r.groups == c.SINGLE and not r.direct
    namings = [
        _Naming(r, layout, by_place, onto_cards)
        for by_place in ((False, True) if one_card_a_pile else (False,))
        for onto_cards in ((True, False) if r.builds_from else (False,))
    ]
    naming = min(namings, key=lambda naming: len(naming.actions))
    actions = naming.actions
    if len(actions) > c.MAX_ACTIONS:
        raise ValueError(
            f"{layout.game.name} needs {len(actions)} actions, and the limit is {c.MAX_ACTIONS}"
        )
    r.by_place, r.onto_cards, r.spaces_apart = (
        naming.by_place,
        naming.onto_cards,
        naming.spaces_apart,
    )
    if not naming.spaces_apart:
        r.alike[: r.tableau] = r.tableau_piles

    r.actions = len(actions)
    r.action_parts[: len(actions)] = actions
    r.action_of[:] = -1
    kinds, sources, targets = np.array(actions).T
    r.action_of[c.DISCARDS >> kinds & 1, sources, targets] = np.arange(len(actions))
    for pile in range(r.piles):
        r.action_of[0, :, c.PLACE + pile] = r.action_of[0, :, c.PLACE + members(r.alike[pile])[0]]
    buttons = {kind: number for number, (kind, _, _) in enumerate(actions)}
    r.deal_action, r.redeal_action = buttons.get(c.DEAL, 0), buttons.get(c.REDEAL, 0)
    r.pass_action = buttons[c.PASS]
