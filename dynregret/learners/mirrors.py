"""The two regularizers ψ of mirror descent, each with its step argmin ⟨move, x⟩ + B(x, anchor).

A mirror keeps points in coordinates of its own. `lift` takes a point there, and `point` back.
"""

import numpy as np

from .._compile import Piece
from .._support.inputs import Array
from ..domains import Domain
from ..domains.simplex import is_whole_simplex


class Euclidean(Piece):
    """ψ = ½‖x‖², so B(x, y) = ½‖x − y‖² and a step is a projected gradient step."""

    compiled = True
    norm, dual_norm = 2, 2  # ψ is 1-strongly convex in the first; gradients take the second

    def lift(self, start: Array, domain: Domain) -> Array:
        return start

    def step(self, anchor: Array, move: Array, domain: Domain) -> Array:
        return domain.nearest(anchor - move)

    def point(self, anchor: Array) -> Array:
        return anchor


class Entropy(Piece):
    """ψ = Σ x_i ln x_i on the simplex, so B is the Kullback–Leibler divergence.

    Weights are kept as logarithms, so one that underflows can still recover.
    """

    compiled = True
    norm, dual_norm = 1, np.inf

    def lift(self, start: Array, domain: Domain) -> Array:
        if not is_whole_simplex(domain):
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


MIRRORS: dict[str, Euclidean | Entropy] = {"euclidean": Euclidean(), "entropy": Entropy()}
