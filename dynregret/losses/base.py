"""What every sequence of losses provides. Only `evaluate` and `curvature` have no default."""

from typing import Any, ClassVar, Self

import numpy as np

from .._compile import Piece
from .._support.inputs import Array, as_point
from .._support.labels import UNLABELLED
from .._support.sealed import Sealed, read_only
from ..domains import Domain
from ..interval import Interval
from ._spectra import range_projectors, scaled_svd

STIFF = 1e5  # the ratio of curvatures past which gradient steps are slow, and stop well short


class Loss(Piece, Sealed):
    """Convex functions f_1, ..., f_T on R^d. In code, t counts from 0."""

    rounds: int
    dim: int
    offsets: Array | None = None  # constants b_t, kept out of the differences that cancel them
    floor = -np.inf  # no f_t − b_t falls below it
    round_labels = coordinates = UNLABELLED
    per_round: ClassVar[tuple[str, ...]] = ()  # the arrays whose first axis is the round
    regular_everywhere = False  # whether L and λ hold on all of R^d, and not only on X

    def __init_subclass__(cls) -> None:
        """A built-in loss's minimizers and suprema come from its formula, not from its methods."""
        super().__init_subclass__()
        changes = {"evaluate", "gradient", "gradient_at", "value", "link", "slope"} & vars(
            cls
        ).keys()
        if changes and not cls.__module__.startswith("dynregret.") and Loss not in cls.__bases__:
            raise TypeError(f"{cls.__name__} cannot override {min(changes)}: use a CustomLoss")

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        """f_t(x) − b_t and ∇f_t(x)."""
        raise NotImplementedError

    def gradient_at(self, t: int, x: Array) -> Array:
        """∇f_t(x) alone. Like `evaluate`, it does not check x."""
        return self.evaluate(t, x)[1]

    def gradient(self, t: int, x: Any) -> Array:
        """∇f_t(x)."""
        return self.gradient_at(range(self.rounds)[t], self._checked_point(x))

    def value(self, t: int, x: Any) -> float:
        """f_t(x)."""
        t = range(self.rounds)[t]
        offset = 0.0 if self.offsets is None else self.offsets[t]
        return float(self.evaluate(t, self._checked_point(x))[0] + offset)

    def _checked_point(self, x: Any) -> Array:
        if type(x) is np.ndarray and x.shape == (self.dim,) and x.dtype == float:
            return x
        return as_point("x", x, self.dim, self.coordinates)

    def displacement(self, t: int, x: Array) -> Array:
        """x − c, if f_t is computed from that difference; its size sets the rounding."""
        return 0.0 * x

    def stretch(self, t: int, sizes: Array, gradient: Array, root: float) -> float:
        """An upper end of √(vᵀ∇²f_t v) for |v_i| ≤ sizes_i, near a point with this gradient.

        `root` is √L. A loss that knows which coordinates are stiff can do far better.
        """
        return float(root * np.sqrt(sizes @ sizes))

    def require_defined_on(self, domain: Domain) -> None:
        """Raise if some f_t is not defined on all of X."""

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        """A lower end of each round's strong convexity, and an upper end of its smoothness."""
        raise NotImplementedError

    def curvature_near(self, gradient_norms: Any, smoothness: Any) -> Any:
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

    def stiff_rounds(self) -> Any:
        """For each round, whether gradient steps would be slow and stop well short."""
        return np.zeros(self.rounds, bool)

    def as_samples(self) -> Any:
        """One-sample losses with the same sum as these, if any: Newton's method needs them."""
        return None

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
        """Σ f_t as one loss, up to a constant."""
        return Total(self)

    def gradient_norms(self, domain: Domain) -> Interval | None:
        """sup ‖∇f_t‖ over X for each t, if the structure says more than the smoothness does."""
        return None

    def function_changes(self, domain: Domain) -> Interval | None:
        """sup |f_t − f_{t−1}| over X for t ≥ 2, likewise."""
        return None

    def gradient_changes(self, domain: Domain) -> Interval | None:
        """sup ‖∇f_t − ∇f_{t−1}‖ over X for t ≥ 2, likewise."""
        return None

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
        arrays = {
            name: read_only(np.ascontiguousarray(array[rows]))
            for name in (*self.per_round, "offsets")
            if (array := getattr(self, name)) is not None and len(array) == self.rounds
        }
        return self._with(rounds=count, round_labels=self.round_labels.select(rows), **arrays)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rounds={self.rounds}, dim={self.dim})"


class Total(Loss):
    """The one loss Σ f_t, whose minimizer is the best fixed point."""

    compiled = True
    fields = ("terms", "count")

    def __init__(self, terms: Loss) -> None:
        self.terms, self.count = terms, terms.rounds
        self.rounds, self.dim, self.black_box = 1, terms.dim, terms.black_box
        self.floor = terms.floor * terms.rounds

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        total, gradient = 0.0, 0.0 * x
        for s in range(self.count):
            value, term = self.terms.evaluate(s, x)
            total, gradient = total + value, gradient + term
        return total, gradient

    def stretch(self, t: int, sizes: Array, gradient: Array, root: float) -> float:
        squares = 0.0
        for s in range(self.count):
            squares += self.terms.stretch(s, sizes, gradient, root) ** 2
        return float(min(np.sqrt(squares), root * np.sqrt(sizes @ sizes)))

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        convexity, smoothness = self.terms.curvature(domain)
        return convexity.sum(keepdims=True), smoothness.sum(keepdims=True)

    def as_samples(self) -> Any:
        return self.terms.as_samples()

    def stiff_rounds(self) -> Any:
        """In few dimensions Newton's method is the quicker one anyway."""
        if (samples := self.as_samples()) is None:
            return np.zeros(1, bool)
        squares = (samples.features**2).sum(axis=0)
        return np.array([self.dim <= 100 or (squares.max() > STIFF * squares[squares > 0]).any()])

    def curved_directions(self) -> Array | None:
        if (samples := self.as_samples()) is None:
            return None
        return range_projectors(*(part[None] for part in scaled_svd(samples.features)))
