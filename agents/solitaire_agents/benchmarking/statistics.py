"""95% intervals."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

Interval = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)


def wilson(successes: int, trials: int) -> Interval:
    """Wilson's score interval for a proportion."""
    centre = successes + _Z**2 / 2
    reach = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low, high = (centre - reach) / (trials + _Z**2), (centre + reach) / (trials + _Z**2)
    return (low if successes else 0.0), (high if successes < trials else 1.0)


def paired_proportions(both: int, only_first: int, only_second: int, neither: int) -> Interval:
    """The interval for the first proportion less the second, measured on the same trials.

    This is Newcombe's hybrid score interval: the two Wilson intervals, combined through the
    correlation of the outcomes. Unlike Wald's it keeps its width when successes are rare.
    """
    trials = both + only_first + only_second + neither
    wins = both + only_first, both + only_second
    margins = math.prod(count * (trials - count) for count in wins)
    agreement: float = both * neither - only_first * only_second
    if agreement > 0:
        agreement = max(agreement - trials / 2, 0)
    correlation = agreement / math.sqrt(margins) if margins else 0.0

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    first, second = (count / trials for count in wins)
    (first_low, first_high), (second_low, second_high) = (wilson(count, trials) for count in wins)
    return (
        first - second - combined(first - first_low, second_high - second),
        first - second + combined(first_high - first, second - second_low),
    )


def mean_interval(values: Sequence[float]) -> Interval | None:
    """The normal interval for a mean, or None for a single value."""
    if len(values) < 2:
        return None
    mean, reach = fmean(values), _Z * stdev(values) / math.sqrt(len(values))
    return mean - reach, mean + reach
