"""What every sequence of losses provides. Only `evaluate` and `curvature` have no default."""

import copy
from typing import Any, ClassVar, Self

import numpy as np

from .._compile import Piece
from .._inputs import Array, frozen
from ..domains import Domain
from ..interval import Interval

STIFF = 1e5  # the ratio of curvatures past which gradient steps are slow, and stop well short


class Loss(Piece):
    """Convex functions f_1, ..., f_T on R^d. In code, t counts from 0."""

    rounds: int
    dim: int
    offsets: Array | None = None  # constants b_t, kept out of the differences that cancel them
    per_round: ClassVar[tuple[str, ...]] = ()  # the arrays whose first axis is the round
    regular_everywhere = False  # whether L and λ hold on all of R^d, and not only on X
    black_box = False  # whether its gradient and constants are a user's word, to be audited

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        """f_t(x) − b_t and ∇f_t(x)."""
        raise NotImplementedError

    def gradient(self, t: int, x: Array) -> Array:
        return self.evaluate(t, x)[1]

    def value(self, t: int, x: Array) -> float:
        offset = 0.0 if self.offsets is None else self.offsets[t]
        return float(self.evaluate(t, np.asarray(x, dtype=float))[0] + offset)

    def prefetch(self, t: int, turn: int) -> None:
        """A hint, given over several turns, that round t comes next."""

    def spread(self, t: int, x: Array) -> float:
        """The length of the vector, if not x, in which f_t is quadratic; it sizes the rounding."""
        return 0.0

    def is_repeatable(self) -> bool:
        """Whether a query is sure to get the same answer each time, and to do nothing else."""
        return True

    def cost(self) -> float:
        """Roughly the nanoseconds that one gradient takes."""
        return 30.0 + self.dim

    def require_defined_on(self, domain: Domain) -> None:
        """Raise if some f_t is not defined on all of X."""

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        """A lower end of each round's strong convexity, and an upper end of its smoothness."""
        raise NotImplementedError

    def curvature_near(self, gradient_norms: Array, smoothness: Array) -> Array:
        """The smoothness around points with these gradients, if far below the global one."""
        return smoothness

    def is_nonnegative(self) -> bool:
        """Whether every f_t is known to be ≥ 0 on all of R^d."""
        return False

    def repeats(self) -> Any:
        """For each round, whether its data are known to be those of the round before."""
        same = np.full(self.rounds - 1, bool(self.per_round))
        for array in (getattr(self, name) for name in self.per_round):
            if len(array) == self.rounds:
                same &= (array[1:] == array[:-1]).all(axis=tuple(range(1, array.ndim)))
        return np.append(False, same)

    def minimizers(self, domain: Domain) -> Array | None:
        """The minimizers under the tie rule, if they need no iterative solver."""
        return None

    def starting_points(self, domain: Domain) -> Array:
        return np.tile(domain.center, (self.rounds, 1))

    def solve_stiff_rounds(self, domain: Domain, starts: Array) -> Array:
        """The starts, with a direct solution in each round too ill-conditioned for the polish."""
        convexity, smoothness = self.curvature(domain)
        stiff = (convexity > 0) & (smoothness > STIFF * convexity)
        direct = self.minimizers(domain) if stiff.any() else None
        return starts if direct is None else np.where(stiff[:, None], direct, starts)

    def curved_directions(self) -> Array | None:
        """Projectors P_t, or one for all, such that tied minimizers are those with equal P_t x."""
        return None

    def descent_directions(self) -> Array | None:
        """Rows w_t such that the minimizers of f_t are the maximisers of ⟨w_t, x⟩, if so."""
        return None

    def program(self, points: Any, domain: Domain) -> Any:
        """The cvxpy form of Σ f_t(points[t]), each term divided by its own scale; or None."""
        return None

    def total(self) -> "Loss":
        """One loss with the minimizers of Σ f_t."""
        return Average(self)

    def gradient_norms(self, domain: Domain) -> Interval | None:
        """sup ‖∇f_t‖ over X for each t, if the structure says more than the smoothness does."""
        return None

    def function_changes(self, domain: Domain) -> Interval | None:
        """sup |f_t − f_{t−1}| over X for t ≥ 2, likewise."""
        return None

    def gradient_changes(self, domain: Domain) -> Interval | None:
        """sup ‖∇f_t − ∇f_{t−1}‖ over X for t ≥ 2, likewise."""
        return None

    def search_cost(self, domain: Domain) -> float:
        """Roughly the nanoseconds a round that the suprema above take."""
        return 10.0 * self.dim

    def rounds_a_block(self) -> int:
        """The fewest rounds whose suprema should be found together."""
        return 1

    def __len__(self) -> int:
        return self.rounds

    def __getitem__(self, index: int | slice) -> Self:
        """The losses of one round, or of a slice of the rounds."""
        chosen = range(self.rounds)[index]
        if isinstance(chosen, int):
            return self.select(slice(chosen, chosen + 1), 1)
        if not chosen:
            raise ValueError("the slice has no rounds")
        return self.select(index, len(chosen))

    def select(self, rows: Any, count: int) -> Self:
        """The `count` rounds that a slice or an array of indices picks."""
        if count == self.rounds and isinstance(rows, slice) and rows.step is None:
            return self
        part = copy.copy(self)
        part.rounds = count
        for name in (*self.per_round, "offsets"):
            array = getattr(self, name)
            if array is not None and len(array) == self.rounds:
                setattr(part, name, frozen(np.ascontiguousarray(array[rows])))
        return part

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rounds={self.rounds}, dim={self.dim})"


class Average(Loss):
    """The one loss (1/T) Σ f_t."""

    fields = ("terms", "count")

    def __init__(self, terms: Loss) -> None:
        self.terms, self.count = terms, terms.rounds
        self.rounds, self.dim, self.black_box = 1, terms.dim, terms.black_box

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        total, gradient = 0.0, 0.0 * x
        for s in range(self.count):
            value, term = self.terms.evaluate(s, x)
            total, gradient = total + value, gradient + term
        return total / self.count, gradient / self.count

    def cost(self) -> float:
        return self.count * self.terms.cost()

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        convexity, smoothness = self.terms.curvature(domain)
        return convexity.mean(keepdims=True), smoothness.mean(keepdims=True)


def range_projectors(matrices: Array) -> Array:
    """The projector on the range of each positive semidefinite matrix."""
    eigenvalues, axes = np.linalg.eigh(matrices)
    kept = axes * (eigenvalues > noise_floor(eigenvalues))[:, None]
    return kept @ kept.transpose(0, 2, 1)  # type: ignore[no-any-return, unused-ignore]


def noise_floor(eigenvalues: Array) -> Array:
    """The size below which a computed eigenvalue cannot be told from zero."""
    return 4 * eigenvalues.shape[1] * np.spacing(abs(eigenvalues).max(axis=1, keepdims=True))  # type: ignore[no-any-return]
