"""The two regularizers ψ of mirror descent, each with its step and its Bregman divergence B.

A mirror keeps points in coordinates of its own. `lift` takes a point there, and `point` back.
The methods on rows serve the claims.
"""

import numpy as np

from .._compile import Piece
from .._support.inputs import Array
from .._support.rounding import rounding_unit
from .._support.rows import row_dots, row_norms
from ..domains import Domain, Simplex
from ..interval import Interval


class Euclidean(Piece):
    """ψ = ½‖x‖², so B(x, y) = ½‖x − y‖² and a step is a projected gradient step."""

    fields = ()

    def lift(self, start: Array, domain: Domain) -> Array:
        return start

    def step(self, anchor: Array, move: Array, domain: Domain) -> Array:
        """argmin ⟨move, x⟩ + B(x, anchor) over X."""
        return domain.descend(anchor, move)

    def point(self, anchor: Array) -> Array:
        return anchor

    def points(self, anchors: Array) -> Array:
        return anchors

    def norms(self, rows: Array) -> Array:
        return row_norms(rows)

    def dual_norms(self, rows: Array) -> Array:
        return row_norms(rows)

    def approach(self, u: Array, old: Array, new: Array, blur: Array) -> Interval:
        """B(u, old) − B(u, new) for each row; `blur` is the size of what the step rounded."""
        reach = row_norms(u - old) + row_norms(u - new)
        noise = rounding_unit(u.shape[1]) * (row_norms(old) + row_norms(new) + blur)
        return Interval(row_dots(new - old, u - (old + new) / 2), None, noise * (reach + noise))


class Entropy(Piece):
    """ψ = Σ x_i ln x_i on the simplex, so B is the Kullback–Leibler divergence.

    Weights are kept as logarithms, so one that underflows can still recover.
    """

    fields = ()

    def lift(self, start: Array, domain: Domain) -> Array:
        if not isinstance(domain, Simplex):
            raise ValueError(f"the entropy mirror needs the domain Simplex(), not {domain}")
        if not (start > 0).all():
            raise ValueError(
                f"the entropy mirror needs a positive start, but coordinate "
                f"{np.argmin(start) + 1} of start is zero"
            )
        return np.log(start)

    def step(self, anchor: Array, move: Array, domain: Domain) -> Array:
        logits = anchor - move
        return logits - np.max(logits)

    def point(self, anchor: Array) -> Array:
        weights = np.exp(anchor)
        return (1 / np.sum(weights)) * weights  # type: ignore[no-any-return]

    def points(self, anchors: Array) -> Array:
        return np.exp(_normalised(anchors))

    def norms(self, rows: Array) -> Array:
        return abs(rows).sum(axis=1)  # type: ignore[no-any-return, unused-ignore]

    def dual_norms(self, rows: Array) -> Array:
        return abs(rows).max(axis=1)  # type: ignore[no-any-return, unused-ignore]

    def approach(self, u: Array, old: Array, new: Array, blur: Array) -> Interval:
        old, new = _normalised(old), _normalised(new)
        terms = row_dots(u + np.exp(new), abs(old) + abs(new)) + blur
        return Interval(row_dots(u, new - old), None, rounding_unit(u.shape[1]) * terms)


def _normalised(anchors: Array) -> Array:
    return anchors - np.log(np.exp(anchors).sum(axis=1, keepdims=True))  # type: ignore[no-any-return, unused-ignore]


Mirror = Euclidean | Entropy
MIRRORS: dict[str, Mirror] = {"euclidean": Euclidean(), "entropy": Entropy()}
