"""All the drawing of the package. Each function takes arrays and labels and returns the Axes.

Labels are drawn as plain text. For mathematics, set a label on the returned Axes.
"""

from collections.abc import Collection, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike, NDArray

from ._support.inputs import Array

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#999999", "#F0E442")
_DARK = ("#000000", "#666666", "#332288")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 2)), (0, (1, 3)))
_MARKERS = "osD^vPX"
_HATCHES = ("", "///", "\\\\\\", "|||", "xxx", "---", "+++")
_BUCKETS = 500  # about one to a pixel
_FEW_ROUNDS = 20  # up to here, each round gets a marker


def use_style() -> None:
    """Give all later figures the project's style: column width, safe colours, TrueType fonts."""
    plt.style.use(
        {
            "figure.figsize": (6.0, 3.4),
            "figure.constrained_layout.use": True,
            "savefig.dpi": 150,
            "font.family": ["STIXGeneral", "DejaVu Sans"],
            "font.size": 10.5,
            "mathtext.fontset": "stix",
            "axes.prop_cycle": cycler(color=COLORS[: len(_DASHES)], linestyle=_DASHES),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": "medium",
            "axes.formatter.use_mathtext": True,
            "lines.linewidth": 1.5,
            "lines.markersize": 4,
            "legend.fontsize": 9.5,
            "legend.edgecolor": "none",
            "legend.handlelength": 2.6,
            "image.cmap": "cividis",
            "pdf.fonttype": 42,
            "ps.fonttype": 42,
            "svg.hashsalt": "dynregret",
        }
    )


