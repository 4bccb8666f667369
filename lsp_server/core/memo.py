"""Derived data that lives exactly as long as the value it was derived from."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

# Equal sections share one owner, so a few sets of arguments may be in use at once.
_MOST_KEPT = 8


def cached_on(
    derive: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep a pure function's result on its first argument. The others must be positional and hashable.

    An edit makes new owners and drops the old ones, so nothing needs invalidating and memory stays flat.
    A result should not refer to its owner: the cycle would outlive the edit.
    """
    slot = f"{derive.__module__}.{derive.__qualname__}"

    @wraps(derive)
    def recall(owner: Owner, /, *arguments: Arguments.args, **never: Arguments.kwargs) -> Result:
        try:
            known: Result = owner.__dict__[slot][arguments]
            return known
        except KeyError:
            kept: dict[Any, Result] = owner.__dict__.setdefault(slot, {})
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        result = kept[arguments] = derive(owner, *arguments, **never)
        return result

    return recall
