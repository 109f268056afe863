"""The JSON files under figures/data/: what each notebook made, and each figure's plotted series."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
DIGITS = 7
# Environment variables that give a kernel the figures folder to write to, or to compare with.
WRITE_TO, COMPARE_WITH = "DYNREGRET_WRITE_TO", "DYNREGRET_COMPARE_WITH"
REPLACING = "DYNREGRET_REPLACING"  # and the folder whose files the written ones will replace


def plain(value):
    """Convert to what JSON holds. Floats keep seven digits; fractions, inf and nan become text."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str | Fraction):
        return str(value)
    if isinstance(value, float):
        return float(f"{value:.{DIGITS}g}") + 0.0 if math.isfinite(value) else str(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    raise TypeError(f"cannot record a {type(value).__name__}: pass numbers, text, lists or dicts")


def read(path: Path):
    return json.loads(path.read_text(encoding="utf-8"))


def write(path: Path, content) -> None:
    text = json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False)
    text = re.sub(r"(?<=[\d\[]),\n +(?=-?\d)", ", ", text)  # one line to a list of numbers
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n", encoding="utf-8")


def data_path(figures: Path, name: str) -> Path:
    """Notebook names start with a digit and figure names with a letter, so they share a folder."""
    return figures / "data" / f"{name}.json"


def figure_files(figures: Path, name: str) -> list[Path]:
    return [figures / f"{name}.pdf", figures / f"{name}.png", data_path(figures, name)]


def by_notebook(figures: Path) -> dict[str, dict]:
    """The record of each notebook: its figures, numbers, tables and verdicts."""
    return {path.stem: read(path) for path in sorted(figures.glob("data/[0-9]*.json"))}


def differences(stored, fresh, where: str, relative: float, absolute: float) -> Iterator[str]:
    """Name each place where two plain values differ. Only floats get the tolerances."""
    if isinstance(stored, dict) and isinstance(fresh, dict) and stored.keys() == fresh.keys():
        for key in stored:
            yield from differences(stored[key], fresh[key], f"{where}.{key}", relative, absolute)
    elif isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        for index, pair in enumerate(zip(stored, fresh, strict=True)):
            yield from differences(*pair, f"{where}[{index}]", relative, absolute)
    elif stored != fresh and not (
        isinstance(stored, float)
        and isinstance(fresh, float)
        and math.isclose(stored, fresh, rel_tol=relative, abs_tol=absolute)
    ):
        yield f"{where}: stored {stored!r:.80}, computed {fresh!r:.80}"
