"""Writing positions and moves briefly enough to read them in a test."""

from collections import Counter

from env_helpers.play import PLAIN_RULES
from solitaire_gym import SolitaireEnv
from solitaire_gym import constants as c
from solitaire_gym.cards import RANKS, card_text
from solitaire_gym.constants import ZONES
from solitaire_gym.engine import entries
from solitaire_gym.engine.move_list import (
    move_card,
    move_kind,
    move_partner,
    move_source,
    move_target,
)
from solitaire_gym.model.card_sets import named_pack

REST = "..."
_BUTTONS = {c.DEAL: "deal", c.REDEAL: "redeal", c.PASS: "pass"}


def run(first, last):
    """The cards of one suit from `first` up to `last`, round the corner if need be."""
    ranks = RANKS * 2
    start = ranks.index(first[0])
    return " ".join(rank + last[1] for rank in ranks[start : ranks.index(last[0], start) + 1])


def up_to(tops, base="A"):
    """Foundations built in suit up to these cards; `-` is an empty one."""
    return ["" if top == "-" else run(base, top) for top in tops.split()]


def piles_of(position, zone):
    piles = position.get(zone, [])
    return [piles] if isinstance(piles, str) else piles


def cards_of(position):
    piles = [pile for zone in ZONES for pile in piles_of(position, zone)]
    return Counter(card.strip("<>") for pile in piles for card in pile.split())


def completed(env, position):
    """The position with its missing piles empty, and `...` replaced by every card not named."""
    pack = Counter(map(card_text, named_pack(env.game.pack).faces))
    rest = " ".join((pack - cards_of(position)).elements())
    whole = dict(position)
    for zone, piles in env.tables.layout.zones.items():
        if isinstance(given := position.get(zone), str):
            whole[zone] = given.replace(REST, rest)
        elif given is not None:
            whole[zone] = [pile.replace(REST, rest) for pile in given]
            whole[zone] += [""] * (len(piles) - len(given))
    return whole


class Table:
    """A game under the plain rules, started from a position.

    Moves are written `7H>t2` (to tableau pile 2; or `f`, `c`), `7H+6S`, `KH>out`, `lift 7H`,
    `turn t2`, `deal`, `redeal` and `pass`.
    """

    def __init__(self, game, keywords=None, **position):
        self.env = SolitaireEnv(game, **PLAIN_RULES | (keywords or {}))
        start = {"position": completed(self.env, position)}
        self.observation, self.info = self.env.reset(seed=0, options=start)
        self.reward = 0.0

    def __getitem__(self, key):
        return self.env.position()[key]

    @property
    def moves(self):
        return set(self._actions())

    def moves_of(self, card):
        return {move for move in self.moves if move.startswith(card)}

    def play(self, *moves):
        for move in moves:
            self.observation, self.reward, _, _, self.info = self.env.step(self._actions()[move])
        return self

    def _actions(self):
        return {self._written(action): action for action in self.env.state.allowed_actions()}

    def _written(self, action):
        tables = self.env.tables
        move = entries.decode(self.env.state.records, tables.rules, int(action))
        kind = move_kind(move)

        def card(name):
            return card_text(int(tables.rules[0]["face"][name]))

        def pile(number):
            zone, index = tables.layout.places[number]
            return f"{zone[0]}{index + 1}"

        match kind:
            case c.DEAL | c.REDEAL | c.PASS:
                return _BUTTONS[kind]
            case c.TURN:
                return f"turn {pile(move_source(move))}"
            case c.LIFT:
                return f"lift {card(move_card(move))}"
            case c.DISCARD:
                return f"{card(move_card(move))}>out"
            case c.PAIR:
                return "+".join(sorted([card(move_card(move)), card(move_partner(move))]))
        return f"{card(move_card(move))}>{pile(move_target(move))}"
