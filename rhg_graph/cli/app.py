"""The `rhg-graph` command. Commands import their work only when run, to keep --help quick."""

import io
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from rhg_graph.cli import (
    catalogue,
    db,
    explore,
    load,
    networks,
    run,
    scores,
    stats,
    steps,
    theory,
    topics,
    words,
)
from rhg_graph.cli.flags import FlagSpelling, Sectioned, expanded
from rhg_graph.cli.terminal import Terminal, say
from rhg_graph.core import progress
from rhg_graph.core.interrupts import interruptible
from rhg_graph.core.spelling import spelled
from rhg_graph.errors import RhgError, RhgWarning

_GROUPS: dict[str, dict[str, Callable[..., None] | typer.Typer]] = {
    "Make a map or vectors": {
        "run": run.run,
        "load": load.load,
        "match": steps.match,
        "fit": steps.fit,
        "embed": steps.embed,
    },
    "Explore": {
        "topics": topics.topics,
        "plot": explore.plot,
        "similar": words.similar,
        "analogy": words.analogy,
        "show": words.show,
        "predict": networks.predict,
        "browse": explore.browse,
        "query": explore.query,
    },
    "Measure": {
        "evaluate": scores.evaluate,
        "stats": stats.stats,
        "geometry": networks.geometry,
        "compare": scores.compare,
    },
    "Keep and share": {
        "export": catalogue.export,
        "write-back": catalogue.write_back,
        "list": catalogue.list_graphs,
        "drop": catalogue.drop,
        "backup": catalogue.backup,
        "restore": catalogue.restore,
        "db": db.app,
    },
    "The thesis": {"reproduce": scores.reproduce, "theory": theory.app},
}


class _Grouped(TyperGroup):
    """Typer groups commands only through rich, whose import would slow every --help."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in _GROUPS.items():
            summaries = [self.commands[name].get_short_help_str(100) for name in names]
            with formatter.section(title):
                formatter.write_dl(
                    list(zip((x.ljust(width) for x in names), summaries, strict=True))
                )


app = typer.Typer(
    cls=_Grouped,
    no_args_is_help=True,
    rich_markup_mode=None,
    # Pretty tracebacks show local variables, and one of them may be the password.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _group in _GROUPS.values():
    for _name, _command in _group.items():
        if isinstance(_command, typer.Typer):
            app.add_typer(_command, name=_name)
        else:
            app.command(_name, cls=Sectioned)(expanded(_command))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"rhg-graph {version('rhg-graph')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Hyperbolic maps of documents, words, networks and hierarchies, in Neo4j.

    Example: rhg-graph run sample --preset map
    """


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Words come in any script, and JSON is UTF-8 whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with warnings.catch_warnings(), progress.listening(Terminal()), spelled(FlagSpelling()):
        warnings.simplefilter("always", RhgWarning)
        warnings.showwarning = _show_warning
        try:
            with interruptible():
                app(arguments, prog_name="rhg-graph")
        except KeyboardInterrupt:
            sys.exit(130)
        except RhgError as error:
            _fail(str(error))
        except MemoryError:
            _fail("Out of memory. Use a smaller vocabulary, or fewer dimensions or discs.")
        except OSError as error:
            where = f" ({error.filename})" if error.filename else ""
            _fail(f"{error.strerror or error}{where}. Check the disk's space and permissions.")


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    say(f"Warning: {message}")


def _fail(message: str) -> NoReturn:
    say(f"Error: {message}")
    sys.exit(1)
