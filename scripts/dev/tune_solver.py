"""Tune the solver's guide for some games that will share one, and print it for `guides.toml`.

    python scripts/dev/tune_solver.py BeleagueredCastle StreetsAndAlleys --seconds 60

Each step solves one training deal with two opposite changes of the weights, and moves towards the
change that did better (SPSA). `--imitate` first fits the weights to wins instead, which is far
quicker where every move is progress, and misleads where moves can be put off. The schedule's
fields are not tuned, but for `repeat`: change them with `--set`.
"""

import argparse
import itertools
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace

import numpy as np

from solitaire_agents.solver import Guide, guide_for
from solitaire_agents.solver.arguments import DEFAULT_MEMORY
from solitaire_agents.solver.kernel.costs import cost_of, note_pile_costs
from solitaire_agents.solver.kernel.guide import HEAVIEST, SCHEDULE
from solitaire_agents.solver.kernel.nodes import copy_state, play_whole
from solitaire_agents.solver.kernel.workspace import ACCEPTED, EXHAUSTED, MAX_LINE, new_scratch
from solitaire_agents.solver.plans import Mode, make_records
from solitaire_agents.solver.searching import Search
from solitaire_gym import FIRST_TRAINING_DEAL, Game, SolitaireEnv, rules
from solitaire_gym.kernels import entry, new_state

FIELDS = [name for name in vars(Guide()) if name not in (*SCHEDULE, "step")]
REHEARSAL = FIELDS[FIELDS.index("dig") : FIELDS.index("misfit") + 1]
KINSHIP = FIELDS[FIELDS.index("kinship") :]

PROBE = 256  # The cost under this one weight alone is so many times its feature.
ROWS, RIVALS = 16, 6  # for each win; and for each row, of the expanded nodes and of the others
TOO_EASY = 2000  # Such a search has hardly made a choice that its guide did not.
COST_OF_A_NAT, PULL, ROUNDS = 16, 10.0, 4
SPREAD, RATE = 0.25, 0.04


@entry
def probe(roots, records, plans, guides, nodes, chosen, features):
    r, s, costs, path = records[0], new_state(), new_scratch(), np.empty(MAX_LINE, np.int64)
    for i in range(len(chosen)):
        node, steps = chosen[i], 0
        while node:
            path[steps], steps, node = nodes[node].move, steps + 1, nodes[node].parent
        copy_state(s, roots[0], plans[0])
        for step in range(steps - 1, -1, -1):
            play_whole(s, r, plans[0], path[step])
        for j in range(len(guides)):
            note_pile_costs(s, r, plans[j], guides[j], costs)
            features[i, j] = cost_of(s, r, plans[j], guides[j], s, costs) / PROBE


