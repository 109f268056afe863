"""The outcome of `compare`, as arrays, a table and a figure."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from .._support.inputs import Array
from .._support.sealed import StaysReadOnly
from .._support.tables import Tabular, TextTable
from ._statistics import Estimate, digits, mean_over_seeds

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Measure = Literal["loss", "regret"]
AXIS_LABELS = {"loss": "cumulative loss", "regret": "dynamic regret"}


def require_measure(measure: str) -> None:
    if measure not in AXIS_LABELS:
        raise ValueError(f'measure must be "loss" or "regret", not {measure!r}')


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabular, StaysReadOnly):
    """Each dict is by label, and each array has one row for each of `seeds`.

    Intervals are Student-t intervals for the mean over seeds, at 95%.
    """

    seeds: tuple[Any, ...]
    losses: dict[str, Array]  # (seeds, T): the loss of each round
    gradient_queries: dict[str, Array]  # (seeds,)
    _regrets: dict[str, Array]

    @property
    def regrets(self) -> dict[str, Array]:
        """The cumulative regret against the minimizers, (seeds, T)."""
        if not self._regrets:
            raise ValueError("regret needs the minimizers: call compare(..., regret=True)")
        return self._regrets

    @property
    def rounds(self) -> int:
        return int(next(iter(self.losses.values())).shape[1])

    def totals(self, measure: Measure = "loss") -> dict[str, Array]:
        """The cumulative loss or regret after the last round, (seeds,)."""
        require_measure(measure)
        if measure == "regret":
            return {label: regret[:, -1] for label, regret in self.regrets.items()}
        return {label: losses.sum(axis=1) for label, losses in self.losses.items()}

    def plot(self, ax: "Axes | None" = None, *, measure: Measure | None = None) -> "Axes":
        """Means in their confidence bands: of regret if it was measured, or else of loss."""
        from .. import plots

        measure = self._measures[-1] if measure is None else measure
        require_measure(measure)
        if measure == "regret":
            curves = self.regrets
        else:
            curves = {label: losses.cumsum(axis=1) for label, losses in self.losses.items()}
        bands = {label: mean_over_seeds(curve) for label, curve in curves.items()}
        return plots.bands(bands, ylabel=AXIS_LABELS[measure], ax=ax)

    def to_dataframe(self) -> "pd.DataFrame":
        """One row a learner: `loss`, `loss_low`, `loss_high`, the same for `regret` if it was
        measured, and `gradient_queries`. All are means over the seeds."""
        import pandas as pd

        columns = {
            measure + suffix: [estimate[part] for estimate in self._estimates(measure)]
            for measure in self._measures
            for part, suffix in enumerate(("", "_low", "_high"))
        }
        columns["gradient_queries"] = [counts.mean() for counts in self.gradient_queries.values()]
        return pd.DataFrame(
            columns, pd.Index(list(self.losses), name="learner", tupleize_cols=False)
        )

    @property
    def _measures(self) -> tuple[Measure, ...]:
        return ("loss", "regret") if self._regrets else ("loss",)

    def _estimates(self, measure: Measure) -> list[Estimate]:
        return [mean_over_seeds(totals) for totals in self.totals(measure).values()]

    def _table(self) -> TextTable:
        count = len(self.seeds)
        columns = [["learner", *map(str, self.losses)]]
        for measure in self._measures:
            estimates = self._estimates(measure)
            columns.append([AXIS_LABELS[measure], *(digits(e.value) for e in estimates)])
            if count > 1:
                intervals = (f"[{digits(e.low)}, {digits(e.high)}]" for e in estimates)
                columns.append(["95% interval", *intervals])
        queries = (digits(counts.mean()) for counts in self.gradient_queries.values())
        header, *rows = zip(*columns, ["gradient queries", *queries], strict=True)
        basis = f"Means over {count} seeds" if count > 1 else "One seed, so no interval"
        note = f"{basis}; T = {self.rounds}."
        return TextTable(header, rows, "l" + "r" * (len(header) - 1), [note])
