"""Products of arrays that hold one vector a row."""

import numpy as np

from .inputs import Array


def row_dots(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->i", a, b)  # type: ignore[no-any-return]


def row_norms(rows: Array) -> Array:
    return np.sqrt(row_dots(rows, rows))


def apply(matrices: Array, rows: Array) -> Array:
    """Each row times its own symmetric matrix, or times the only one."""
    return rows @ matrices[0] if len(matrices) == 1 else (matrices @ rows[:, :, None])[:, :, 0]
