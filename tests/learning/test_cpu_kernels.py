"""The compiled arithmetic of training, against torch's."""

import pytest
import torch

from solitaire_agents.training.muon import Muon
from solitaire_agents.training.network import MoveNetwork, Positions
from solitaire_gym.features.layout import ROW_SIZE, SUMMARY_SIZE


def random_positions(size):
    """Some are finished games, which have no rows."""
    torch.manual_seed(size)
    counts = torch.randint(9, (size,))
    moves = torch.randint(4, (int(counts.sum()), ROW_SIZE)) + MoveNetwork(1).centre
    summary = torch.randint(9, (size, SUMMARY_SIZE))
    actions = torch.cat([torch.arange(count) for count in counts])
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
    with torch.no_grad():
        torch.testing.assert_close(network(positions), compiled, atol=0, rtol=0)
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


def test_mixed_precision_gives_nearly_the_same_gradients():
    positions, network = random_positions(101), MoveNetwork(64, mixed_precision=True)
    exact = outputs_and_gradients(network, network.in_torch(positions, torch.float32))
    for ours, theirs in zip(outputs_and_gradients(network, network(positions)), exact, strict=True):
        assert (ours - theirs).norm() <= 0.1 * theirs.norm()


def test_the_compiled_softmax_equals_torchs():
    positions = random_positions(50)
    logits = torch.randn(len(positions.actions))
    found = []
    for each in (logits.clone(), logits.double()):  # Only float32 is compiled.
        best, log_prob = positions.choose(each, deterministic=True)
        torch.manual_seed(0)
        assessed = positions.assess(each.requires_grad_(), torch.randint(4, (50,)))
        slopes = [torch.randn(50).to(each.dtype) for _ in assessed]
        found.append([best, log_prob, *assessed, *torch.autograd.grad(assessed, each, slopes)])
    torch.testing.assert_close(*found, check_dtype=False, atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("shape", [(24, 71), (70, 24), (128, 157), (2, 3)])
def test_muon_moves_a_matrix_equally_in_every_direction(shape, dtype):
    torch.manual_seed(0)
    weight = torch.zeros(shape, dtype=dtype)
    weight.grad = torch.randn_like(weight)
    Muon([weight], lr=1).step()
    left, _, right = torch.linalg.svd(weight.grad, full_matrices=False)
    sizes = (left.T @ -weight @ right.T).diag() / (0.2 * max(shape) ** 0.5)
    assert 0.6 < sizes.min() <= sizes.max() < 1.25


def test_muon_moves_a_vector_as_adam_does():
    ours, theirs = torch.zeros(5), torch.zeros(5)
    optimizers = Muon([ours], lr=0.1), torch.optim.Adam([theirs], 0.1, betas=(0.9, 0.99))
    for step in range(3):
        ours.grad = theirs.grad = torch.arange(5.0) - step
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours, theirs)