def contests(search: Search, guide: Guide, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """For some rows, [node, how many it stands for]: first the one that won, then its rivals."""
    nodes, path = search.nodes[: search.progress["nodes"][0]], [search.progress["last_node"][0]]
    while path[-1]:
        path.append(nodes["parent"][path[-1]])
    on_path, expanded = np.isin(np.arange(len(nodes)), path), nodes["slot"] >= 0
    queues = [nodes["depth"].copy()] if guide.beam_turn or not guide.stage_size else []
    queues += [nodes["row"].copy()] if guide.greedy_turn and guide.stage_size else []
    for winner, rows in zip(rng.permutation(path)[:ROWS], itertools.cycle(queues)):
        members = np.flatnonzero(rows == rows[winner])
        members = members[~on_path[members]]
        contest = np.full((1 + 2 * RIVALS, 2), [winner, 0], float)
        contest[0, 1] = 1
        for start, kind in ((1, True), (1 + RIVALS, False)):
            group = members[expanded[members] == kind]
            picked = rng.choice(group, min(RIVALS, len(group)), replace=False)
            contest[start : start + len(picked), 0] = picked
            contest[start : start + len(picked), 1] = len(group) / max(len(picked), 1)
        yield contest


def likeliest_weights(features: np.ndarray, counts: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Newton's method for a softmax over each row. `features` is [row, node, feature]."""
    pull, weights = PULL * ((features**2).mean(axis=(0, 1)) + 0.05), start

    def loss_and_shares(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = -features @ weights
        top = scores.max(axis=1, keepdims=True)
        shares = counts * np.exp(scores - top)
        totals = shares.sum(axis=1, keepdims=True)
        return (np.log(totals) + top).sum() + pull @ (weights - start) ** 2 / 2, shares / totals

    for _ in range(8):
        loss, shares = loss_and_shares(weights)
        means = np.einsum("rn,rnf->rf", shares, features)
        scaled = (features * np.sqrt(shares)[..., None]).reshape(-1, len(start))
        curvature = scaled.T @ scaled - means.T @ means + np.diag(pull)
        step = np.linalg.solve(curvature, means.sum(axis=0) - pull * (weights - start))
        while loss_and_shares(weights + step)[0] > loss + 1e-6:
            step /= 2
        weights = weights + step
    return weights


def with_weights(guide: Guide, names: list[str], weights: np.ndarray) -> Guide:
    least = [SCHEDULE.get(name, -HEAVIEST) for name in names]
    whole = np.clip(np.rint(weights), least, HEAVIEST).astype(int).tolist()
    return replace(guide, **dict(zip(names, whole, strict=True)))


def weights_of(guide: Guide, names: list[str]) -> np.ndarray:
    return np.array([getattr(guide, name) for name in names], float)


@dataclass
class Tuner:
    envs: list[SolitaireEnv]
    names: list[str]
    """The features to weigh."""
    nodes: int
    rng: np.random.Generator

    def deals(self, seconds: float) -> Iterator[SolitaireEnv]:
        stop = time.process_time() + seconds
        for env in itertools.cycle(self.envs):
            if time.process_time() > stop:
                return
            env.reset(options={"deal": FIRST_TRAINING_DEAL + int(self.rng.integers(10**6, 10**12))})
            yield env

    def features(self, env: SolitaireEnv, search: Search, chosen: np.ndarray) -> np.ndarray:
        """For an array of nodes, with one more axis."""
        blank = Guide(**dict.fromkeys(FIELDS, 0))
        probes = [replace(blank, **{name: PROBE}) for name in self.names]
        records = [make_records(env.tables, each, Mode.FAST) for each in probes]
        plans = np.concatenate([each.plan for each in records])
        guides = np.concatenate([each.guide for each in records])
        nodes, found = chosen.astype(np.int64).ravel(), np.empty((chosen.size, len(probes)))
        probe(search.root, search.records.rules, plans, guides, search.nodes, nodes, found)
        return found.reshape(*chosen.shape, -1)

    def wins(self, guide: Guide, seconds: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each win, the features of its contests' nodes less the winner's, and the counts."""
        for env in self.deals(seconds):
            search = Search(env.state, guide, DEFAULT_MEMORY, Mode.FAST)
            if search.run(3 * self.nodes) == ACCEPTED and search.played >= TOO_EASY:
                rows = np.array(list(contests(search, guide, self.rng)))
                found = self.features(env, search, rows[..., 0])
                yield found - found[:, :1], rows[..., 1]

    def spreads(self, guide: Guide) -> np.ndarray:
        """How much a move changes each feature."""
        changes = []
        for env in self.deals(0.3):
            search = Search(env.state, guide, DEFAULT_MEMORY, Mode.FAST)
            search.run(TOO_EASY)
            if (count := search.progress["nodes"][0]) > 1:
                nodes = self.rng.integers(1, count, 50)
                found = self.features(env, search, np.array([nodes, search.nodes["parent"][nodes]]))
                changes.append(found[0] - found[1])
        return np.concatenate(changes).std(axis=0)

    def imitate(self, guide: Guide, seconds: float) -> Guide:
        wins = []
        for _ in range(ROUNDS):
            wins += self.wins(guide, seconds / ROUNDS)
            if wins:
                features, counts = map(np.concatenate, zip(*wins, strict=True))
                start = weights_of(guide, self.names) / COST_OF_A_NAT
                weights = COST_OF_A_NAT * likeliest_weights(features, counts, start)
                guide = with_weights(guide, self.names, weights)
        return guide

    def loss(self, env: SolitaireEnv, guide: Guide) -> float | None:
        """None for a lost deal, whose proof takes as long in any order."""
        search = Search(env.state, guide, DEFAULT_MEMORY, Mode.FAST)
        status = search.run(self.nodes)
        if status == EXHAUSTED:
            return None
        # The added part keeps deals that are easy anyway from counting for much.
        effort = np.log(search.played + self.nodes / 10)
        shortfall = 1 - search.progress["best_score"][0] / env.tables.win_score
        return effort if status == ACCEPTED else effort + 0.5 + 3 * shortfall

    def perturb(self, guide: Guide, seconds: float) -> Guide:
        spreads = dict(zip(self.names, self.spreads(guide), strict=True)) | {"repeat": 2, "step": 2}
        names = [name for name, spread in spreads.items() if spread > 0.02]
        sizes = np.maximum([spreads[name] for name in names], 0.5)
        path = [weights_of(guide, names)]
        usual = np.sqrt(np.mean((path[0] * sizes) ** 2)) / sizes
        for env in self.deals(seconds):
            # In proportion to the weight, plus enough to try out a feature that has none.
            change = SPREAD * (abs(path[-1]) + usual) * self.rng.choice((-1, 1), len(names))
            more = self.loss(env, with_weights(guide, names, path[-1] + change))
            less = more and self.loss(env, with_weights(guide, names, path[-1] - change))
            if more and less:
                path.append(path[-1] - RATE * (more - less) * change)
        return with_weights(guide, names, np.mean(path[2 * len(path) // 3 :], axis=0))


def features_for(game: Game, rehearse: bool) -> list[str]:
    partners = isinstance(game.mechanic, rules.Pairs | rules.Outranked | rules.Covering)
    unused = [*([] if rehearse else REHEARSAL), *([] if partners else KINSHIP)]
    return [name for name in FIELDS if name not in unused]


def as_toml(name: str, guide: Guide) -> str:
    fields = zip(vars(guide).items(), astuple(Guide()), strict=True)
    return f"[{name}]\n" + "".join(f"{key} = {x}\n" for (key, x), usual in fields if x != usual)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("games", nargs="+")
    add("--seconds", type=float, default=60, help="CPU time for SPSA")
    add("--imitate", type=float, default=0, metavar="SECONDS", help="CPU time for fitting to wins")
    add("--nodes", type=int, default=20_000, help="for each solve")
    add("--set", nargs="+", default=[], metavar="FIELD=N", help="change the guide to start from")
    add("--rehearse", action="store_true", help="use the rehearsal's features, which are slow")
    args = parser.parse_args()
    games = [SolitaireEnv(name) for name in args.games]
    changes = {key: int(value) for key, _, value in (each.partition("=") for each in args.set)}
    features = features_for(games[0].game, args.rehearse)
    tuner = Tuner(games, features, args.nodes, np.random.default_rng())
    best = tuner.imitate(replace(guide_for(games[0].game), **changes), args.imitate)
    print(as_toml(args.games[0], tuner.perturb(best, args.seconds) if args.seconds else best))
