"""Scenarios, data, and learners compared over seeds and horizons."""
