"""The maximum of any quadratic over a ball, with a dual certificate."""

import numpy as np

from .._compile import Loop
from .._support.inputs import Array


def maximize_on_ball(hessians: Array, slopes: Array, radius: float) -> tuple[Array, Array, Array]:
    """max ½yᵀQy + qᵀy over ‖y‖ ≤ radius: the primal value, the dual value and the maximiser."""
    eigenvalues, axes = np.linalg.eigh(hessians)
    rotated = slopes @ axes[0] if len(axes) == 1 else (slopes[:, None] @ axes)[:, 0]
    # In units of the radius and of each row's own size, so that no scale under- or overflows.
    size = abs(eigenvalues).max(axis=1) * radius**2 + abs(rotated).max(axis=1) * radius
    size[size == 0] = 1.0
    peaks = rotated * (radius / size)[:, None]
    values = np.empty((2, len(slopes)))
    _solve(eigenvalues * (radius**2 / size)[:, None], peaks, values)
    peaks = peaks @ axes[0].T if len(axes) == 1 else (axes @ peaks[:, :, None])[:, :, 0]
    return values[0] * size, values[1] * size, radius * peaks


@Loop
def _solve(eigenvalues: Array, slopes: Array, values: Array) -> None:
    """Diagonal problems on the unit ball, eigenvalues ascending. Maximisers replace the slopes.

    For every μ ≥ top = max(λ_max, 0), the dual value ½Σ q_i²/(μ − λ_i) + μ/2 is an upper end. It
    is least where y_i = q_i/(μ − λ_i) has norm 1, or at μ = top.
    """
    dim = len(slopes[0])
    for t in range(len(slopes)):
        top = max(eigenvalues[t, -1], 0.0)
        excess = 1e-30  # μ − top, kept apart so that a small one is not lost
        for i in range(dim):
            excess = max(excess, abs(slopes[t, i]) - (top - eigenvalues[t, i]))
        norm = 0.0
        for _ in range(100):  # Newton on 1/‖y‖ − 1, which rises to the root without overshoot
            squares = decline = 0.0
            for i in range(dim):
                inverse = 1 / (excess + (top - eigenvalues[t, i]))
                squares += (slopes[t, i] * inverse) ** 2
                decline += (slopes[t, i] * inverse) ** 2 * inverse
            norm = np.sqrt(squares)
            if norm <= 1 + 1e-15:
                break
            excess += (norm - 1) * squares / decline
        primal, dual, used = 0.0, (top + excess) / 2, 0.0
        for i in range(dim):
            y = slopes[t, i] / (excess + (top - eigenvalues[t, i]))
            dual += slopes[t, i] * y / 2
            y /= max(norm, 1.0)
            if i == dim - 1 and top > 0 and norm < 1 - 1e-15:
                # The hard case: the top eigenvector takes whatever length is left.
                y = np.copysign(np.sqrt(max(1 - used, 0.0)), y)
            used += y * y
            primal += (eigenvalues[t, i] * y / 2 + slopes[t, i]) * y
            slopes[t, i] = y
        values[0, t], values[1, t] = primal, dual
