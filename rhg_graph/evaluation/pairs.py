"""Pairs of words with people's ratings of their similarity."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rhg_graph.arrays import Floats
from rhg_graph.files.reading import unpacked_name
from rhg_graph.files.rows import table_from_rows
from rhg_graph.files.tables import Table, read_table


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PairSet:
    """`first[i]` and `second[i]` were rated `ratings[i]`. A pair given twice counts twice."""

    name: str
    first: list[str]
    second: list[str]
    ratings: Floats

    def __len__(self) -> int:
        return len(self.ratings)

    def __repr__(self) -> str:
        return f"<PairSet {self.name}: {len(self):,} pairs>"


def read_pairs(path: str | Path, *, encoding: str = "utf-8", name: str | None = None) -> PairSet:
    """Read rows of two words and a rating. The name defaults to the file's stem."""
    table = read_table(path, encoding=encoding, rated=True)
    return _from_table(table, name or unpacked_name(path).stem)


def as_pairs(data: Any, *, name: str = "pairs") -> PairSet:
    """Take a PairSet, a DataFrame, rows of two words and a rating, or {(word, word): rating}."""
    if isinstance(data, PairSet):
        return data
    return _from_table(table_from_rows(data, "The list of pairs", rated=True), name)


def _from_table(table: Table, name: str) -> PairSet:
    assert table.numbers is not None
    return PairSet(
        name=name,
        first=[table.names[code] for code in table.first],
        second=[table.names[code] for code in table.second],
        ratings=table.numbers,
    )
