"""Objects that many runs and claims share, and that none of them can therefore edit."""

import pickle
from abc import ABCMeta
from typing import Any, NoReturn, Self, TypeVar

import numpy as np

Key = TypeVar("Key")
Value = TypeVar("Value")


class ReadOnlyDict(dict[Key, Value]):
    """Unlike `types.MappingProxyType`, it can be pickled."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("this dict is read-only: edit a copy, made with dict(...)")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def read_only(value: Value) -> Value:
    """Mark an array as read-only, or each array in a tuple or dict."""
    if isinstance(value, np.ndarray):
        value.setflags(write=False)
    elif isinstance(value, (tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            read_only(item)
    return value


class StaysReadOnly:
    """For frozen dataclasses: pickle forgets that their arrays were read-only."""

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self)
        writable = [n for n, v in state.items() if isinstance(v, np.ndarray) and v.flags.writeable]
        return state | {"_writable": writable} if writable else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            if name != "_writable":
                vars(self)[name] = value if name in state.get("_writable", ()) else read_only(value)


class _SealAfterInit(ABCMeta):  # from ABCMeta, so that a user's subclass may be abstract
    __instancecheck__ = type.__instancecheck__  # ABCMeta's is slow, and streams ask every round

    def __call__(cls, *arguments: Any, **options: Any) -> Any:
        made = super().__call__(*arguments, **options)
        vars(made)["_sealed"] = True
        return made


class Sealed(StaysReadOnly, metaclass=_SealAfterInit):
    """Once the constructor has returned, no public attribute can be replaced."""

    _sealed = False

    def __setattr__(self, name: str, value: Any) -> None:
        if self._sealed:
            self._require_new(name)
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        self._require_new(name)
        object.__delattr__(self, name)

    def _require_new(self, name: str) -> None:
        if not name.startswith("_") and (name in vars(self) or hasattr(type(self), name)):
            kind = type(self).__name__
            raise AttributeError(f"a {kind}'s {name} cannot be changed: make a new {kind}")

    def _with(self, **changes: Any) -> Self:
        """A shallow copy with other values."""
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **changes)
        return changed


def reduce_with_functions(holder: StaysReadOnly) -> tuple[Any, ...]:
    """`__reduce__` for an object that holds a user's lambdas, which pickle alone refuses."""
    import cloudpickle

    return _restore, (type(holder), cloudpickle.dumps(vars(holder)))


def _restore(cls: type[StaysReadOnly], state: bytes) -> StaysReadOnly:
    restored = object.__new__(cls)
    restored.__setstate__(pickle.loads(state))
    return restored
