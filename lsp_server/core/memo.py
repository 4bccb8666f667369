"""Derived data that lives exactly as long as the value it was derived from."""

from collections.abc import Callable, Hashable, Sequence
from functools import update_wrapper
from itertools import compress, count, repeat
from operator import is_
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

Owner = TypeVar("Owner")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

# Equal sections share one owner, so a few sets of arguments may be in use at once.
_MOST_KEPT = 8
_UNKNOWN = object()
_NOTHING_KEPT: dict[Hashable, object] = {}


def cached_on(
    derive: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Keep a pure function's result on its first argument. The others must be positional and hashable.

    An edit makes new owners and drops the old ones, so nothing needs invalidating and memory stays flat.
    A result should not refer to its owner: the cycle would outlive the edit.
    """
    slot, function = _slot_of(derive), cast(Callable[..., Any], derive)

    def recall(owner: Owner) -> Any:
        result = getattr(owner, slot, _UNKNOWN)
        if result is _UNKNOWN:
            object.__setattr__(owner, slot, result := function(owner))
        return result

    def recall_by_arguments(owner: Owner, *arguments: object) -> Any:
        kept = getattr(owner, slot, None)
        if kept is None:
            object.__setattr__(owner, slot, kept := {})
        result = kept.get(arguments, _UNKNOWN)
        if result is _UNKNOWN:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            result = kept[arguments] = function(owner, *arguments)
        return result

    wrapper: Any = recall if function.__code__.co_argcount == 1 else recall_by_arguments
    return cast(Callable[Concatenate[Owner, Arguments], Result], update_wrapper(wrapper, derive))


def recall_all(cached: Callable[..., Result], owners: Sequence[Owner], *arguments: Hashable) -> list[Result]:
    """Call a `cached_on` function for each owner. Those that know their result cost no step of Python."""
    slots, unknown = repeat(_slot_of(cached)), repeat(_UNKNOWN)
    if arguments:
        kept = map(getattr, owners, slots, repeat(_NOTHING_KEPT))
        results: list[Any] = list(map(dict.get, kept, repeat(arguments), unknown))
    else:
        results = list(map(getattr, owners, slots, unknown))
    for index in compress(count(), map(is_, results, unknown)):
        results[index] = cached(owners[index], *arguments)
    return results


def _slot_of(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__qualname__}"
