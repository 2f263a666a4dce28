"""PPO on the cards of any game, in one file of plain torch: copy it, and change it.

    python scripts/ppo.py --game Klondike --steps 2000000

The network embeds each card beside its neighbours, and scores an action from the cards it names.
"""

import argparse
import time
from dataclasses import dataclass, fields
from itertools import pairwise

import gymnasium as gym
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import solitaire_agents
import solitaire_gym
from solitaire_gym.constants import CARD_FEATURES, DOWN, MOVE_KINDS


@dataclass
class Args:
    game: str = "Klondike"
    steps: int = 2_000_000
    seed: int = 0
    device: str = "cpu"
    width: int = 48  # of a card's embedding
    num_envs: int = 256
    rollout: int = 16  # steps of each environment between updates
    minibatch: int = 512
    epochs: int = 1
    learning_rate: float = 3e-3  # It falls to 0, and so does the entropy bonus.
    gamma: float = 0.997
    gae_lambda: float = 0.8
    clip: float = 0.2
    entropy: float = 0.01
    value_weight: float = 0.5
    max_grad_norm: float = 0.5
    stall_limit: int = 30  # Lost games end sooner in training than in the test.
    test_deals: int = 1000


def mlp(*sizes):
    layers = [nn.Linear(*pair) for pair in pairwise(sizes)]
    for layer in layers:
        nn.init.orthogonal_(layer.weight, 0.1 if layer.out_features == 1 else 2**0.5)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(*(part for layer in layers for part in (nn.ReLU(inplace=True), layer)))[1:]


class Network(nn.Module):
    """From "cards" observations and masks, a logit for every action and a value."""

    def __init__(self, tables, width):
        super().__init__()
        self.cards, self.piles = len(tables.card_codes), tables.layout.piles
        # Row `self.cards`, which is also row -1, stands for no card; likewise for piles.
        row_of_code = torch.full((256,), self.cards)
        codes = torch.tensor(tables.card_codes).long()
        row_of_code[codes] = row_of_code[codes + DOWN] = torch.arange(self.cards)
        builds, follows, pairs = torch.tensor(tables.relations).float()
        related = torch.stack([builds + pairs, builds.T, follows, follows.T], 1)
        ranks = torch.tensor(tables.face_of(tables.card_codes) - 1).long() % 13
        self.register_buffer("row_of_code", row_of_code)
        self.register_buffer("related", related / related.sum(2, keepdim=True).clamp(min=1).sqrt())
        self.register_buffer("ranks", ranks)
        self.register_buffer("actions", torch.tensor(tables.action_table.tolist()))
        self.rank = nn.Embedding(13, 16)
        self.kind = nn.Embedding(len(MOVE_KINDS), 8)
        self.pile = nn.Embedding(self.piles + 1, 8)
        self.card = mlp(6 * 16, width, width)
        self.context = mlp(width, 2 * width, width)
        self.actor = mlp(4 * width + 24, 2 * width, width, 1)
        self.critic = mlp(width, 2 * width, 1)

    def forward(self, observations, masks):
        table = observations[:, : self.cards]  # (batch, cards, CARD_FEATURES)
        column = dict(zip(CARD_FEATURES, table.unbind(2), strict=True))
        depth, above, under = (column[name] for name in CARD_FEATURES[12:15])
        placed = table[..., :6].sum(2, dtype=torch.uint8) > 0
        counts = [depth / 8, above / 4, under == DOWN, placed & (depth == 0), ~placed]
        state = torch.cat([table[..., :11], torch.stack(counts, 2)], 2)  # (batch, cards, 16)
        around = torch.einsum("akb,nbf->nakf", self.related, state).flatten(2)
        rank = self.rank(self.ranks).expand(len(table), -1, -1)
        cards = self.card(torch.cat([state, around, rank], 2)).relu()
        context = self.context(cards.mean(1) * 2).relu()

        # Only allowed actions are scored. One that names a pile means that pile's top card.
        game, action = masks.nonzero(as_tuple=True)
        kind, source, source_pile, target, target_pile = self.actions[action].unbind(1)
        tops = torch.full((len(table), self.piles + 2), self.cards, device=table.device)
        places = torch.where(placed & (above == 0), column["pile"], self.piles).long()
        tops.scatter_(1, places, torch.arange(self.cards, device=table.device).expand_as(places))
        source = torch.where(source >= 0, source, tops[game, source_pile])
        target = torch.where(target >= 0, target, tops[game, target_pile])
        uncovered = self.row_of_code[under[game, source.clamp(max=self.cards - 1)].long()]
        named = torch.stack([source, target, uncovered], 1)
        rows = game[:, None] * self.cards + named.clamp(max=self.cards - 1)
        picked = (
            nn.functional.embedding(rows, cards.flatten(0, 1)) * (named < self.cards)[..., None]
        )
        piles = self.pile(torch.stack([source_pile, target_pile], 1) + 1).flatten(1)
        scores = self.actor(
            torch.cat([picked.flatten(1), context[game], self.kind(kind), piles], 1)
        )
        logits = torch.full(masks.shape, -1e9, device=table.device)
        return logits.index_put((game, action), scores[:, 0]), self.critic(context)[:, 0]


