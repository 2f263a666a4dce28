"""Cards that no rule of a game tells apart."""

import numpy as np

from solitaire_gym import Array, Tables, rules
from solitaire_gym import constants as c
from solitaire_gym.cards import RED_SUITS, SUITS
from solitaire_gym.kernels import rules_of
from solitaire_gym.rules import Game


def _suit_classes(game: Game) -> list[int]:
    """For each suit, a number that it shares with those that play alike."""
    tableau, foundations = game.tableau or rules.Tableau(()), game.foundations
    piles = foundations.piles if foundations else ()
    builds = [tableau.build, *(pile.build for pile in piles)]
    relations = {build.suits for build in builds if build} - {rules.ANY_SUIT}
    if (
        not isinstance(game.mechanic, rules.Pairs | rules.FullSets | None)
        or not relations <= {rules.ALTERNATE_COLORS, rules.SAME_COLOR}
        or tableau.groups == "suit_run"
        or any(pile.suit for pile in piles)
        or (foundations and (foundations.echo or foundations.one_direction))
        or (game.redeal and game.redeal.how != "regroup")  # A shuffle depends on the very cards.
    ):
        return list(range(len(SUITS)))
    return [bool(relations) and suit in RED_SUITS for suit in SUITS]


def _are_alike(tables: Tables) -> Array:
    """[name, name]. A name that the pack lacks is like itself alone."""
    r = rules_of(tables.rules)
    kinds = np.array(_suit_classes(tables.game), int)[r.suit] * 13 + r.rank
    kinds = np.where(r.face > 0, kinds, -1 - np.arange(c.NAMES))
    return kinds == kinds[:, None]


def like_cards(tables: Tables) -> Array:
    """For each name below 64, the set of those that are like it."""
    return np.packbits(_are_alike(tables)[:64, :64], axis=1, bitorder="little").view("<i8")[:, 0]


def blind_rules(tables: Tables) -> Array:
    """The game's rules, with one key for all cards that are alike."""
    records = tables.rules.copy()
    keys, first = rules_of(records).code_key, _are_alike(tables).argmax(axis=1)
    keys[: 2 * c.NAMES] = keys[[*first, *(c.DOWN | first)]]
    records.flags.writeable = False  # As the engine's are, so that one compiled kernel takes both.
    return records
