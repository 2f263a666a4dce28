"""The compiled arithmetic of training, against torch's."""

import numpy as np
import pytest
import torch

from solitaire_agents.training.cpu import products
from solitaire_agents.training.muon import Muon
from solitaire_agents.training.network import MoveNetwork, Positions
from solitaire_gym.features.layout import ROW_SIZE, SUMMARY_SIZE


def random_positions(size):
    """Some are finished games, which have no rows."""
    torch.manual_seed(size)
    counts = torch.randint(9, (size,))
    moves = torch.randint(4, (int(counts.sum()), ROW_SIZE)) + MoveNetwork(1).centre
    summary = torch.randint(9, (size, SUMMARY_SIZE))
    actions = torch.zeros(len(moves))
    return Positions({"counts": counts, "moves": moves, "actions": actions, "summary": summary})


def outputs_and_gradients(network, outputs):
    torch.manual_seed(1)
    slopes = [torch.randn_like(each) for each in outputs]
    return [*outputs, *torch.autograd.grad(outputs, list(network.parameters()), slopes)]


@pytest.mark.parametrize(("width", "size", "threads"), [(64, 1, 1), (128, 61, 1), (64, 400, 3)])
def test_the_compiled_passes_equal_autograd(width, size, threads, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    positions, network = random_positions(size), MoveNetwork(width, mixed_precision=False)
    compiled = network(positions)
    assert "Passes" in compiled[0].grad_fn.name()
    torch.testing.assert_close(
        outputs_and_gradients(network, compiled),
        outputs_and_gradients(network, network.in_torch(positions, torch.float32)),
        atol=1e-4,
        rtol=1e-4,
    )


def test_counts_that_do_not_fit_the_rows_are_refused():
    positions = random_positions(5)
    positions.counts[0] += 1
    with pytest.raises(ValueError, match="do not belong together"):
        MoveNetwork(64)(positions)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(("rows", "terms", "columns"), [(1, 1, 64), (13, 7, 128), (64, 158, 64)])
def test_a_product_equals_numpys(rows, terms, columns, transposed):
    random = np.random.default_rng(0)
    shapes = (rows, columns), (rows, terms), (terms, columns)
    start, a, b = (random.standard_normal(shape, np.float32) for shape in shapes)
    product = products.addmm(start, np.asfortranarray(a) if transposed else a, b, 0.5, -2.0)
    np.testing.assert_allclose(product, 0.5 * start - 2 * a @ b, atol=1e-4)


@pytest.mark.parametrize("shape", [(24, 70), (70, 24), (128, 157), (2, 3)])
def test_muon_moves_a_matrix_equally_in_every_direction(shape):
    torch.manual_seed(0)
    weight = torch.zeros(shape)
    weight.grad = torch.randn(shape)
    Muon([weight], lr=1).step()
    left, _, right = torch.linalg.svd(weight.grad, full_matrices=False)
    sizes = (left.T @ -weight @ right.T).diag() / (0.2 * max(shape) ** 0.5)
    assert 0.6 < sizes.min() <= sizes.max() < 1.25
