"""Options that several commands share, declared once.

A parameter annotated `Annotated[T, Group(make)]` stands for all the parameters of `make`, and the
command receives what `make` returns.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any


@dataclass(frozen=True)
class Group:
    make: Callable[..., Any]


def expanded(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, with each group in its signature replaced by the group's own parameters."""
    flat: dict[str, inspect.Parameter] = {}
    makers: dict[str, Callable[..., Any]] = {}
    own = inspect.signature(function).parameters
    for name, parameter in own.items():
        marks = getattr(parameter.annotation, "__metadata__", ())
        if marks and isinstance(marks[0], Group):
            makers[name] = expanded(marks[0].make)
            flat |= inspect.signature(makers[name]).parameters
        else:
            flat[name] = parameter.replace(kind=parameter.KEYWORD_ONLY)

    @wraps(function)
    def call(**given: Any) -> Any:
        made = {
            name: make(**{key: given[key] for key in inspect.signature(make).parameters})
            for name, make in makers.items()
        }
        return function(**{name: (given | made)[name] for name in own})

    call.__signature__ = inspect.Signature(list(flat.values()))  # type: ignore[attr-defined]
    call.__annotations__ = {name: parameter.annotation for name, parameter in flat.items()}
    return call
