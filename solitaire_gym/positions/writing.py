"""Writing a state in the notation: all of it, or what the player knows."""

from typing import Literal

from solitaire_gym import rules
from solitaire_gym.cards import RANKS, card_text
from solitaire_gym.constants import DOWN, NAME_BITS, NO_BASE, SINGLE_PILES
from solitaire_gym.mechanics import mechanic_of
from solitaire_gym.model.records import Array, State, state_of
from solitaire_gym.positions.reading import Position
from solitaire_gym.tables.making import Tables

Knowledge = Literal["all", "seen", "showing"]
"""Every card; those that the player has seen; or those, less any that memory must supply."""


def _pile_texts(tables: Tables, s: State, knowledge: Knowledge) -> list[str]:
    layout, r = tables.layout, tables.rules[0]
    codes, secrets, width = s.cards.tobytes(), s.secret.tobytes(), layout.width
    faces, starts = r["face"].tobytes(), r["secret_start"].tobytes()
    known_piles = {"all": -1, "seen": s.remembered, "showing": 0}[knowledge]
    texts = []
    for pile, size in enumerate(s.height[: layout.piles].tolist()):
        slot, cards = starts[pile], []
        plain = knowledge == "all" and pile == layout.stock
        for code in codes[pile * width : pile * width + size]:
            if code == DOWN:
                text = card_text(secrets[slot]) if known_piles >> pile & 1 else "??"
                slot += 1
            else:
                text = card_text(faces[code & NAME_BITS])
            cards.append(text if code < DOWN or plain else f"<{text}>")
        texts.append(" ".join(cards))
    return texts


def write_position(tables: Tables, records: Array, knowledge: Knowledge) -> Position:
    game, s = tables.game, state_of(records)
    texts = _pile_texts(tables, s, knowledge)
    position: Position = {
        zone: texts[piles.start] if zone in SINGLE_PILES else texts[piles.start : piles.stop]
        for zone, piles in tables.layout.zones.items()
        if piles
    }
    if tables.layout.tableau.shape == rules.Row():
        position["tableau"] = [text for text in position["tableau"] if text]
    if game.redeals:
        position["redeals_left"] = s.redeals
    if game.foundations and game.foundations.base and s.base != NO_BASE:
        position["base_rank"] = RANKS[s.base]
    if game.mercis:
        position["mercis_left"] = s.mercis
    if mechanic_of(game).misses is not None:
        position["misses_left"] = s.misses
    return position
