"""Means over seeds, with Student-t confidence intervals."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._support.inputs import Array

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A value and the ends of its 95% confidence interval, which are NaN where there is none."""

    value: Any
    low: Any
    high: Any


def margin(standard_error: Any, degrees_of_freedom: int) -> Any:
    """Half the width of the interval."""
    from scipy.special import stdtrit  # slow to import, though far quicker than scipy.stats

    return stdtrit(degrees_of_freedom, (1 + CONFIDENCE) / 2) * standard_error


def mean_over_seeds(samples: Array) -> Estimate:
    """Seeds are on the first axis. One seed gives no interval."""
    count, mean = len(samples), samples.mean(axis=0)
    width = (
        margin(samples.std(axis=0, ddof=1) / math.sqrt(count), count - 1) if count > 1 else np.nan
    )
    return Estimate(mean, mean - width, mean + width)


def digits(value: float) -> str:
    """Four significant digits, without an exponent for numbers of everyday size."""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"
