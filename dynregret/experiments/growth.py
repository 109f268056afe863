"""How fast regret grows with the horizon: the exponent a of a fit c·T^a."""

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.inputs import Array, as_array, as_count
from .._support.labels import UNLABELLED, Axis, aligned
from .._support.sealed import ReadOnlyDict, Sealed, read_only
from .._support.tables import Tabular, TextTable
from ..learners import Learner
from ..problem import Problem
from ._statistics import Estimate, margin, mean_over_seeds
from .compare import SeedError, checked_seeds, compare, require_scenario
from .comparison import AXIS_LABELS, Measure, require_measure

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def growth(
    learners: Mapping[str, Learner],
    scenario: Callable[..., Problem],
    horizons: Iterable[int],
    seeds: int | Iterable[Any],
    executor: Executor | None = None,
    *,
    measure: Measure = "regret",
) -> "Growth":
    """Run `compare` on `scenario(seed, rounds=T)` for each horizon T, and fit the exponents.

    Each horizon is a new run with its own tuning, and not a prefix of the longest one.
    """
    require_measure(measure)
    require_scenario(scenario)
    horizons, seeds = _checked_horizons(horizons), checked_seeds(seeds)
    totals = []
    for rounds in horizons:
        sized = partial(scenario, rounds=rounds)
        try:
            comparison = compare(learners, sized, seeds, executor, regret=measure == "regret")
        except SeedError as error:
            error.add_note(f"(at the horizon {rounds})")
            raise
        if comparison.rounds != rounds:
            raise ValueError(f"asked for {rounds} rounds, the scenario gave {comparison.rounds}")
        totals.append(comparison.totals(measure))
    by_label = {label: np.column_stack([total[label] for total in totals]) for label in learners}
    return Growth(horizons, by_label, measure)


class Growth(Tabular, Sealed):
    """Least-squares lines through log(mean over seeds) against log T.

    `totals[label]` has shape (seeds, horizons), or (horizons,) for one seed. The 95% interval of
    `exponents[label]` covers two things, added in quadrature: how the slope varies between seeds,
    and how far the means stray from a line. It describes these horizons, and not the limit.
    Where a mean is not positive, the exponent is NaN.
    """

    def __init__(
        self, horizons: Iterable[int], totals: Mapping[str, Any], measure: Measure = "regret"
    ) -> None:
        require_measure(measure)
        self.horizons, self.measure = _checked_horizons(horizons), measure
        self.totals = ReadOnlyDict(
            (label, self._checked(label, rows)) for label, rows in totals.items()
        )
        self._logs = np.log(self.horizons) - np.log(self.horizons).mean()
        self.exponents = ReadOnlyDict(
            (label, _slope(self._logs, rows)) for label, rows in self.totals.items()
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The means with their intervals and the fitted lines, on log-log axes."""
        from .. import plots

        points, fits = {}, {}
        for label, totals in self.totals.items():
            exponent, means = self.exponents[label].value, mean_over_seeds(totals)
            name = f"{label}: {'no fit' if math.isnan(exponent) else f'slope {exponent:z.2f}'}"
            points[name] = np.where(means.value > 0, means.value, np.nan), means.low, means.high
            if not math.isnan(exponent):
                fits[name] = np.exp(np.log(means.value).mean() + exponent * self._logs)
        return plots.growth(self.horizons, points, fits, ylabel=AXIS_LABELS[self.measure], ax=ax)

    def to_dataframe(self) -> "pd.DataFrame":
        """One row a learner: `exponent`, `low` and `high`."""
        import pandas as pd

        index = pd.Index(list(self.exponents), name="learner", tupleize_cols=False)
        return pd.DataFrame(
            np.array([*self.exponents.values()]), index, ["exponent", "low", "high"]
        )

    def _checked(self, label: str, values: Any) -> Array:
        name, count = f"totals[{label!r}]", len(self.horizons)
        totals = as_array(name, values, "row")
        horizons = [UNLABELLED] * (totals.ndim - 1) + [Axis(self.horizons)]
        totals = np.atleast_2d(aligned(name, values, totals, *horizons))
        if totals.shape[1:] != (count,) or not len(totals):
            raise ValueError(f"{name} must have shape (seeds, {count}), not {np.shape(values)}")
        return read_only(totals)

    def _table(self) -> TextTable:
        rows = [
            (str(label), "–", "a mean is not positive")
            if math.isnan(value)
            else (str(label), f"{value:z.3f}", f"[{low:z.3f}, {high:z.3f}]")
            for label, (value, low, high) in self.exponents.items()
        ]
        span = f"{len(self.horizons)} horizons from {min(self.horizons)} to {max(self.horizons)}"
        note = f"Growth of {AXIS_LABELS[self.measure]} over {span}."
        return TextTable(("learner", "exponent", "95% interval"), rows, "lrr", [note])


def _slope(centered_logs: Array, totals: Array) -> Estimate:
    means = totals.mean(axis=0)
    if not (means > 0).all():
        return Estimate(math.nan, math.nan, math.nan)
    weights = centered_logs / (centered_logs @ centered_logs)
    heights = np.log(means) - np.log(means).mean()
    slope, freedom = float(weights @ heights), len(means) - 2
    misfit = heights - slope * centered_logs
    width = margin(math.sqrt(misfit @ misfit / freedom * (weights @ weights)), freedom)
    if len(totals) > 1:
        # A seed's runs are correlated across horizons, so it counts once: by its first-order
        # effect on the slope.
        effect = mean_over_seeds(totals / means @ weights)
        width = math.hypot(width, effect.high - effect.value)
    return Estimate(slope, float(slope - width), float(slope + width))


def _checked_horizons(horizons: Iterable[int]) -> tuple[int, ...]:
    if not isinstance(horizons, Iterable):
        raise TypeError(f"horizons must be a list such as [100, 1000, 10000], not {horizons!r}")
    counts = tuple(as_count("each horizon", horizon) for horizon in horizons)
    if len(set(counts)) < max(3, len(counts)):
        raise ValueError(f"a fit needs at least 3 horizons, all different, not {list(counts)}")
    return counts
