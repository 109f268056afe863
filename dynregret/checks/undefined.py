"""The error of a quantity that a run does not have."""


class UndefinedError(AttributeError):
    """A claim asks for something that the run's learner or problem does not have."""
