"""Fit the chances that hints give, or check them against games that are played out.

python scripts/dev/calibrate_hints.py fit Klondike -o draw=1    # rewrites hints/calibration.json
python scripts/dev/calibrate_hints.py check Klondike

Each position is from a deal of its own, after up to 30 moves by the policy, with a card unseen.
The hint gets only `View.position()`. Its move is then made on the true cards, and the search agent
plays on. A fit uses training deals, and a check test deals. Fit again after replacing a policy.
"""

import argparse
import itertools
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from solitaire_agents import Agent, hint, make
from solitaire_agents.cli import common
from solitaire_agents.hints.chances import CALIBRATION
from solitaire_agents.policy.shipped import shipped_name
from solitaire_gym import FIRST_TRAINING_DEAL, Array, GameState, Tables, View, make_tables
from solitaire_gym.constants import WON

MOST_MOVES = 30
BANDS = 5


def positions(tables: Tables, first_deal: int) -> Iterator[GameState]:
    policy, rng = make("policy", tables), np.random.default_rng(0)
    for deal in itertools.count(first_deal):
        state, states = GameState(tables).start_deal(deal), []
        while len(states) <= MOST_MOVES and not state.end and state.records["hidden"].any():
            states += [state.copy()] * (state.describe(state.allowed_actions()[0]) != "pass")
            state.step(policy.act(View(state)))
        if states:
            yield states[rng.integers(len(states))]


def wins_after(state: GameState, actions: tuple[int, ...], search: Agent) -> bool:
    by_hand = GameState(state.tables.but(stock_moves="click", prune=False))
    by_hand.start_position(state.position())
    for action in actions:
        by_hand.step(action)
    rest = GameState(state.tables).start_position(by_hand.position())
    while not rest.end:
        rest.step(search.act(View(rest)))
    return rest.end == WON


def trials(args: argparse.Namespace, first_deal: int, count: int) -> Array:
    """A row for the first and for the last of each position's hints: rank, chance, proved, won."""
    game, keywords = common.game_and_keywords(args)
    tables, rows = make_tables(game, **keywords), list[Any]()
    search = make("search", tables)
    for state in itertools.islice(positions(tables, first_deal), args.positions):
        hints = hint(View(state).position(), game, count=count, **keywords)
        for rank in {0, len(hints) - 1}:
            won = wins_after(state, hints[rank].actions, search)
            rows.append((rank, hints[rank].chance, hints[rank].proved, won))
    return np.array(rows, float)


def fit(args: argparse.Namespace) -> None:
    """Logistic regression by Newton's method, on the log odds before the present calibration."""
    game, keywords = common.game_and_keywords(args)
    name, fitted = shipped_name(make_tables(game, **keywords)), json.loads(CALIBRATION.read_text())
    rows = trials(args, FIRST_TRAINING_DEAL, 1)
    _, chances, _, won = rows[rows[:, 2] == 0].T
    slope, shift = fitted.get(name, (1, 0))
    inputs = np.stack([(np.log(chances / (1 - chances)) - shift) / slope, np.ones(len(won))], 1)
    weights = np.zeros(2)
    for _ in range(25):
        p = 1 / (1 + np.exp(-inputs @ weights))
        weights += np.linalg.solve(inputs.T * p * (1 - p) @ inputs, inputs.T @ (won - p))
    fitted[name] = weights.round(2).tolist()
    CALIBRATION.write_text(json.dumps(fitted, sort_keys=True) + "\n")
    print(f"{name}: slope and shift {fitted[name]}, from {len(won)} positions")


def check(args: argparse.Namespace) -> None:
    rows = trials(args, 0, args.count)
    print("| Move | Chance given | Positions | Mean chance | Won |\n|---|---|--:|--:|--:|")
    for label, chosen in (("first", rows[rows[:, 0] == 0]), ("last", rows[rows[:, 0] > 0])):
        bands = np.minimum(chosen[:, 1] * BANDS, BANDS - 1).astype(int)
        for band in np.unique(bands):
            _, chance, _, won = chosen[bands == band].mean(0)
            span = f"{100 * band // BANDS} to {100 * (band + 1) // BANDS}%"
            print(f"| {label} | {span} | {sum(bands == band)} | {chance:.1%} | {won:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit or check the chances that hints give.")
    parser.add_argument("task", choices=("fit", "check"))
    common.add_game_arguments(parser)
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--count", type=int, default=1, help="moves in each hint of a check")
    args = parser.parse_args()
    (fit if args.task == "fit" else check)(args)


if __name__ == "__main__":
    main()
