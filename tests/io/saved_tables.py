"""Seeded graphs, saved as tables in the ways of other tools, and what becomes of each file.

`python -m tests.io.saved_tables 7000` prints the outcomes for so many files.
"""

import csv
import io
import random
import sys
import tempfile
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import pandas as pd

import rhg_graph as rg

AWKWARD = [
    *("null", "nan", "NA", "007", "7", "0", "1", "2", "1.5", "1e3", "True", "café", "猫", "u", "v"),
    *("source", "target", "child", "parent", "from", "to", "weight", "id", "new york", "it's"),
    *("#", "#ai", "##ing", "C#", "Room # 1", "%", "%a", "50%", "a,b", "a;b", "a|b", '6"', "=1+1"),
    *("<s>", "{a}", "[1]", "a\\b", "&amp;", "*Edges", "-", "@me", "(0, 1)", "a:b"),
]
NAMES = {
    "from 0": str,
    "from 1": lambda node: str(node + 1),
    "codes": lambda node: f"{node * 37:05}",
    "words": lambda node: "".join("etaoinshrd"[int(digit)] for digit in str(node + 100)),
    "numbered": lambda node: f"node{node}",
    "spaced": lambda node: f"Room {node}",
    "people": lambda node: f"{'ABCDEFG'[node % 7]}lm{'aeiou'[node // 7 % 5]}, {'JKL'[node // 35]}.",
    "awkward": AWKWARD.__getitem__,
}
TITLES = [
    *(["source", "target", "weight"], ["From", "To", "Count"], ["node_1", "node_2", "score"]),
    *(["follower", "followee", "weight"], ["gene1", "gene2", "reads"], [0, 1, 2], None, None),
]
SEPARATORS = {",": "comma", "\t": "tab", ";": "semicolon", " ": "space", "|": "bar"}


@dataclass
class Saved:
    """`answers` are the true values of the flags that a refusal may name."""

    path: Path
    edges: dict
    answers: dict
    is_ordinary: bool


def saved(folder, seed):
    draw = random.Random(seed)
    style, size = draw.choice(list(NAMES)), draw.choice([4, 8, 20, 40])
    graph = nx.gnm_random_graph(size, draw.choice([size - 1, 3 * size]), seed=seed)
    nodes = draw.sample(range(len(AWKWARD)), size) if style == "awkward" else range(size)
    weigh = draw.choice([None, lambda: draw.randint(1, 9), lambda: draw.randint(1, 999) / 100])
    rows = [
        [NAMES[style](nodes[a]), NAMES[style](nodes[b]), *([weigh()] if weigh else [])]
        for a, b in graph.edges
    ]
    if draw.random() < 0.5:
        draw.shuffle(rows)
    edges = {frozenset(row[:2]): row[2] if weigh else 1 for row in rows}
    titles = draw.choice(TITLES)
    frame = pd.DataFrame(rows, columns=titles and titles[: len(rows[0])])
    if style.startswith("from"):
        kinds = draw.choice([(int, int), (int, int), (int, float), (float, float)])
        frame = frame.astype(dict(zip(frame.columns, kinds, strict=False)))
    if titles and titles[0] and draw.random() < 0.2:
        frame["timestamp"] = range(1_500_000_000, 1_500_000_000 + len(frame))
    path, answers = _write(frame, folder, bool(titles), draw)
    first = 1 + answers.pop("index", False)
    answers |= {"columns": list(range(first, first + len(rows[0]))), "bipartite": False}
    return Saved(path, edges, answers, style != "awkward")


def _write(frame, folder, header, draw):
    form = draw.choice(["text"] * 12 + ["json", "jsonl", "parquet", "xlsx"])
    path, index = folder / f"edges.{form}", header and draw.random() < 0.25
    if form == "xlsx":
        # A spreadsheet would run the rest.
        frame.replace("=1+1", "'=1+1" if header else "=1+1").to_excel(
            path, index=index, header=header
        )
        return path, {"header": header, "index": index}
    if form == "parquet":
        frame.rename(columns=str).to_parquet(path)
    elif form != "text":
        orient = "records" if header or form == "jsonl" else "values"
        frame.to_json(path, orient=orient, lines=form == "jsonl")
    if form != "text":
        return path, {"header": False}
    separator = draw.choice(list(SEPARATORS))
    quoting = draw.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_NONNUMERIC])
    decimal = (
        "," if separator == ";" and frame.shape[1] > 2 and frame.dtypes.iloc[1].kind != "f" else "."
    )
    if separator == " " and header and not frame.columns[0]:
        frame = frame.add_prefix("V")  # Split at spaces, 0 1 is an edge.
    text, titles_are_names = io.StringIO(), not header or bool(frame.columns[0])
    frame.to_csv(text, sep=separator, index=index, header=header, quoting=quoting, decimal=decimal)
    top = draw.choice([""] * 4 + ["# Made in May\n", "Our links\n\n"]) * (titles_are_names)
    ending, encoding = draw.choice(["\n", "\r\n"]), draw.choice(["utf-8", "utf-8-sig"])
    path = path.with_suffix(draw.choice([".txt", ".tsv" if separator == "\t" else ".csv"]))
    path.write_text(top + text.getvalue(), encoding, newline=ending)
    answers = {"header": header, "index": index, "separator": SEPARATORS[separator]}
    return path, answers | ({} if top.startswith("#") else {"comments": False})


def outcome(file):
    """Right at once, right after following the advice, refused, or wrong."""
    options = {}
    while True:
        try:
            with warnings.catch_warnings(action="error", category=rg.RhgWarning):
                graph = rg.to_networkx(rg.from_edges(file.path, **options))
        except rg.InputError as error:
            text = file.path.read_bytes()
            if "with '# '" in str(error) and b"Our links" in text[:12] and b"#" not in text[:4]:
                file.path.write_bytes(text.replace(b"Our links", b"# Our links"))
                options["encoding"] = "utf-8"
                file.answers.pop("comments")
                continue
            named = {key: x for key, x in file.answers.items() if f"{key}=" in str(error)}
            if not named.keys() - options.keys():
                return "refused"
            options |= named
        except rg.RhgWarning:
            return "wrong"
        else:
            found = {frozenset((a, b)): weight for a, b, weight in graph.edges(data="pmi")}
            return "wrong" if found != file.edges else "right with a flag" if options else "right"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        files = (saved(Path(temporary), seed) for seed in range(int(sys.argv[1])))
        counts = Counter((["awkward", "ordinary"][x.is_ordinary], outcome(x)) for x in files)
    for (names, result), count in sorted(counts.items()):
        print(f"{names} names, {result}: {count:,}")