class Player:
    """The network's first choice, as `evaluate` and `benchmark` take an agent."""

    def __init__(self, network):
        self.network = network

    @torch.no_grad()
    def act_batch(self, observations, masks, starts):
        device = self.network.ranks.device
        inputs = (torch.as_tensor(each, device=device) for each in (observations, masks))
        return self.network(*inputs)[0].argmax(1).cpu().numpy()


def train(args):
    torch.manual_seed(args.seed)
    envs = gym.make_vec(
        solitaire_gym.env_id(args.game),
        args.num_envs,
        observation="cards",
        stall_limit=args.stall_limit,
    )
    network = Network(envs.unwrapped.tables, args.width).to(args.device)
    # Muon, on the hidden layers, learns more from each step here than Adam alone.
    layers = [each for each in network.modules() if isinstance(each, nn.Linear)]
    hidden = [layer.weight for layer in layers if layer.out_features > 1]
    others = [each for each in network.parameters() if all(each is not w for w in hidden)]
    optimizers = [
        torch.optim.Muon(hidden, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(others),
    ]
    observations, info = envs.reset(seed=args.seed * args.num_envs)
    updates, wins = max(args.steps // (args.num_envs * args.rollout), 1), []

    def tensors(*arrays):
        return [torch.as_tensor(array, device=args.device) for array in arrays]

    for update in range(updates):
        # The step after an ending only deals anew, so it is not `real`, and nothing learns from it.
        steps = []
        with torch.no_grad():
            for _ in range(args.rollout):
                seen, masks, real = tensors(observations, info["action_mask"], info["end"] == 0)
                logits, values = network(seen, masks)
                policy = Categorical(logits=logits, validate_args=False)
                actions = policy.sample()
                observations, rewards, terminated, _, info = envs.step(actions.cpu().numpy())
                rewards, goes_on = tensors(rewards.astype(np.float32), ~terminated)
                steps.append(
                    (seen, masks, actions, policy.log_prob(actions), values, rewards, goes_on, real)
                )
                wins += info["is_success"][info["end"] != 0].tolist()
            following = network(*tensors(observations, info["action_mask"]))[1]
        seen, masks, actions, log_probs, values, rewards, goes_on, real = map(
            torch.stack, zip(*steps, strict=True)
        )

        advantages, advantage = torch.zeros_like(rewards), 0
        for t in reversed(range(args.rollout)):
            error = rewards[t] + args.gamma * goes_on[t] * following - values[t]
            advantages[t] = advantage = (error + args.gamma * args.gae_lambda * advantage) * real[t]
            following = values[t]
        data = [
            each[real]
            for each in (seen, masks, actions, log_probs, advantages, advantages + values)
        ]

        left = 1 - update / updates
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = args.learning_rate * left
        for _ in range(args.epochs):
            order = torch.randperm(len(data[0]))
            for rows in order.tensor_split(max(len(order) // args.minibatch, 1)):
                seen, masks, actions, log_probs, advantages, returns = (each[rows] for each in data)
                logits, values = network(seen, masks)
                policy = Categorical(logits=logits, validate_args=False)
                ratio = (policy.log_prob(actions) - log_probs).exp()
                advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
                clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
                loss = -torch.min(ratio * advantages, clipped * advantages).mean()
                loss += args.value_weight * (values - returns).square().mean()
                loss -= args.entropy * left * policy.entropy().mean()
                network.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), args.max_grad_norm)
                for optimizer in optimizers:
                    optimizer.step()

        if (update + 1) % 25 == 0 and wins:
            done = (update + 1) * args.num_envs * args.rollout
            print(f"{done:,} steps, {time.process_time():.0f} CPU-seconds: won {np.mean(wins):.1%}")
            wins = []
    return network


def parse(kind, description):
    parser = argparse.ArgumentParser(description=description)
    for field in fields(kind):
        option = "--" + field.name.replace("_", "-")
        parser.add_argument(option, type=field.type, default=field.default, help="%(default)s")
    return kind(**vars(parser.parse_args()))


if __name__ == "__main__":
    torch.set_num_threads(1)  # The network is too small to gain from more.
    args = parse(Args, __doc__.splitlines()[0])
    player = Player(train(args))
    print(
        solitaire_agents.evaluate(
            args.game, player, args.test_deals, workers=1, observation="cards"
        )
    )
