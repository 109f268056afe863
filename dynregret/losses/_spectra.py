"""Which directions a loss curves in, when its coordinates come in very different units.

An eigenvalue below 10⁻¹⁶ of the largest is lost to rounding, unless each coordinate is first
rescaled to curve alike. Everything here rescales first.
"""

import numpy as np

from .._support.inputs import Array
from .._support.rounding import rounding_unit


def noise_floor(eigenvalues: Array) -> Array:
    """The size below which a computed eigenvalue cannot be told from zero."""
    return 4 * eigenvalues.shape[1] * np.spacing(abs(eigenvalues).max(axis=1, keepdims=True))  # type: ignore[no-any-return, unused-ignore]


def scaled_eigh(matrices: Array) -> tuple[Array, Array, Array]:
    """Write each matrix as S V diag(w) Vᵀ S, with noise in w set to 0. Returns w, V and diag S."""
    scales = np.sqrt(abs(np.diagonal(matrices, axis1=1, axis2=2)))
    scales[scales == 0] = 1.0
    weights, axes = np.linalg.eigh(matrices / scales[:, :, None] / scales[:, None])
    # A row that holds nothing but rounding errors must not be magnified.
    if (noisy := weights[:, 0] < -noise_floor(weights)[:, 0]).any():
        scales[noisy] = 1.0
        weights[noisy], axes[noisy] = np.linalg.eigh(matrices[noisy])
    return weights * (weights > noise_floor(weights)), axes, scales


def scaled_svd(rows: Array) -> tuple[Array, Array, Array]:
    """The same for the one matrix rowsᵀrows. Forming that would square the rounding's effect."""
    triangle = np.linalg.qr(rows, "r")
    scales = np.linalg.norm(triangle, axis=0)
    scales[scales == 0] = 1.0
    _, found, axes = np.linalg.svd(triangle / scales)
    roots = np.append(found, np.zeros(len(scales) - len(found)))
    roots *= roots > 4 * rounding_unit(len(scales)) * roots[0]
    return roots[::-1] ** 2, axes[::-1].T, scales


def range_projectors(weights: Array, axes: Array, scales: Array) -> Array | None:
    """The projector on the range of each matrix so written; None if all have full rank."""
    if weights.all():
        return None
    dim = scales.shape[1]
    axes = axes * (abs(axes) > 4 * rounding_unit(dim))  # unscaling would magnify such noise
    flat = np.linalg.qr(axes / scales[:, :, None]).Q * (weights == 0)[:, None]
    return np.eye(dim) - flat @ flat.mT  # type: ignore[no-any-return, unused-ignore]
