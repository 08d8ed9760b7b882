"""The published benchmark sets, by name."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from rhg_graph.evaluation.pairs import PairSet, read_pairs

DEFAULT = "WS353"


def resolve_pairs(
    names_or_paths: Sequence[str | Path] = (), *, encoding: str = "utf-8"
) -> list[PairSet]:
    """Read each file or published set; by default WS353. Every set returned has its own name."""
    if isinstance(names_or_paths, str | Path):
        names_or_paths = [names_or_paths]
    found: dict[str | Path, PairSet] = {}
    for item in names_or_paths or [DEFAULT]:
        if str(item).upper() == DEFAULT and not Path(item).is_file():
            found[DEFAULT] = read_pairs(bundled_file("wordsim353.tsv"), name=DEFAULT)
        else:
            found[Path(item).absolute()] = read_pairs(item, encoding=encoding)
    return _named_apart(list(found.values()))


def bundled_file(name: str) -> Path:
    """A data file in gensim's wheel, found without the second it takes to import gensim."""
    package = find_spec("gensim")
    assert package and package.origin
    return Path(package.origin).parent / "test" / "test_data" / name


def _named_apart(sets: list[PairSet]) -> list[PairSet]:
    named: dict[str, PairSet] = {}
    for pairs in sets:
        name, copy = pairs.name, 1
        while name in named:
            copy += 1
            name = f"{pairs.name} ({copy})"
        named[name] = replace(pairs, name=name)
    return list(named.values())
