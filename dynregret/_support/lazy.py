"""`functools.cached_property`, with a read-only value and without a lock.

Before Python 3.12 one lock serves every instance, so threads with a problem each would take turns.
"""

import functools
from typing import Any, Self, TypeVar, overload

from .sealed import read_only

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> Value: ...
    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        return instance.__dict__.setdefault(self.attrname, read_only(self.func(instance)))
