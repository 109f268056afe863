"""Numbers known only to lie between two ends, and what can be said of them."""

from .arithmetic import Interval, at_most, where
from .conditions import Condition, Inequality
from .functions import concatenate, maximum, minimum, running_max

__all__ = [
    "Condition",
    "Inequality",
    "Interval",
    "at_most",
    "concatenate",
    "maximum",
    "minimum",
    "running_max",
    "where",
]
