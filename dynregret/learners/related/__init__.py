"""Learners from the work that the two papers compare themselves with."""
