"""Quadratic losses."""

from typing import Any

import numpy as np

from .._compile import prefetch, squared_distance, symmetric_product
from .._inputs import Array, aligned_empty, as_array, as_rows, as_series, frozen
from .._rounding import rounding_unit
from .._rows import apply, row_dots, row_norms
from ..domains import Domain
from ..interval import Interval
from .base import STIFF, Loss, noise_floor, range_projectors
from .linear import largest_affine


class Quadratic(Loss):
    """f_t(x) = ½(x − c_t)ᵀA_t(x − c_t) + b_t.

    `hessian` is a scalar, a (d, d) matrix or a (T, d, d) stack, positive semidefinite.
    `offset` is a scalar or has one entry a round.
    """

    fields = ("centers", "hessians", "scale")
    per_round = ("centers", "hessians", "extremes")
    regular_everywhere = True

    def __init__(self, centers: Any, hessian: Any = 1.0, offset: Any = 0.0) -> None:
        self.centers = as_rows("centers", centers)
        self.rounds, self.dim = self.centers.shape
        # A multiple of the identity is held as `scale`, with no matrix at all.
        self.hessians, self.scale = np.empty((0, self.dim, self.dim)), 0.0
        # As objects, since np.ndim would fail on ragged lists before as_array could name them.
        axes = np.ndim(np.array(hessian, object) if isinstance(hessian, list | tuple) else hessian)
        given = as_array("hessian", hessian, "round" if axes == 3 else "row")
        if given.ndim == 0:
            if given < 0:
                raise ValueError(f"hessian must be positive semidefinite, not {given:g}")
            self.scale = float(given)
            self.extremes = np.full((1, 2), self.scale)
        else:
            self.hessians, self.extremes = _checked_hessians(given, self.rounds, self.dim)
        if np.ndim(offset):
            self.offsets = as_series("offset", offset, self.rounds)
        elif offset != 0:
            self.offsets = frozen(np.full(self.rounds, as_array("offset", offset)))

    def gradient(self, t: int, x: Array) -> Array:
        if len(self.hessians) == 0:
            return self.scale * (x - self.centers[t])  # type: ignore[no-any-return]
        return symmetric_product(self.hessians[min(t, len(self.hessians) - 1)], x - self.centers[t])

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        gradient = self.gradient(t, x)
        return (x - self.centers[t]) @ gradient / 2, gradient

    def prefetch(self, t: int, turn: int) -> None:
        if len(self.hessians) > 1:
            prefetch(self.hessians, t, turn)

    def spread(self, t: int, x: Array) -> float:
        return float(np.sqrt(squared_distance(x, self.centers[t])))

    def cost(self) -> float:
        return super().cost() + (self.dim**2 / 4 if len(self.hessians) else 0)

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        return np.full(self.rounds, self.extremes[:, 0]), np.full(self.rounds, self.extremes[:, 1])

    def is_nonnegative(self) -> bool:
        return self.offsets is None or bool((self.offsets >= 0).all())

    def minimizers(self, domain: Domain) -> Array | None:
        if len(self.hessians):
            return None
        return self.starting_points(domain) if self.scale else super().starting_points(domain)

    def starting_points(self, domain: Domain) -> Array:
        if len(self.hessians) == 1:
            return domain.near_minimizers(self.hessians[0], self.centers)
        return domain.project_rows(self.centers)

    def solve_stiff_rounds(self, domain: Domain, starts: Array) -> Array:
        least, most = self.extremes.T
        if not (most > STIFF * least).any():
            return starts
        eigenvalues, axes = np.linalg.eigh(self.hessians)
        curved = (eigenvalues > noise_floor(eigenvalues)) | (least > 0)[:, None]
        stiff = (curved & (most[:, None] > STIFF * eigenvalues)).any(axis=1)
        points = starts.copy()
        for t in np.flatnonzero(np.broadcast_to(stiff, self.rounds)):
            s = min(int(t), len(axes) - 1)
            weights = curved[s] * abs(eigenvalues[s]) / most[s]
            direct = domain.nearest_by(weights, axes[s].T, self.centers[t])
            points[t] = starts[t] if direct is None else direct
        return points

    def curved_directions(self) -> Array:
        return range_projectors(self.hessians)

    def program(self, points: Any, domain: Domain) -> Any:
        import cvxpy as cp
        from scipy.sparse import block_diag, coo_array

        # About the domain's center, so that a far c_t cannot drown the part that varies.
        radius, y = domain.outer_radius, points - domain.center[None]
        slopes = self._times(self.hessians, domain.center - self.centers)
        scales = self.extremes[:, 1] * radius**2 + row_norms(slopes) * radius
        scales[scales == 0] = 1.0
        if len(self.hessians):
            eigenvalues, axes = np.linalg.eigh(self.hessians / scales[:, None, None])
            roots = axes.transpose(0, 2, 1) * np.sqrt(np.maximum(eigenvalues, 0))[:, :, None]
            curved = block_diag(list(map(coo_array, roots)), format="csr") @ cp.vec(y, order="C")
        else:
            curved = cp.multiply(np.sqrt(self.scale / scales)[:, None], y)
        return cp.sum_squares(curved) / 2 + cp.sum(cp.multiply(slopes / scales[:, None], y))

    def total(self) -> Loss:
        if len(self.hessians) <= 1:
            hessian = self.hessians if len(self.hessians) else self.scale
            return Quadratic(self.centers.mean(axis=0, keepdims=True), hessian)
        return from_normal_equations(
            self.hessians.mean(axis=0), apply(self.hessians, self.centers).mean(axis=0)
        )

    def _times(self, hessians: Array, rows: Array) -> Array:
        return apply(hessians, rows) if len(self.hessians) else self.scale * rows

    def gradient_norms(self, domain: Domain) -> Interval:
        away = domain.center - self.centers
        size = self.extremes[:, 1] * (row_norms(away) + domain.outer_radius)
        if len(self.hessians):
            return largest_norm(domain, self.hessians, apply(self.hessians, away), size)
        lower, upper = domain.farthest(self.centers)
        return Interval.bracket(
            self.scale * lower, self.scale * upper, rounding_unit(self.dim) * size
        )

    def _changes(self, domain: Domain) -> tuple[Array | None, Array, Array, Array, Array]:
        """f_t − f_{t−1} about the domain's center: its Hessian, gradient and value, the size of
        the gradient's terms, and a length that turns this into the size of the value's terms.

        Each is formed from differences of the data, so that equal rounds give exactly 0.
        """
        away, moved = domain.center - self.centers, self.centers[:-1] - self.centers[1:]
        varies = len(self.hessians) > 1
        slopes = self._times(self.hessians[:-1] if varies else self.hessians, moved)
        values = row_dots(slopes, away[1:] + away[:-1]) / 2
        if self.offsets is not None:
            values += self.offsets[1:] - self.offsets[:-1]
        lengths = row_norms(away)
        reach = lengths[1:] + lengths[:-1] + domain.outer_radius
        size = self.extremes[:, 1].max() * row_norms(moved)
        if not varies:
            return None, slopes, values, size, reach
        bends = self.hessians[1:] - self.hessians[:-1]
        pulls = apply(bends, away[1:])
        size += np.sqrt((bends**2).sum(axis=(1, 2))) * reach
        return bends, slopes + pulls, values + row_dots(pulls, away[1:]) / 2, size, reach

    def function_changes(self, domain: Domain) -> Interval:
        bends, slopes, values, size, reach = self._changes(domain)
        if bends is None:
            return largest_affine(domain, values, slopes, size * reach)
        rise, fall = domain.maximize(bends, slopes, False), domain.maximize(-bends, -slopes, False)
        lower, upper = (np.maximum(rise[end] + values, fall[end] - values) for end in (0, 1))
        return Interval.bracket(
            lower, upper, rounding_unit(self.dim) * (size * reach + abs(values))
        )

    def gradient_changes(self, domain: Domain) -> Interval:
        bends, slopes, _, size, _ = self._changes(domain)
        if bends is None:
            return Interval(row_norms(slopes), None, rounding_unit(self.dim) * size)
        return largest_norm(domain, bends, slopes, size)

    def rounds_a_block(self) -> int:
        return 4 * self.dim if len(self.hessians) == 1 else 1  # each block decomposes the Hessian

    def search_cost(self, domain: Domain) -> float:
        if len(self.hessians) > 1:
            return 2 * domain.maximize_cost(False)
        return super().search_cost(domain) + self.cost()


