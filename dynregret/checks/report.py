"""The checks of one run, as a table, a figure or a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.tables import Tabular, TextTable
from ..interval import Interval
from .check import HOLDS, Check, plot_checks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Report(Tabular, Mapping[str, Check]):
    """Maps each claim's id to its `Check`."""

    def __init__(self, checks: Iterable[Check]) -> None:
        self._checks = {check.id: check for check in checks}

    def __getitem__(self, claim: str) -> Check:
        if claim not in self._checks:
            raise KeyError(
                f"no check of {claim!r} in this report; it has {', '.join(self._checks)}"
            )
        return self._checks[claim]

    def __iter__(self) -> Iterator[str]:
        return iter(self._checks)

    def __len__(self) -> int:
        return len(self._checks)

    def _table(self) -> TextTable:
        rows = [
            [c.id, c.source, _last(c.measured), _last(c.bound), _ratio(c), c.verdict]
            for c in self.values()
        ]
        notes = [f"{check.id}: {check.reason}" for check in self.values() if check.verdict != HOLDS]
        return TextTable(
            ["claim", "source", "measured", "bound", "ratio", "verdict"], rows, "llrrrl", notes
        )

    def to_dataframe(self) -> Any:
        """A row for each claim, with the ends that decide "holds" at the last round."""
        import pandas as pd

        columns = [
            "claim",
            "source",
            "measured",
            "bound",
            "ratio",
            "peak_ratio",
            "verdict",
            "reason",
        ]
        rows = [
            (c.id, c.source, c.measured.upper[-1], c.bound.lower[-1], c.ratio, c.peak_ratio,
             c.verdict, c.reason)
            for c in self.values()
        ]  # fmt: skip
        return pd.DataFrame(rows, columns=columns).set_index("claim")

    def plot(self, ax: "Axes | None" = None, *, log: bool = False) -> "Axes":
        """The regret and each bound on it, against the round.

        Checks that measure something else are left to their own `plot`, unless there are no others.
        """
        checks = sorted(self.values(), key=lambda check: check.claim.measured_name != "regret")
        measured = checks[0].measured.upper
        alike = [check for check in checks if np.array_equal(check.measured.upper, measured)]
        return plot_checks(alike, ax, log)


def _last(side: Interval) -> str:
    return "n/a" if side.lower[-1] == -np.inf and side.upper[-1] == np.inf else f"{side[-1]}"


def _ratio(check: Check) -> str:
    if not np.isfinite(check.ratio):
        return "n/a"
    # A measured side that is rounding noise would print digits that differ between computers.
    return "0" if abs(check.measured.upper[-1]) <= check.allowance[-1] else f"{check.ratio:.4g}"
