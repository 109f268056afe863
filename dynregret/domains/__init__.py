"""Feasible sets."""

from .ball import Ball
from .base import Domain
from .box import Box
from .convex_hull import ConvexHull
from .simplex import Simplex

__all__ = ["Ball", "Box", "ConvexHull", "Domain", "Simplex"]
