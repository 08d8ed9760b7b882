"""The queries in `cypher/explore/`, which run as they are in Browser, or by name with parameters.

Browser cannot run a pasted query that has parameters, so the files hold literals instead:

- The first line is a comment that sums the query up.
- `'king' AS word  // $word` marks the line's first literal as the default of a parameter.
- `RETURN drawing,  // Browser only` marks nodes and paths that a terminal has no use for.
"""

import json
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from rhg_graph.errors import InputError
from rhg_graph.store.cypher_files import CYPHER_FOLDER, cypher

Value = str | int | float

_MARKED = re.compile(r"(?P<literal>'[^'\n]*'|\b\d+(?:\.\d+)?)(?P<rest>.*// \$(?P<name>\w+).*)")
_DRAWING = re.compile(r"(?<=RETURN) .*// Browser only")
_LARGEST_COUNT = 2**31 - 1


@dataclass(frozen=True)
class Exploration:
    summary: str
    text: str
    defaults: dict[str, Value]

    @property
    def step(self) -> str:
        """The step whose results it shows, as its choice of graph says."""
        needed = re.search(r"g\.(\w+)_id IS NOT NULL", self.text)
        return needed[1] if needed else "load"

    def filled(self, values: Mapping[str, Value]) -> str:
        """The text for Browser's editor, with `values` in place of the defaults."""

        def fill(marked: re.Match[str]) -> str:
            if marked["name"] not in values:
                return marked[0]
            # JSON's strings and numbers are Cypher's too.
            return json.dumps(values[marked["name"]], ensure_ascii=False) + marked["rest"]

        return _MARKED.sub(fill, self.text)


@cache
def explorations() -> dict[str, Exploration]:
    names = sorted(path.stem for path in (CYPHER_FOLDER / "explore").glob("*.cypher"))
    return {name: _parse(cypher(f"explore/{name}")) for name in names}


def prepare(name: str, given: Mapping[str, str]) -> tuple[str, dict[str, Value]]:
    """The query's text and parameters. Each value in `given` is read as its default's type.

    >>> prepare("neighbours", {"top": "3"})[1]
    {'graph': '', 'word': 'king', 'top': 3}
    """
    if name not in explorations():
        raise InputError(f"There is no query named {name!r}. Choose: {', '.join(explorations())}.")
    exploration = explorations()[name]
    parameters = dict(exploration.defaults)
    for key, text in given.items():
        if key not in parameters:
            known = ", ".join(parameters) or "none"
            raise InputError(f"The query {name} has no parameter {key!r}. It takes: {known}.")
        parameters[key] = _read_like(parameters[key], key, text)
    text = _MARKED.sub(r"$\g<name>\g<rest>", exploration.text)
    return _DRAWING.sub("", text), parameters


def _parse(text: str) -> Exploration:
    defaults = {
        name: literal[1:-1] if literal.startswith("'") else json.loads(literal)
        for literal, _, name in _MARKED.findall(text)
    }
    return Exploration(text.partition("\n")[0].removeprefix("// "), text, defaults)


def _read_like(default: Value, key: str, text: str) -> Value:
    if isinstance(default, str):
        return unicodedata.normalize("NFC", text)
    try:
        number = type(default)(text)
    except ValueError:
        number = math.nan
    if isinstance(default, int) and not 1 <= number <= _LARGEST_COUNT:
        raise InputError(f"{key} must be a whole number from 1 to {_LARGEST_COUNT}, not {text!r}.")
    if not math.isfinite(number):
        raise InputError(f"{key} must be a number such as 0.5, not {text!r}.")
    return number
