import numpy as np
import pytest

from solitaire_agents.benchmarking.statistics import mean_interval, paired_proportions, wilson

Z = 1.959963984540054


@pytest.mark.parametrize(("wins", "deals"), [(1, 10), (81, 263), (999, 1000)])
def test_wilson_ends_are_where_the_score_test_just_rejects(wins, deals):
    low, high = wilson(wins, deals)
    assert low < wins / deals < high
    for end in (low, high):
        assert abs(wins / deals - end) / np.sqrt(end * (1 - end) / deals) == pytest.approx(Z)


def test_wilson_keeps_its_width_at_the_extremes():
    assert wilson(0, 100) == (0, pytest.approx(Z**2 / (100 + Z**2)))
    assert wilson(100, 100) == (pytest.approx(100 / (100 + Z**2)), 1)


@pytest.mark.parametrize("chances", [(0.3, 0.1, 0.05, 0.55), (0.01, 0.04, 0.02, 0.93)])
def test_the_paired_interval_covers_the_true_difference_95_times_in_100(chances):
    samples = np.random.default_rng(0).multinomial(300, chances, size=3000).tolist()
    intervals = [paired_proportions(*sample) for sample in samples]
    covered = np.mean([low <= chances[1] - chances[2] <= high for low, high in intervals])
    assert 0.935 < covered < 0.975


def test_pairing_narrows_the_interval_when_players_agree():
    agreeing, independent = paired_proportions(495, 5, 5, 495), paired_proportions(*[250] * 4)
    assert agreeing[1] < independent[1] / 4


def test_mean_interval():
    assert mean_interval([1, 3]) == pytest.approx((2 - Z, 2 + Z))
    assert mean_interval([1]) is None
