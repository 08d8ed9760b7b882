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
from typer.core import TyperCommand

from rhg_graph.api.options import PRESETS, names_of
from rhg_graph.core.options import Options
from rhg_graph.core.spelling import Spelling
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.documents.options import DocumentOptions
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.io.formats import ReadOptions
from rhg_graph.matching.options import MatchOptions
from rhg_graph.vectors.options import EmbedOptions

_OTHER_SPELLINGS = {"colour": ["--color"]}
_METAVARS = {
    "scheduler": "ADDRESS",
    "guide": "NAME|FILE",
    "columns": "A,B[,WEIGHT]",
    "nodes": "FILE",
    "relations": "NAMES",
    "separator": "MARK",
    "colour": "ATTRIBUTE",
    "text_field": "NAME",
    "id_field": "NAME",
    "encoder": "MODEL|FILE",
    "where": "FIELD=VALUE",
    "stop_words": "LANGUAGE|FILE",
    "max_words": "N|auto",
    "like": "OTHER",
}
_REPEATABLE = ("where",)

GRAPHS, OWN_GRAPH = "For a network or a hierarchy", "For your own graph in Neo4j"
# A flag stands under the first title that has it.
_SECTIONS = {
    None: {"format", "encoding", "sheet", "seed"},
    "For text": {*names_of(CorpusOptions), "scheduler"},
    "For documents or vectors": {*names_of(DocumentOptions), "documents"},
    GRAPHS: {*names_of(ReadOptions), "edges", "directed", "keep_direction", "nodes"},
    "The random points": {*names_of(DiscOptions), "no_disc"},
    "Matching": names_of(MatchOptions),
    "Vectors": {*names_of(EmbedOptions), "embed_method"},
}


class Sectioned(TyperCommand):
    """Typer prints sections only through rich, whose import would slow every --help."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str | None, list[Any]] = {x: [] for x in ("Arguments", *_SECTIONS)}
        for each in self.get_params(ctx):
            is_flag = each.param_type_name == "option"
            title = getattr(each, "rich_help_panel", None) if is_flag else "Arguments"
            sections.setdefault(title, []).extend(filter(None, [each.get_help_record(ctx)]))
        for title, rows in sections.items():
            if rows:
                with formatter.section(title or "Options"):
                    formatter.write_dl(rows)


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


def flags_of(kind: type[Options], *, sectioned: bool = False, **renamed: str) -> Group:
    """A flag for each option of `kind`, under its own name or the one that it is `renamed` to."""
    names = {each.name: renamed.get(each.name, each.name) for each in fields(kind)}

    def make(**given: Any) -> Options:
        return kind(**{option: given[name] for option, name in names.items()})

    parameters = [_parameter(names[each.name], each, sectioned) for each in fields(kind)]
    make.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return Group(make)


def was_typed(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def _parameter(name: str, option: Field[Any], sectioned: bool) -> inspect.Parameter:
    kinds = {*get_args(option.type), option.type}
    kind: Any = next((each for each in (bool, int, float) if each in kinds), str)
    if name in _REPEATABLE:
        kind, kinds = list[str], {NoneType}
    choices = option.metadata["choices"]
    is_optional = NoneType in kinds
    # A switch that a preset turns on needs a way to be turned off.
    can_be_off = kind is bool and (is_optional or any(name in each for each in PRESETS.values()))
    flag = f"{_flag(name)}/{_flag(f'no_{name}')}" if can_be_off else _flag(name)
    titles = [title for title, names in _SECTIONS.items() if name in names]
    declared = Option(
        flag,
        *_OTHER_SPELLINGS.get(name, ()),
        help=option.metadata["help"],
        metavar=_METAVARS.get(name),
        rich_help_panel=titles[0] if sectioned else None,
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
