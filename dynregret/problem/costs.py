"""Rough running times in nanoseconds. They size blocks of work, and never change a result."""

from ..domains import Domain
from ..losses import CustomLoss, Loss, Quadratic
from ..losses.base import Total
from ..losses.one_sample import OneSampleLoss


def gradient_cost(losses: Loss) -> float:
    """Of one gradient."""
    if isinstance(losses, Total):
        return losses.count * gradient_cost(losses.terms)
    if isinstance(losses, CustomLoss) and not losses.is_compiled:
        return 3e4
    has_matrix = isinstance(losses, Quadratic) and len(losses.hessians) > 0
    return 30.0 + losses.dim + has_matrix * losses.dim**2 / 4


def supremum_cost(losses: Loss, domain: Domain) -> float:
    """Of one round's share of G, V or V∇."""
    if isinstance(losses, OneSampleLoss):
        return 200 * gradient_cost(losses)
    if not isinstance(losses, Quadratic):
        return 10.0 * losses.dim
    if len(losses.hessians) > 1:
        return 2 * domain.maximize_cost(False)
    return 10.0 * losses.dim + gradient_cost(losses)


def least_block(losses: Loss) -> int:
    """The fewest rounds whose suprema are found together: each block decomposes a Hessian."""
    return 4 * losses.dim if isinstance(losses, Quadratic) and len(losses.hessians) == 1 else 1