def largest_norm(domain: Domain, matrices: Array, at_center: Array, size: Array) -> Interval:
    """sup ‖M(x − center) + v‖ over X, for symmetric M and each row v; a convex maximum."""
    # Drop what M does across X's affine hull: squared, its rounding could drown all the rest.
    along = domain.tangent(matrices.reshape(-1, matrices.shape[2])).reshape(matrices.shape)
    slopes = 2 * domain.tangent(apply(matrices, at_center))
    ends = domain.maximize(2 * along.transpose(0, 2, 1) @ along, slopes, True)
    lower, upper = (np.sqrt(np.maximum(end + row_dots(at_center, at_center), 0)) for end in ends)
    return Interval.bracket(lower, upper, rounding_unit(at_center.shape[1]) * size)


def from_normal_equations(hessian: Array, right_side: Array) -> Quadratic:
    """The one loss ½xᵀAx − ⟨b, x⟩, up to a constant, for b in the range of A."""
    return Quadratic(np.linalg.lstsq(hessian, right_side)[0][None], hessian)


def _checked_hessians(given: Array, rounds: int, dim: int) -> tuple[Array, Array]:
    """The Hessians as a symmetric stack, and the least and largest eigenvalue of each."""
    shapes = [(dim, dim), (1, dim, dim), (rounds, dim, dim)] + [(rounds,), (rounds, 1)] * (dim == 1)
    if given.shape not in shapes:
        raise ValueError(
            f"hessian must be a scalar or have shape {(dim, dim)} or {(rounds, dim, dim)}, "
            f"not {given.shape}; for a diagonal use np.diag"
        )
    stack = given.reshape(-1, dim, dim)
    if len(stack) > 1 and (stack == stack[0]).all():
        stack = stack[:1]

    def refuse(failing: Any, cause: str) -> None:
        if failing.any():
            where = f" in round {np.argmax(failing) + 1}" if len(stack) > 1 else ""
            raise ValueError(f"hessian is not {cause}{where}")

    # A matrix that was formed in float32 is symmetric only to that precision.
    transposed = stack.transpose(0, 2, 1)
    asymmetry = abs(stack - transposed).max(axis=(1, 2))
    refuse(asymmetry > 2.0**-21 * abs(stack).max(axis=(1, 2)), "symmetric")
    stack = np.add(stack / 2, transposed / 2, out=aligned_empty(stack.shape))
    eigenvalues: Any = np.linalg.eigvalsh(stack)
    floor = noise_floor(eigenvalues)[:, 0]
    refuse(eigenvalues[:, 0] < -floor, "positive semidefinite")
    extremes = eigenvalues[:, [0, -1]]
    if (unsure := extremes[:, 0] <= floor).any():  # only a diagonal's tiny eigenvalues are exact
        diagonal: Any = ~(stack * (1 - np.eye(dim))).any(axis=(1, 2))
        extremes[unsure, 0] = np.maximum(extremes[unsure, 0], 0) * diagonal[unsure]
    return frozen(stack), extremes
