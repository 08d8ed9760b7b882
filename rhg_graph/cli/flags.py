"""Flags: those made from a step's options type, and how a message spells one.

A parameter annotated `Annotated[T, Group(make)]` stands for all the parameters of `make`, and the
command receives what `make` returns. `flags_of` makes such a group from an options type.
"""

import inspect
import shlex
from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, fields
from functools import wraps
from types import NoneType
from typing import Annotated, Any, Literal, get_args

import typer
from typer import Option

from rhg_graph.api.options import PRESETS
from rhg_graph.core.options import Options
from rhg_graph.core.spelling import Spelling

_OTHER_SPELLINGS = {"tokenised": ["--tokenized"], "colour": ["--color"]}
_METAVARS = {
    "scheduler": "ADDRESS",
    "guide": "NAME|FILE",
    "columns": "A,B[,WEIGHT]",
    "nodes": "FILE",
    "relations": "NAMES",
    "separator": "MARK",
    "colour": "ATTRIBUTE",
    "text_field": "NAME",
    "where": "FIELD=VALUE",
    "stop_words": "LANGUAGE|FILE",
    "max_words": "N|auto",
    "like": "OTHER",
}
_REPEATABLE = ("where",)


class FlagSpelling(Spelling):
    def argument(self, name: str, value: object) -> str:
        if value is None or value is True:
            return _flag(name)
        return _flag(f"no_{name}") if value is False else f"{_flag(name)} {shlex.quote(str(value))}"

    def step(self, step: str, graph: str, settings: Mapping[str, object]) -> str:
        flags = (self.argument(*setting) for setting in settings.items())
        return " ".join(["rhg-graph", step, shlex.quote(graph), *flags])


@dataclass(frozen=True)
class Group:
    make: Callable[..., Any]


@dataclass(frozen=True)
class Choices:
    """The last mark of an `Annotated[str, Option(…)]` whose values are listed elsewhere."""

    values: Collection[str]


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
            flat[name] = _with_choices(parameter.replace(kind=parameter.KEYWORD_ONLY), marks)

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


def flags_of(kind: type[Options], **renamed: str) -> Group:
    """A flag for each option of `kind`, under its own name or the one that it is `renamed` to."""
    names = {each.name: renamed.get(each.name, each.name) for each in fields(kind)}

    def make(**given: Any) -> Options:
        return kind(**{option: given[name] for option, name in names.items()})

    parameters = [_parameter(names[each.name], each) for each in fields(kind)]
    make.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return Group(make)


def was_typed(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def _parameter(name: str, option: Field[Any]) -> inspect.Parameter:
    kinds = {*get_args(option.type), option.type}
    kind: Any = next((each for each in (bool, int, float) if each in kinds), str)
    if name in _REPEATABLE:
        kind, kinds = list[str], {NoneType}
    choices = option.metadata["choices"]
    is_optional = NoneType in kinds
    # A switch that a preset turns on needs a way to be turned off.
    can_be_off = kind is bool and (is_optional or any(name in each for each in PRESETS.values()))
    flag = f"{_flag(name)}/{_flag(f'no_{name}')}" if can_be_off else _flag(name)
    declared = Option(
        flag,
        *_OTHER_SPELLINGS.get(name, ()),
        help=option.metadata["help"],
        metavar=_METAVARS.get(name),
    )
    parameter = inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=option.default,
        annotation=Annotated[kind | None if is_optional else kind, declared],
    )
    return _with_choices(parameter, (declared, Choices(choices))) if choices else parameter


def _with_choices(parameter: inspect.Parameter, marks: tuple[Any, ...]) -> inspect.Parameter:
    if not marks or not isinstance(marks[-1], Choices):
        return parameter
    kind: Any = Literal[tuple(marks[-1].values)]
    kind = kind | None if parameter.default is None else kind
    return parameter.replace(annotation=Annotated[kind, marks[0]])


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
