"""A MkDocs hook that adds the README, the changelog, and a reference generated from the code.

The reference is read from live objects, since keywords and flags are made from the options types.
"""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import typer
from mkdocs.structure.files import File, Files

import rhg_graph
from rhg_graph.cli.app import app

ROOT = Path(__file__).parent.parent


def on_files(files: Files, config: Any) -> Files:
    readme, changelog = ((ROOT / name).read_text() for name in ("README.md", "CHANGELOG.md"))
    names = (x for name in rhg_graph.__all__ for x in _entries(name, getattr(rhg_graph, name)))
    pages = {
        "index.md": re.sub(r'(?<=[("])docs/| align="right"', "", readme),
        "CHANGELOG.md": changelog.replace("(docs/", "("),
        "reference/commands.md": "\n\n".join(_helps(typer.main.get_command(app), "rhg-graph")),
        "reference/python.md": "\n\n".join(["# Python names", *names]),
    }
    for path, content in pages.items():
        files.append(File.generated(config, path, content=content))
    return files


def _helps(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, parent, name, terminal_width=84)
    depth = context.command_path.count(" ")
    yield f"#{'#' * depth} {context.command_path.partition(' ')[2] or 'Commands'}"
    yield f"```text\n{command.get_help(context)}\n```"
    for each in sorted(getattr(command, "commands", ())):
        yield from _helps(command.commands[each], each, context)


def _entries(name: str, value: Any) -> Iterator[str]:
    yield f"##{'#' * name.count('.')} {name}"
    # Only a Database and a DiscModel are constructed by hand.
    if callable(value) and (not inspect.isclass(value) or name in ("Database", "DiscModel")):
        signature = inspect.signature(value)
        bare = [x.replace(annotation=x.empty) for x in signature.parameters.values()]
        call = inspect.Signature([x for x in bare if x.name != "self"])
        yield f"<code>{name}{str(call).replace('*', '&ast;')}</code>"
    yield from map(_as_markdown, (inspect.getdoc(value) or "").split("\n\n"))
    if inspect.isclass(value) or inspect.ismodule(value):
        for key, member in inspect.getmembers(value):
            if not key.startswith("_") and _is_own(member, value) and member.__doc__:
                yield from _entries(f"{name}.{key}", member)


def _is_own(member: Any, owner: Any) -> bool:
    home = owner.__name__ if inspect.ismodule(owner) else "rhg_graph"
    is_function = inspect.isfunction(member) or inspect.ismethod(member)
    is_property = isinstance(member, property | cached_property)
    return is_property or (is_function and member.__module__.startswith(home))


def _as_markdown(paragraph: str) -> str:
    if ">>>" in paragraph:
        return f"```pycon\n{paragraph}\n```"
    if re.match(r"\w+:\n", paragraph):
        return re.sub(r"^    (\w[\w, ]*):", r"- `\1`:", paragraph.partition("\n")[2], flags=re.M)
    return paragraph
