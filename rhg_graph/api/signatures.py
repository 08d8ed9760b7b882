"""Giving a public function the keywords of an options type, so that no option is listed twice."""

import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from inspect import Parameter
from typing import Any, TypeVar, cast

from rhg_graph.core.options import Options

Function = TypeVar("Function", bound=Callable[..., Any])

_ARGUMENTS = re.compile(r"^Args:\n(?:    .*\n?)*", re.MULTILINE)


def takes(kind: type[Options]) -> Callable[[Function], Function]:
    """Show the fields of `kind` in place of `**options`, and refuse any other keyword.

    A parameter that the function declares itself keeps its own default and description.
    """

    def decorate(function: Function) -> Function:
        declared = inspect.signature(function)
        *own, _ = declared.parameters.values()
        undeclared = [each for each in fields(kind) if each.name not in declared.parameters]
        added = [
            Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default, annotation=each.type)
            for each in undeclared
        ]
        signature = declared.replace(parameters=[*own, *added])

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            if unknown := keywords.keys() - signature.parameters.keys():
                raise TypeError(
                    f"{function.__qualname__}() got an unexpected keyword argument {min(unknown)!r}"
                )
            return function(*arguments, **keywords)

        call.__signature__ = signature  # type: ignore[attr-defined]
        call.__doc__ = _with_arguments(function.__doc__ or "", undeclared)
        return cast(Function, call)

    return decorate


def _with_arguments(docstring: str, options: list[Field[Any]]) -> str:
    wrap = textwrap.TextWrapper(92, " " * 4, " " * 8).fill
    lines = "".join(wrap(f"{each.name}: {each.metadata['help']}") + "\n" for each in options)
    return _ARGUMENTS.sub(lambda x: f"{x[0].rstrip()}\n{lines}", inspect.cleandoc(docstring))
