"""Scenarios, data, and learners compared over seeds and horizons."""

from . import worst_cases as worst_cases