def bounds(
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]],
    measured: Collection[str],
    *,
    ylabel: str,
    log: bool = False,
    violations: Mapping[str, int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw (lower, upper) brackets over the rounds 1..T, with a band where the ends differ.

    The line follows the end that a verdict rests on: the upper end of a measured curve (dark and
    solid) and the lower end of a bound (coloured and dashed). Where that end is infinite it
    follows the other. `violations` maps a label to the round to mark, counted from 1, and `log`
    makes the vertical axis logarithmic.
    """
    ax = _axes_over_rounds(ax, ylabel)
    darks = [label for label in curves if label in measured]
    others = [label for label in curves if label not in measured]
    lines = {}
    for label, ends in curves.items():
        lower, upper = map(_finite, ends)
        if label in darks:
            first, second = upper, lower
            style = {"color": _cycle(_DARK, darks.index(label)), "linestyle": "-"}
        else:
            first, second = lower, upper
            index = others.index(label)
            style = {"color": _cycle(COLORS, index), "linestyle": _cycle(_DASHES[1:], index)}
        line = np.where(np.isnan(first), second, first)
        lines[label] = np.where(line > 0, line, np.nan) if log else line
        _line(ax, lines[label], label, **style)
        _band(ax, lower, upper, style["color"])
    for label, round_ in (violations or {}).items():
        note = _text(f"{label}: violated at t = {round_}")
        ax.axvline(round_, color=COLORS[1], linestyle="-", linewidth=0.6)
        ax.plot(round_, lines[label][round_ - 1], "X", color=COLORS[1], markersize=8, label=note)
    if log:
        ax.set_yscale("log")
    return _with_legend(ax)


def slacks(slacks: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """Stack the slack of each line of a proof, first line lowest; the top is bound − measured."""
    ax = _axes_over_rounds(ax, "bound − measured")
    levels = np.cumsum([_finite(slack) for slack in slacks.values()], axis=0)
    below: Array | float = 0.0
    for index, (label, level) in enumerate(zip(slacks, levels, strict=True)):
        rounds, above = _outline(level)
        style = {
            "facecolor": _cycle(COLORS, index),
            "hatch": _cycle(_HATCHES, index),
            "hatch_linewidth": 0.4,
            "edgecolor": "white",
            "linewidth": 0,
            "label": _text(label),
        }
        if len(rounds) == 1:  # an area needs two rounds
            ax.bar(rounds, above - below, bottom=below, **style)
        else:
            ax.fill_between(rounds, below, above, **style)
        below = above
    # Sentences would hide the areas, so their legend goes under the axis label.
    under = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-32, units="points")
    return _with_legend(
        ax,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=under,
        ncols=2 if ax.bbox.width > 4 * ax.figure.dpi else 1,
        fontsize="small",
        handlelength=1.6,
        handleheight=1.1,
        columnspacing=1.0,
    )


def bands(
    curves: Mapping[str, tuple[ArrayLike, ArrayLike, ArrayLike]],
    *,
    ylabel: str,
    ax: Axes | None = None,
) -> Axes:
    """Draw each (mean, low, high) over the rounds 1..T as a line in a band."""
    ax = _axes_over_rounds(ax, ylabel)
    for index, (label, curve) in enumerate(curves.items()):
        mean, low, high = map(_finite, curve)
        color = _cycle(COLORS, index)
        _line(ax, mean, label, color=color, linestyle=_cycle(_DASHES, index))
        _band(ax, low, high, color)
    return _with_legend(ax)


def growth(
    horizons: ArrayLike,
    points: Mapping[str, tuple[ArrayLike, ArrayLike, ArrayLike]],
    fits: Mapping[str, ArrayLike],
    *,
    ylabel: str,
    ax: Axes | None = None,
) -> Axes:
    """Draw (mean, low, high) at each horizon on log-log axes, with the fitted values as lines.

    A fit takes the colour of the points with the same label, or else has its own legend entry.
    """
    ax = _axes(ax, "horizon T", ylabel)
    for index, label in enumerate({**points, **fits}):
        color, name = _cycle(COLORS, index), _text(label)
        if label in points:
            mean, low, high = map(_finite, points[label])
            ax.vlines(horizons, low, high, color=color, linewidth=1)
            marker = _cycle(_MARKERS, index)
            ax.plot(horizons, mean, linestyle="none", marker=marker, color=color, label=name)
        if label in fits:
            style = {"linestyle": _cycle(_DASHES, index), "color": color, "linewidth": 1}
            ax.plot(horizons, fits[label], label=None if label in points else name, **style)
    ax.set(xscale="log", yscale="log")
    return _with_legend(ax)


def _axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    if ax is None:
        ax = plt.figure(layout="constrained").add_subplot()
    ax.set(xlabel=xlabel, ylabel=_text(ylabel))
    return ax


def _axes_over_rounds(ax: Axes | None, ylabel: str) -> Axes:
    ax = _axes(ax, "round t", ylabel)
    if ax.get_xscale() == "linear":
        whole_rounds = MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
        ax.xaxis.set_major_locator(whole_rounds)
    return ax


def _with_legend(ax: Axes, **placement: Any) -> Axes:
    if ax.get_legend_handles_labels()[0]:
        ax.legend(**placement)
    return ax


def _text(label: str) -> str:
    """Matplotlib reads $…$ as mathematics, and leaves _names out of a legend."""
    text = str(label).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + text if text.startswith("_") else text


def _cycle(choices: Any, index: int) -> Any:
    return choices[index % len(choices)]


def _finite(values: ArrayLike) -> Array:
    """NaN, which matplotlib leaves out, in place of ±inf."""
    array = np.asarray(values, dtype=np.float64)
    return np.where(np.isinf(array), np.nan, array)


def _line(ax: Axes, values: Array, label: str, **style: Any) -> None:
    marker = "o" if len(values) <= _FEW_ROUNDS else ""
    ax.plot(*_outline(values), label=_text(label), marker=marker, markersize=3, **style)


def _band(ax: Axes, lower: Array, upper: Array, color: str) -> None:
    if not np.any(lower < upper):
        return
    first, last = _buckets(len(lower))
    floor, ceiling = np.fmin.reduceat(lower, first), np.fmax.reduceat(upper, first)
    rounds = np.column_stack([first, last]).ravel() + 1
    ax.fill_between(rounds, floor.repeat(2), ceiling.repeat(2), color=color, alpha=0.2, linewidth=0)


def _buckets(length: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """First and last index of ranges that are narrow on a linear and on a logarithmic axis."""
    if length <= 4 * _BUCKETS:
        return np.arange(length), np.arange(length)
    even = np.arange(_BUCKETS) * length // _BUCKETS
    geometric = np.geomspace(1, length, _BUCKETS // 2, endpoint=False).astype(np.intp)
    first = np.union1d(even, geometric)
    return first, np.append(first[1:], length) - 1


def _outline(values: Array) -> tuple[NDArray[np.intp], Array]:
    """Rounds and values to draw: the least and greatest of each bucket, so that peaks survive."""
    first, last = _buckets(len(values))
    if len(first) == len(values):
        return first + 1, values
    low, high = np.fmin.reduceat(values, first), np.fmax.reduceat(values, first)
    # The margin keeps the order of a level bucket independent of rounding.
    falling = values[first] - values[last] > 1e-6 * (high - low)
    ends = np.column_stack([np.where(falling, high, low), np.where(falling, low, high)])
    return np.column_stack([first, last]).ravel() + 1, ends.ravel()
