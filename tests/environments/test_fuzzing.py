"""Any position or declaration is refused clearly, or else plays without breaking the engine.

The runs are the same each time. For a longer search from fresh seeds, set FUZZ_EXAMPLES=20000.
"""

import os

import numpy as np
from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st
from soak import play_checked, random_keywords

from env_helpers.declarations import ill_typed, variants
from env_helpers.play import GAMES, random_states
from env_helpers.positions import piles_of
from env_helpers.probe import audit_moves
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, find_game
from solitaire_gym.constants import ZONES

fuzzed = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 400)),
    derandomize="FUZZ_EXAMPLES" not in os.environ,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
seeds = st.integers(0, 2**32)

_COUNTERS = ("base_rank", "redeals_left", "mercis_left", "misses_left")
_TEXT = st.text(max_size=12) | st.text("A10TK2CSh♠<>?, \n", max_size=12)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(_TEXT, inner, max_size=2),
    max_leaves=10,
)


def play(env, rng, start=None):
    play_checked(env, 60, rng, start)
    most, different = audit_moves(env.batch.records, env.tables.rules)
    assert most <= env.tables.max_moves and different == 0


def play_if_accepted(env, position, rng):
    try:
        env.reset(options={"position": position})
    except ValueError as error:
        assert str(error).startswith(f"Impossible {env.game.name} position: ")
        assert len(str(error)) < 1000
        event("refused")
    else:
        event("accepted")
        play(env, rng, {"position": position})


def rearranged(position, rng, changes):
    """Swap cards, carry packets to other piles, turn cards over and take them away."""
    zones = {z: [pile.split() for pile in piles_of(position, z)] for z in ZONES if z in position}
    piles = [pile for zone in zones.values() for pile in zone]
    for change in changes:
        full = [pile for pile in piles if pile] or [["AS"]]
        source, other = (full[i] for i in rng.integers(len(full), size=2))
        i, j = rng.integers(len(source)), rng.integers(len(other))
        if change == "swap":
            cards = source[i].strip("<>"), other[j].strip("<>")
            source[i], other[j] = source[i].replace(*cards), other[j].replace(*cards[::-1])
        elif change == "carry":
            packet, source[i:] = [card.strip("<>") for card in source[i:]], []
            piles[rng.integers(len(piles))].extend(packet)
        elif change == "turn":
            source[i] = source[i].strip("<>") if "<" in source[i] else f"<{source[i]}>"
        else:
            del source[i]
    texts = {zone: [" ".join(pile) for pile in piles] for zone, piles in zones.items()}
    return position | {z: t[0] if isinstance(position[z], str) else t for z, t in texts.items()}


_CHANGES = st.lists(st.sampled_from(["carry"] * 4 + ["swap"] * 3 + ["turn", "remove"]), max_size=6)


def play_rearranged(game, keywords, rng, changes):
    for _ in random_states(single := SolitaireEnv(game, **keywords), rng, rng.integers(1, 80)):
        pass
    position = rearranged(single.position(), rng, changes)
    play_if_accepted(SolitaireVectorEnv(game, 8, **keywords), position, rng)


@fuzzed
@given(st.sampled_from(GAMES), seeds, _CHANGES)
def test_a_rearranged_position_is_refused_or_plays(game, seed, changes):
    rng = np.random.default_rng(seed)
    play_rearranged(game, random_keywords(find_game(game), rng), rng, changes)


@fuzzed
@given(st.sampled_from(GAMES), st.sampled_from([*ZONES, *_COUNTERS, None]), _JSON, st.booleans())
def test_any_data_in_a_position_is_refused_or_plays(game, key, value, in_one_pile):
    env = SolitaireVectorEnv(game, 2)
    env.reset(seed=0)
    position = env.batch.state(0).position()
    if in_one_pile and isinstance(position.get(key), list):
        value = [value, *position[key][1:]]
    play_if_accepted(env, position | {key: value} if key else value, np.random.default_rng(0))


@settings(fuzzed, max_examples=2 * fuzzed.max_examples)
@given(variants(), seeds, _CHANGES)
def test_a_declaration_is_refused_or_plays(game, seed, changes):
    try:
        SolitaireEnv(game)
    except ValueError as error:
        assert str(error).startswith((f"{game.name} is impossible as", f"{game.name} needs"))
        event("refused")
        return
    event("accepted")
    rng = np.random.default_rng(seed)
    keywords = random_keywords(game, rng)
    play(SolitaireVectorEnv(game, 8, **keywords), rng)
    play_rearranged(game, keywords, rng, changes)


@settings(fuzzed, max_examples=fuzzed.max_examples // 3)
@given(ill_typed())
def test_a_field_of_the_wrong_type_is_refused_or_harmless(game):
    try:
        env = SolitaireVectorEnv(game, 2)
    except ValueError as error:
        assert str(error).startswith((f"{game.name} is impossible as", f"{game.name} needs"))
    else:
        play(env, np.random.default_rng(0))
