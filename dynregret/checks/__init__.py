"""Claims, and the checking of a run against them."""

from .check import Check, Step
from .claim import Claim
from .quantities import Quantities
from .report import Report

__all__ = ["Check", "Claim", "Quantities", "Report", "Step"]
