"""Exact maxima over a polytope, by visiting its vertices or its faces."""

from collections.abc import Iterable

import numpy as np

from .._compile import Loop
from .._support.inputs import Array

Face = tuple[Array, Array]  # origins (m, d) of parallel faces, and their edge vectors (k, d)


def maximize_on_vertices(vertices: Array, hessians: Array, slopes: Array) -> Array:
    """max ½yᵀQy + qᵀy over the rows y of `vertices`."""
    best = np.empty(len(slopes))
    shared = len(hessians) == 1
    step = max(1, 2**16 // len(vertices))  # rows at a time, so that the products stay in cache
    for first in range(0, len(slopes), step):
        rows = slice(first, first + step)
        if first == 0 or not shared:
            curved = ((vertices @ hessians[rows]) * vertices).sum(axis=2) / 2
        best[rows] = (slopes[rows] @ vertices.T + curved).max(axis=1)
    return best


def maximize_on_faces(
    faces: Iterable[Face], simplicial: bool, hessians: Array, slopes: Array
) -> Array:
    """max ½yᵀQy + qᵀy over the stationary points that lie inside a face.

    A face is origin + Σ s_j edge_j with s in [0, 1]^k, and with Σ s_j ≤ 1 if it is simplicial.
    A maximum inside a face needs the quadratic to be strictly concave there; if it is flat in
    some direction, the same value is met on a smaller face.
    """
    best = np.full(len(slopes), -np.inf)
    hessians, slopes = np.ascontiguousarray(hessians), np.ascontiguousarray(slopes)
    for origins, edges in faces:
        scratch = np.empty((len(edges) + 1, len(edges)))
        _visit(origins, edges, simplicial, hessians, slopes, scratch, best)
    return best


@Loop
def _visit(
    origins: Array,
    edges: Array,
    simplicial: bool,
    hessians: Array,
    slopes: Array,
    factor: Array,
    best: Array,
) -> None:
    k = len(edges)  # rows 0..k−1 of `factor` hold a Cholesky factor, and row k the solution s
    for t in range(len(slopes)):
        hessian = hessians[min(t, len(hessians) - 1)]
        concave = True
        for i in range(k):
            curved = edges[i] @ hessian
            for j in range(i + 1):
                entry = -(curved @ edges[j])
                for m in range(j):
                    entry -= factor[i, m] * factor[j, m]
                factor[i, j] = np.sqrt(entry) if i == j else entry / factor[j, j]
            concave = factor[i, i] > 0
            if not concave:
                break
        for o in range(len(origins) if concave else 0):
            gradient = origins[o] @ hessian + slopes[t]
            value = origins[o] @ (gradient + slopes[t]) / 2
            for i in range(k):
                entry = gradient @ edges[i]
                for m in range(i):
                    entry -= factor[i, m] * factor[k, m]
                factor[k, i] = entry / factor[i, i]
                value += factor[k, i] ** 2 / 2
            inside, total = True, 0.0
            for i in range(k - 1, -1, -1):
                entry = factor[k, i]
                for m in range(i + 1, k):
                    entry -= factor[m, i] * factor[k, m]
                factor[k, i] = entry / factor[i, i]
                inside = inside and 0 <= factor[k, i] <= 1
                total += factor[k, i]
            if inside and (total <= 1 or not simplicial):
                best[t] = max(best[t], value)


def longest_path(allowed: Array, distances: Array) -> float:
    """The longest walk that stands, in round t, on a vertex i with allowed[t, i] > 0."""
    lengths = np.zeros((2, len(distances)))
    return _walk(np.ascontiguousarray(allowed, dtype=float), distances, lengths)


@Loop
def _walk(allowed: Array, distances: Array, lengths: Array) -> float:
    lengths[0] = np.where(allowed[0] > 0, lengths[0], -np.inf)
    for t in range(1, len(allowed)):
        for i in range(len(distances)):
            reachable = allowed[t, i] > 0
            lengths[t % 2, i] = np.max(lengths[1 - t % 2] + distances[i]) if reachable else -np.inf
    return float(np.max(lengths[1 - len(allowed) % 2]))
