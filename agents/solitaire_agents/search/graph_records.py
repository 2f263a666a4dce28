"""The records of a search graph.

Values are absolute: the score so far over the top score, plus the reward still expected. So a node
is worth the same by whatever path it is reached.
"""

from typing import Annotated, Final, Protocol, TypeAlias

import numpy as np

from solitaire_gym import Array
from solitaire_gym.kernels import Key, Small, dtype_of

MAX_OUTCOMES: Final = 24
CACHED_MOVES: Final = 29
Real: TypeAlias = Annotated[float, np.float32]


class Node(Protocol):
    """A position as the player knows it. Its state has the same number."""

    key: Key
    first_edge: Small
    edges: Small  # 0 once the game is over
    visits: Small
    estimate: Real  # the network's
    value: Real


class Edge(Protocol):
    move: int
    prior: Real
    value: Real
    visits: Small
    outcomes: Small  # sampled so far
    most_outcomes: Small  # 1 if the move shows nothing new
    children: Annotated[Array, np.int32, (MAX_OUTCOMES,)]


class CachedOutput(Protocol):
    """The network's output for one exact state, kept from one move to the next."""

    key: Key
    value: Real
    logits: Annotated[Array, np.float32, (CACHED_MOVES,)]


class Work(Protocol):
    """One search: the fields of `agent.Tuning`, and what has been used of each array."""

    exploration: Real
    temperature: Real
    first_play: Real
    widening: Real
    doubt: Real
    seed: Key
    budget: int
    nodes: int
    edges: int
    evaluations: int  # by the network, over all searches


NODE, EDGE, CACHED_OUTPUT, WORK = map(dtype_of, (Node, Edge, CachedOutput, Work))
