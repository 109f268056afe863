"""How a notebook hands over its figures, numbers and verdicts.

    publish = Publisher("07_greedy")
    publish.figure("greedy_bounds")
    publish.numbers(greedy_ratio=check.ratio)
    publish.verdicts("tied minimizers", report)

`scripts.execute` names a folder to write to, and `scripts.check` one to compare with. In a
reader's JupyterLab neither is named, and nothing is read or written.

Last bits differ between processors. So a figure or number that agrees with the stored one, within
the tolerance of the check, is written as it was stored, and git sees no change.
"""

import io
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image

from dynregret import plots
from scripts import records, series

TOLERANCE = 1e-5  # relative; covers the seven stored digits and another CPU's rounding
NOISE = 1e-12  # a recorded number this close to the stored one is the same


class Publisher:
    """Sets the figure style and keeps the record of the notebook with this file stem."""

    def __init__(self, notebook: str):
        plots.use_style()
        self._notebook = notebook
        self._write_to = os.environ.get(records.WRITE_TO)
        self._compare_with = os.environ.get(records.COMPARE_WITH)
        self._replacing = os.environ.get(records.REPLACING)
        self._record = {"figures": {}, "numbers": {}, "tables": {}, "verdicts": {}, "proofs": {}}
        self._save()

    def figure(self, name: str, *, data: str = "simulated", tolerance: float = TOLERANCE) -> None:
        """Save, show and close the current figure. `data` names its source for the provenance."""
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise ValueError(f"a figure's name is lower case with underscores, not {name!r}")
        if not plt.get_fignums():
            raise ValueError(f"no open figure to publish as {name!r}: call this before plt.show()")
        figure = plt.gcf()
        png, plotted = _png(figure), series.extract(figure)
        plt.close(figure)
        if kept := self._unchanged_files(name, png, plotted, tolerance):
            png = kept[1].read_bytes()
        display(
            {"image/png": png, "text/plain": f"<Figure {name}>"},
            metadata={"figure": name, "image/png": {"width": round(110 * figure.get_figwidth())}},
            raw=True,
        )
        self._keep("figures", name, {"data": data})
        if kept:
            for stored, fresh in zip(
                kept, records.figure_files(Path(self._write_to), name), strict=True
            ):
                shutil.copy(stored, fresh)
        elif self._write_to:
            pdf_path, png_path, data_path = records.figure_files(Path(self._write_to), name)
            figure.savefig(
                pdf_path, metadata=dict.fromkeys(["CreationDate", "Creator", "Producer"])
            )
            png_path.write_bytes(png)
            records.write(data_path, plotted)
        if self._compare_with:
            _refuse(series.differences(self._stored(name), plotted, name, tolerance))

    def numbers(self, *, tolerance: float = TOLERANCE, **values) -> None:
        """Record numbers (or text, fractions, lists, dicts) for the paper, under their keywords."""
        for name, value in values.items():
            self._keep("numbers", name, value, tolerance)

    def table(self, name: str, frame: pd.DataFrame, *, tolerance: float = TOLERANCE) -> None:
        """Record a table's columns and rows for the paper. An index of labels is a column."""
        unlabelled = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
        split = frame.reset_index(drop=unlabelled).to_dict("split")
        self._keep("tables", name, {"columns": split["columns"], "rows": split["data"]}, tolerance)

    def verdicts(
        self,
        case: str,
        report: Mapping,
        expected: str | Mapping[str, str] = "holds",
        *,
        tolerance: float = TOLERANCE,
    ) -> None:
        """Assert a report's verdicts and record them for the table that `make` prints.

        `expected` is one verdict for all checks, or a dict by id; ids left out must hold.
        """
        checks = list(report.values())
        if isinstance(expected, str):
            expected = {check.id: expected for check in checks}
        absent = sorted(expected.keys() - {check.id for check in checks})
        if absent or not checks:
            raise ValueError(f"{case}: the report has no check {', '.join(absent)}".rstrip())
        for check in checks:
            wanted = expected.get(check.id, "holds")
            if check.verdict != wanted:
                raise AssertionError(f"{case}: {check.id} is '{check.verdict}', not '{wanted}'")
        rows = [
            {"id": one.id, "source": one.source, "verdict": one.verdict, "ratio": one.ratio}
            for one in checks
        ]
        self._keep("verdicts", case, rows, tolerance, absolute=tolerance)

    def proved(self, *proofs) -> None:
        """Assert that each `Proof` is proved, and record its parameters for the claims page."""
        for proof in proofs:
            if not proof.check():
                raise AssertionError(repr(proof))
            smoothness, convexity, everywhere = proof.losses
            constants = [f"L = {smoothness}"] * (smoothness is not None)
            constants += [f"λ = {convexity}"] * bool(convexity) + ["everywhere"] * everywhere
            case = ", ".join([repr(proof.learner), *constants])
            self._keep(
                "proofs", f"{proof.claim.name}: {case}", {"id": proof.claim.name, "case": case}
            )

    def _unchanged_files(self, name, png, plotted, tolerance) -> list[Path]:
        """The stored files of this figure, if they have the same data and the same look."""
        files = records.figure_files(Path(self._replacing), name) if self._replacing else []
        if not files or not all(file.exists() for file in files):
            return []
        same_data = not series.differences(records.read(files[2]), plotted, name, tolerance)
        return files if same_data and _look_alike(files[1].read_bytes(), png) else []

    def _keep(self, section, name, value, tolerance=0.0, absolute=NOISE) -> None:
        if name in self._record[section] and (self._write_to or self._compare_with):
            raise ValueError(f"{name!r} is already among this notebook's {section}")
        value = records.plain(value)
        if (
            self._replacing
            and (path := records.data_path(Path(self._replacing), self._notebook)).exists()
        ):
            earlier = records.read(path).get(section, {}).get(name, "nothing")
            value = (
                value
                if any(records.differences(earlier, value, name, tolerance, absolute))
                else earlier
            )
        self._record[section][name] = value
        self._save()
        if self._compare_with:
            stored = self._stored(self._notebook)[section].get(name, "nothing")
            _refuse(list(records.differences(stored, value, name, tolerance, absolute)))

    def _save(self) -> None:
        if self._write_to:
            records.write(records.data_path(Path(self._write_to), self._notebook), self._record)

    def _stored(self, name: str):
        return records.read(records.data_path(Path(self._compare_with), name))


def _refuse(differences: list[str]) -> None:
    if differences:
        heading = "This run differs from figures/data/. If that is meant, run `make`."
        raise AssertionError("\n".join([heading, *differences[:5]]))


def _look_alike(first: bytes, second: bytes) -> bool:
    """A last bit can tip a few pixels, or the palette by a shade. A new style does more."""
    a, b = (np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int) for png in (first, second))
    return a.shape == b.shape and np.count_nonzero(abs(a - b).max(axis=2) > 16) <= 20


def _png(figure: Figure) -> bytes:
    """A palette of 256 colours looks the same and takes a third of the space."""
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png")
    image = Image.open(full).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(small, format="png", optimize=True)
    return small.getvalue()
