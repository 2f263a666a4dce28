"""Whatever is in a file, it loads and plays, or is refused with a ValueError."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from env_helpers.boards import FORMS, as_solvitaire, read
from env_helpers.play import PLAIN_RULES, random_states, rng_for
from solitaire_agents import benchmark, evaluate, load_results, save_position
from solitaire_gym import SolitaireEnv, View, all_games, make_tables

# For a longer search, raise max_examples and drop derandomize.
fuzz = settings(max_examples=150, derandomize=True, deadline=None, database=None)

NAMES = st.sampled_from(
    [
        "deal",
        "microsoft_deal",
        "position",
        "draw",
        "piles",
        "cells",
        "prune",
        "step_limit",
        "game",
        "deals",
        "tableau",
        "stock",
        "actions",
        "won",
        "failed",
        "solver",
        "Golf",
        "Spider",
        "AS",
        "<KH>",
        "10h",
        *(
            "??",
            "tableau piles",
            "foundations",
            "hole",
            "reserve",
            "sequences",
            "discards",
            "... 5H",
        ),
    ]
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 60)
    | st.integers()
    | st.floats()
    | NAMES
    | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)
BOARD_WORDS = st.sampled_from(
    [
        "\n",
        ":",
        "-",
        "<",
        ">",
        "<>",
        "<AS>",
        "AS",
        "1",
        "10H",
        "H-0",
        "H-K",
        "S-",
        "-5",
        "FC:",
        "Talon:",
        "Waste:",
        "Foundations:",
        "#",
        ",",
        "♠",
        *("??", "<??>", "|", "...", "--", "==>", "<==", "[START BOARD]", "[END BOARD]", "\n\n"),
        *("Reserve:", "Discards:", "Base rank:", "Redeals left:", "13C", "QD", "   "),
    ]
) | st.text(max_size=2)


def damage(data, value):
    """The JSON value with one part replaced, removed or added."""
    if not (isinstance(value, dict | list) and value) or data.draw(st.integers(0, 9)) == 9:
        return data.draw(VALUES)
    value = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if data.draw(st.integers(0, 9)) == 9:
        del value[key]
    else:
        value[key] = damage(data, value[key])
    return value


def load_and_play(content, game=None):
    try:
        replay = read(content, game, unknown_cards=True)
    except ValueError as error:
        assert str(error).startswith("file: ")
        return
    if replay.is_position:
        tables = make_tables(replay.game, **replay.keywords)
        state = View.from_position(tables, replay.start["position"]).sample(0)
    else:
        state = replay.env().state
    for _ in range(30):
        if not state.end:
            state.step(state.allowed_actions()[-1])
    assert replay.title().startswith(replay.game.name)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def started(game):
    env = SolitaireEnv(game)
    env.reset(options={"deal": 0})
    return env


def under_way(data, game):
    """A position, or what the player knows of it."""
    *_, state = random_states(SolitaireEnv(game, **PLAIN_RULES), rng_for(game.name), 12)
    return (View(state) if data.draw(st.booleans()) else state).position()


@fuzz
@given(st.data(), st.sampled_from(all_games()))
def test_solvitaire_deals(data, game):
    deal = json.loads(as_solvitaire(game, under_way(data, game)) or "{}")
    load_and_play(json.dumps(damage(data, deal)).encode(), game)


@fuzz
@given(st.data(), st.sampled_from(all_games()))
def test_boards(data, game):
    position = under_way(data, game)
    text = data.draw(st.sampled_from([text for form in FORMS if (text := form(game, position))]))
    words = text.replace("\n", " \n ").split(" ")
    for _ in range(data.draw(st.integers(0, 2))):
        place = data.draw(st.integers(0, len(words) - 1))
        words[place : place + data.draw(st.integers(0, 1))] = [data.draw(BOARD_WORDS)]
    load_and_play(" ".join(words).encode(), game)


@fuzz
@given(st.binary(max_size=40))
def test_bytes(content):
    load_and_play(content)


@fuzz
@given(data=st.data(), game=st.sampled_from(all_games()))
def test_position_files(folder, data, game):
    save_position(folder / "position.json", started(game))
    document = json.loads((folder / "position.json").read_text())
    load_and_play(json.dumps(damage(data, document)).encode())


@pytest.fixture(scope="module")
def replay(folder):
    evaluate("Klondike", "random", 1, draw=1).replay(0).save(folder / "replay.json")
    return json.loads((folder / "replay.json").read_text())


@fuzz
@given(data=st.data())
def test_replays(replay, data):
    load_and_play(json.dumps(damage(data, replay)).encode())


@pytest.fixture(scope="module")
def result_lines(folder):
    benchmark("Golf", {"a": "random", "b": "random"}, 2, out=folder / "results.jsonl")
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


@fuzz
@given(data=st.data())
def test_results(folder, result_lines, data):
    lines = result_lines.copy()
    place = data.draw(st.integers(0, len(lines) - 1))
    lines[place] = damage(data, lines[place])
    (folder / "damaged.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    try:
        results = load_results(folder / "damaged.jsonl")
    except ValueError as error:
        assert "line" in str(error)
        return
    assert "Win rate" in results.table()
    assert json.dumps(results.to_json())
    for record in results:
        with suppress(ValueError):
            record.replay(min(record.outcomes)).env()
