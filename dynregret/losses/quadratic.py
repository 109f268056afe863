"""Quadratic losses."""

from typing import Any

import numpy as np

from .._support.inputs import Array, as_array, as_rows, as_series, cache_friendly_empty
from .._support.labels import Axis, aligned, axes_of, first_labelled, order_of
from .._support.rounding import rounding_unit
from .._support.rows import apply, row_dots, row_norms
from .._support.sealed import read_only
from ..domains import Domain
from ..interval import Interval
from ._maxima import largest_affine, largest_norm
from ._spectra import noise_floor, range_projectors, scaled_eigh
from .base import STIFF, Loss
from .squared import Squared


class Quadratic(Loss):
    """f_t(x) = ½(x − c_t)ᵀA_t(x − c_t) + b_t.

    `hessian` is a scalar, a (d, d) matrix or a (T, d, d) stack, positive semidefinite.
    `offset` is a scalar or has one entry a round.
    """

    compiled = True
    fields = ("centers", "hessians", "scale", "diagonal_roots")
    per_round = ("centers", "hessians", "extremes", "diagonal_roots")
    regular_everywhere = True
    floor = 0.0

    def __init__(self, centers: Any, hessian: Any = 1.0, offset: Any = 0.0) -> None:
        self.centers = as_rows("centers", centers)
        self.rounds, self.dim = self.centers.shape
        # A multiple of the identity is held as `scale`, with no matrix at all.
        self.hessians, self.scale = np.empty((0, self.dim, self.dim)), 0.0
        # As objects, since np.ndim would fail on ragged lists before as_array could name them.
        axes = np.ndim(np.array(hessian, object) if isinstance(hessian, list | tuple) else hessian)
        given = as_array("hessian", hessian, "round" if axes == 3 else "row")
        self.round_labels, self.coordinates = axes_of("centers", centers, 2)
        if given.ndim == 0:
            if given < 0:
                raise ValueError(f"hessian must be positive semidefinite, not {given:g}")
            self.scale = float(given)
            self.extremes = np.full((1, 2), self.scale)
            self.diagonal_roots = np.full((1, self.dim), np.sqrt(self.scale))
        else:
            given = self._aligned_hessian(hessian, given)
            self.hessians, self.extremes = _checked_hessians(given, self.rounds, self.dim)
            self.diagonal_roots = np.sqrt(
                abs(np.diagonal(self.hessians, axis1=1, axis2=2)), order="C"
            )
        if np.ndim(offset):
            self.round_labels = first_labelled(self.round_labels, *axes_of("offset", offset, 1))
            offsets = as_series("offset", offset, self.rounds)
            self.offsets = aligned("offset", offset, offsets, self.round_labels)
        elif offset != 0:
            self.offsets = np.full(self.rounds, as_array("offset", offset))
        read_only(vars(self))

    def _aligned_hessian(self, hessian: Any, given: Array) -> Array:
        """With its rounds, rows and columns in the order of the centers'."""
        axes = axes_of("hessian", hessian, given.ndim)
        has_rounds = given.ndim == 3 or (self.dim == 1 and len(given) == self.rounds)
        if has_rounds:
            self.round_labels = first_labelled(self.round_labels, axes[0])
        if given.ndim > has_rounds:
            self.coordinates = first_labelled(self.coordinates, axes[-1], axes[has_rounds])
        sides = [Axis(self.coordinates.labels)] * 2
        given = aligned("hessian", hessian, given, *[self.round_labels] * has_rounds, *sides)
        if given.ndim > 1 + has_rounds and axes[-2].labels is None:  # rows follow their columns
            order = order_of("hessian", axes[-1], self.coordinates)
            return given if order is None else given.take(order, -2)
        return given

    def gradient_at(self, t: int, x: Array) -> Array:
        if len(self.hessians) == 0:
            return self.scale * (x - self.centers[t])  # type: ignore[no-any-return]
        return (x - self.centers[t]) @ self.hessians[min(t, len(self.hessians) - 1)]  # type: ignore[no-any-return]

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        gradient = self.gradient_at(t, x)
        return (x - self.centers[t]) @ gradient / 2, gradient

    def displacement(self, t: int, x: Array) -> Array:
        return x - self.centers[t]  # type: ignore[no-any-return]

    def stretch(self, t: int, sizes: Array, gradient: Array, root: float) -> float:
        by_coordinate = self.diagonal_roots[min(t, len(self.diagonal_roots) - 1)] @ sizes
        return float(min(by_coordinate, root * np.sqrt(sizes @ sizes)))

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

    def stiff_rounds(self) -> Any:
        least, most = self.extremes.T
        stiff = most > STIFF * least
        if (singular := stiff & (least == 0)).any():  # a flat direction slows nothing down
            eigenvalues = np.linalg.eigvalsh(self.hessians[singular])
            steep = (STIFF * eigenvalues >= most[singular, None]).sum(axis=1)
            stiff[singular] = steep < np.count_nonzero(scaled_eigh(self.hessians[singular])[0], 1)
        return np.full(self.rounds, stiff)

    def as_samples(self) -> Squared | None:
        """With A = RᵀR, each row of R is the features of one squared loss."""
        if not len(self.hessians):
            return None
        weights, axes, scales = scaled_eigh(self.hessians)
        roots = np.sqrt(weights)[:, :, None] * axes.mT * scales[:, None]
        roots = np.broadcast_to(roots, (self.rounds, self.dim, self.dim))
        return Squared(roots.reshape(-1, self.dim), (roots @ self.centers[:, :, None]).ravel())

    def curved_directions(self) -> Array | None:
        return range_projectors(*scaled_eigh(self.hessians))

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
        if len(self.hessians) > 1:
            return super().total()
        hessian = self.hessians if len(self.hessians) else self.scale
        return Quadratic(self.centers.mean(axis=0, keepdims=True), self.rounds * hessian)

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
    stack = np.add(stack / 2, transposed / 2, out=cache_friendly_empty(stack.shape))
    eigenvalues: Any = np.linalg.eigvalsh(stack)
    floor = noise_floor(eigenvalues)[:, 0]
    refuse(eigenvalues[:, 0] < -floor, "positive semidefinite")
    extremes = eigenvalues[:, [0, -1]]
    if (unsure := extremes[:, 0] <= 1e6 * floor).any():  # λ must be a lower end
        coupled: Any = (stack * (1 - np.eye(dim))).any(axis=(1, 2))  # a diagonal's is exact
        extremes[unsure, 0] = np.maximum(extremes[:, 0] - coupled * floor, 0)[unsure]
    return read_only(stack), extremes
