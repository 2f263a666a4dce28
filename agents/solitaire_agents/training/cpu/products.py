"""Products of small float32 matrices, a tile of the result at a time."""

from typing import Final

import numpy as np

from solitaire_agents.training.cpu.tiles import (
    COLUMNS,
    RUN,
    TILE_ROWS,
    multiplies_pairs,
    pair,
    pair_along,
    write_tile,
    write_tile_from_pairs,
)
from solitaire_gym import Array
from solitaire_gym.kernels import entry, routine

LINE: Final = 16
"""Floats in a cache line."""


def allocate(*shapes: tuple[int, int]) -> tuple[Array, ...]:
    """Uninitialised matrices that each start a cache line, so that no vector straddles two."""
    memory = np.empty(sum(rows * columns + LINE for rows, columns in shapes) + LINE, np.float32)
    at, matrices = -memory.ctypes.data % (4 * LINE), []
    for rows, columns in shapes:
        matrices.append(np.ndarray((rows, columns), np.float32, memory, at))
        at += 4 * (rows * columns + -rows * columns % LINE)
    return tuple(matrices)


@routine
def _pair_rows(out: Array, matrix: Array) -> None:
    rows, columns = matrix.shape
    for row in range(0, rows - 1, 2):
        pairs, low, high = out[row // 2 * columns :], matrix[row], matrix[row + 1]
        for i in range(columns):
            pairs[i] = pair(low[i], high[i])
    pairs = out[rows // 2 * columns :]
    for i in range(columns * (rows % 2)):
        pairs[i] = pair(matrix[rows - 1, i], np.float32(0))


@routine
def multiply(
    out: Array,
    start: Array,
    a: Array,
    b: Array,
    transposed: bool,
    factors: tuple[float, ...],
    room: Array,
) -> None:
    """`out = max(beta * start + alpha * a @ b, floor)`, given `factors` of (beta, alpha, floor).

    All are contiguous, and `start` may be a single row. With `transposed`, `a.T` stands for `a`.
    Given a row of `room` for half the numbers of `a` and `b`, a CPU that can works in bfloat16.
    """
    (rows, columns), terms = out.shape, len(b)
    pairs = (terms + 1) // 2
    fits = pairs * (rows + columns) <= room.size and (transposed or terms % RUN == 0)
    in_pairs = multiplies_pairs() and fits and terms > 0
    left, right = room[0][pairs * columns :], room[0]
    if in_pairs:
        terms = pairs
        _pair_rows(right, b)
        if transposed:
            _pair_rows(left, a)
        else:
            pair_along(left, a[:rows])
    steps = (1, rows, terms) if transposed else (terms, 1, terms)
    column = 0
    while column < columns:
        lanes = COLUMNS
        for row in range(0, rows, TILE_ROWS):
            if in_pairs:
                lanes = write_tile_from_pairs(out, start, left, right, steps, factors, row, column)
            else:
                lanes = write_tile(out, start, a, b, steps, factors, row, column)
        column += lanes


@routine
def transpose(out: Array, matrix: Array) -> None:
    """Into the corner of `out`, a cache line of its columns at a time."""
    for first in range(0, len(matrix), LINE):
        rows = matrix[first : first + LINE]
        for column in range(matrix.shape[1]):
            part = out[column][first:]
            for row in range(len(rows)):
                part[row] = rows[row, column]


@entry
def _newton_schulz(
    matrices: tuple[Array, ...], coefficients: tuple[float, ...], rounds: int
) -> Array:
    x, following, gram, step, room = matrices
    a, b, c = coefficients
    for _ in range(rounds):
        multiply(gram, x, x, x, True, (0.0, 1.0, -np.inf), room)
        multiply(step, gram, gram, gram, False, (b, c, -np.inf), room)
        multiply(following, x, x, step, False, (a, 1.0, -np.inf), room)
        x, following = following, x
    return x


def newton_schulz(x: Array, coefficients: tuple[float, ...], rounds: int) -> Array:
    """As in `muon`. Columns of zeros, which stay zero, make the width one that tiles can take."""
    rows, columns = x.shape
    width = columns + -columns % COLUMNS
    room = 1, (rows + width + 2) * width
    matrices = allocate((rows, width), (rows, width), (width, width), (width, width), room)
    matrices[0][:, :columns], matrices[0][:, columns:] = x, 0
    return _newton_schulz(matrices, coefficients, rounds)[:, :columns]
