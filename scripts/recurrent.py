"""A recurrent network that learns Memo, where a card that is turned down again must be remembered.

    python scripts/recurrent.py               # with memory
    python scripts/recurrent.py --memory 0    # the same network, cleared at every step

Every place on the table has its own state, which one shared GRU updates when the place shows a
card. It learns by advantage actor-critic, with gradients that flow back through a rollout.
"""

from dataclasses import dataclass

import gymnasium as gym
import torch
from ppo import mlp, parse
from torch import nn
from torch.distributions import Categorical

import solitaire_agents
import solitaire_gym


@dataclass
class Args:
    steps: int = 300_000
    memory: int = 1
    width: int = 24
    num_envs: int = 64
    rollout: int = 16
    learning_rate: float = 5e-3
    gamma: float = 0.7
    entropy: float = 0.01
    test_deals: int = 1000
    seed: int = 0


class Network(nn.Module):
    def __init__(self, tables, args):
        super().__init__()
        self.places, self.memory = len(tables.layout.zones["tableau"]), bool(args.memory)
        faces = torch.tensor(tables.face_of(range(256))).long()
        self.register_buffer("rank_of", torch.where(faces > 0, (faces - 1) % 13, -1))
        self.register_buffer("place_of", torch.tensor(tables.action_table["source_pile"]))
        self.rank = nn.Embedding(13, args.width)
        self.cell = nn.GRUCell(args.width, args.width)
        self.query = nn.Linear(args.width, args.width)
        self.critic = mlp(args.width + 2, args.width, 1)

    def forward(self, piles, masks, state, starts):
        """`state` is (batch, places, width), and is cleared where `starts` is true."""
        ranks = self.rank_of[piles[:, : self.places, 0].long()]
        shown = (ranks >= 0).nonzero(as_tuple=True)
        state = state * (self.memory & ~starts)[:, None, None]
        seen = self.cell(self.rank(ranks[shown]), state[shown])
        state = state.index_put(shown, seen)
        # Each place's state is compared with those of the cards that are on show now.
        query = self.query(torch.zeros_like(state[:, 0]).index_add(0, shown[0], seen))
        logits = (state @ query[..., None])[:, self.place_of, 0].masked_fill(masks == 0, -1e9)
        counts = torch.stack([(ranks >= 0).sum(1), masks.sum(1) / self.places], 1)
        return logits, self.critic(torch.cat([query, counts], 1))[:, 0], state


class Player:
    """`evaluate` keeps each game in its row, and says with `starts` where a new one begins."""

    def __init__(self, network):
        self.network, self.state = network, torch.zeros(1, 1, 1)

    @torch.no_grad()
    def act_batch(self, observations, masks, starts):
        if starts.all():
            self.state = torch.zeros(
                len(starts), self.network.places, self.network.cell.hidden_size
            )
        piles, masks, starts = map(torch.as_tensor, (observations, masks, starts))
        logits, _, self.state = self.network(piles, masks, self.state, starts)
        return Categorical(logits=logits).sample().numpy()


def train(args):
    torch.manual_seed(args.seed)
    envs = gym.make_vec(solitaire_gym.env_id("Memo"), args.num_envs, autoreset_mode="SAME_STEP")
    tables = envs.unwrapped.tables
    network = Network(tables, args)
    optimizer = torch.optim.Adam(network.parameters(), args.learning_rate)
    piles, info = envs.reset(seed=args.seed * args.num_envs)
    state = torch.zeros(args.num_envs, network.places, args.width)
    starts = torch.ones(args.num_envs, dtype=torch.bool)
    for _ in range(max(args.steps // (args.num_envs * args.rollout), 1)):
        steps, state = [], state.detach()
        for _ in range(args.rollout):
            seen = torch.as_tensor(piles), torch.as_tensor(info["action_mask"])
            logits, values, state = network(*seen, state, starts)
            policy = Categorical(logits=logits, validate_args=False)
            actions = policy.sample()
            piles, rewards, terminated, truncated, info = envs.step(actions.numpy())
            starts = torch.as_tensor(terminated | truncated)
            pairs = torch.as_tensor(rewards > 0).float()
            steps.append((policy.log_prob(actions), policy.entropy(), values, pairs, starts))
        with torch.no_grad():
            seen = torch.as_tensor(piles), torch.as_tensor(info["action_mask"])
            returns, loss = network(*seen, state, starts)[1], 0
        for log_probs, entropy, values, pairs, ended in reversed(steps):
            returns = pairs + args.gamma * returns * ~ended
            advantages = returns - values
            loss += (advantages.square() / 2 - log_probs * advantages.detach()).mean()
            loss -= args.entropy * entropy.mean()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
    return network


if __name__ == "__main__":
    torch.set_num_threads(1)
    args = parse(Args, __doc__.splitlines()[0])
    print(solitaire_agents.evaluate("Memo", Player(train(args)), args.test_deals, workers=1))
