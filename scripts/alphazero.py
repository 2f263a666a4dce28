"""AlphaZero in short: a batched tree search under the network of `ppo.py`, which learns from it.

    python scripts/alphazero.py --game Golf

The search never sees a hidden card: every simulation starts from a copy of the root whose unseen
cards are drawn anew, and a node is what the player knows. The search is Gumbel AlphaZero's
(Danihelka and others, 2022), which still improves on the network with few simulations.
"""

from dataclasses import dataclass

import gymnasium as gym
import numpy as np
import torch
from ppo import Network, parse

import solitaire_gym
from solitaire_gym import States


@dataclass
class Args:
    game: str = "Golf"
    moves: int = 50_000  # of self-play
    simulations: int = 24
    num_envs: int = 128
    rollout: int = 24
    epochs: int = 3
    width: int = 32
    learning_rate: float = 2e-3
    sharpness: float = 50.0  # logits for each unit of value that search finds
    test_deals: int = 500
    seed: int = 0


@torch.no_grad()
def evaluate(network, states):
    """Logits, and values that are 0 where a game is over."""
    logits, values = network(torch.as_tensor(states.observe()), torch.as_tensor(states.masks()))
    return logits.numpy(), values.numpy() * (states.ends == 0)


class Tree:
    """For each game, a node for the root and one for each simulation."""

    def __init__(self, network, roots, args):
        self.network, self.sharpness = network, args.sharpness
        shape = (len(roots), args.simulations + 1)
        self.keys, self.values = np.zeros(shape, np.uint64), np.zeros(shape)
        self.logits, self.visits, self.totals = np.zeros(
            (3, *shape, roots.roster.actions), np.float32
        )
        self.add(np.arange(len(roots)), 0, roots)

    def add(self, games, node, states):
        self.keys[games, node] = states.keys()
        self.logits[games, node], self.values[games, node] = evaluate(self.network, states)

    def improved(self, games, nodes, masks):
        """The network's policy, moved towards actions that search found better than expected."""
        visits, value = self.visits[games, nodes], self.values[games, nodes][:, None]
        advantages = (self.totals[games, nodes] - visits * value) / visits.clip(1)
        logits = np.where(masks, self.logits[games, nodes] + self.sharpness * advantages, -1e30)
        return torch.as_tensor(logits).softmax(1).numpy()

    def simulate(self, roots, number, rng):
        leaves = roots.copy()
        leaves.resample(rng)
        games, nodes, path = np.arange(len(roots)), np.zeros(len(roots), int), []
        while len(games):
            states = leaves[games]
            masks, visits = states.masks(), self.visits[games, nodes]
            share = visits / (1 + visits.sum(1, keepdims=True))
            # Each action is due its share of the visits, and at the root at least one.
            due = self.improved(games, nodes, masks) - share + (visits == 0) * (not path)
            actions = np.where(masks, due, -np.inf).argmax(1)
            rewards, ends = states.step(actions)
            leaves[games] = states
            path.append((games, nodes, actions, rewards))
            known = self.keys[games, :number] == states.keys()[:, None]
            deeper = known.any(1) & (ends == 0)
            games, nodes = games[deeper], known.argmax(1)[deeper]
        self.add(slice(None), number, leaves)
        returns = self.values[:, number].copy()
        for games, nodes, actions, rewards in reversed(path):
            returns[games] += rewards
            self.visits[games, nodes, actions] += 1
            self.totals[games, nodes, actions] += returns[games]


def search(network, roots, args, rng):
    """For each game, an improved policy and its value."""
    tree = Tree(network, roots, args)
    for number in range(1, args.simulations + 1):
        tree.simulate(roots, number, rng)
    policies = tree.improved(slice(None), 0, roots.masks())
    weights = policies * (tree.visits[:, 0] > 0)
    means = tree.totals[:, 0] / tree.visits[:, 0].clip(1)
    return policies, (weights * means).sum(1) / weights.sum(1).clip(1e-9)


def train(args, rng):
    torch.manual_seed(args.seed)
    envs = gym.make_vec(
        solitaire_gym.env_id(args.game),
        args.num_envs,
        autoreset_mode="SAME_STEP",
        observation="cards",
    )
    envs.reset(seed=args.seed * args.num_envs)
    network = Network(envs.unwrapped.tables, args.width)
    optimizer = torch.optim.Adam(network.parameters(), args.learning_rate)
    for _ in range(max(args.moves // (args.num_envs * args.rollout), 1)):
        examples, steps = [], []
        for _ in range(args.rollout):
            roots = envs.unwrapped.get_states()
            policies, values = search(network, roots, args, rng)
            examples.append((roots.observe(), roots.masks(), policies, values))
            actions = torch.multinomial(torch.as_tensor(policies), 1)[:, 0].numpy()
            steps.append(envs.step(actions)[1:3])
        # A value's target is mostly what the game went on to earn, and partly what search expected.
        for t in reversed(range(args.rollout - 1)):
            (rewards, terminated), values = steps[t], examples[t][3]
            values += 0.9 * (rewards + examples[t + 1][3] * ~terminated - values)
        data = [torch.as_tensor(np.concatenate(each)) for each in zip(*examples, strict=True)]
        for rows in (torch.randperm(args.epochs * len(data[0])) % len(data[0])).split(128):
            seen, masks, policies, values = (each[rows] for each in data)
            logits, guesses = network(seen, masks)
            loss = torch.nn.functional.cross_entropy(logits, policies)
            loss += args.sharpness * (guesses - values).square().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return network


def final_scores(choose, args):
    """Of the first test deals, played by a function from states to a row of merits for each."""
    states = States.dealt(args.game, range(args.test_deals), observation="cards")
    while len(running := np.flatnonzero(states.ends == 0)):
        playing = states[running]
        playing.step(choose(playing).argmax(1))
        states[running] = playing
    return states.scores


if __name__ == "__main__":
    torch.set_num_threads(1)
    args = parse(Args, __doc__.splitlines()[0])
    rng = np.random.default_rng(args.seed)
    network = train(args, rng)
    alone = final_scores(lambda states: evaluate(network, states)[0], args)
    searched = final_scores(lambda states: search(network, states, args, rng)[0], args)
    margin = 1.96 * (searched - alone).std() / len(alone) ** 0.5
    print(f"Mean score: {alone.mean():.1f} for the network, {searched.mean():.1f} with search.")
    print(f"Search gains {(searched - alone).mean():.1f}, give or take {margin:.1f}.")
