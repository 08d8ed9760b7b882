"""Pairs of words with people's ratings of their similarity."""

from dataclasses import dataclass
from pathlib import Path

from rhg_graph.arrays import Floats
from rhg_graph.files.reading import unpacked_name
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
    return pairs_from_table(table, name or unpacked_name(path).stem)


def pairs_from_table(table: Table, name: str) -> PairSet:
    assert table.numbers is not None
    return PairSet(
        name=name,
        first=[table.names[code] for code in table.first],
        second=[table.names[code] for code in table.second],
        ratings=table.numbers,
    )
