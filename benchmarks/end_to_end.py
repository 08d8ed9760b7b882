"""The whole job beside gensim's SGNS, and the command line's start-up."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import rhg_graph as rg
from benchmarks.harness import TINY, Measurement, compare, machine, measure
from benchmarks.server import temporary_server

TINY_RUNS = ["corpus.txt --pairs pairs.tsv"]
COMMAND = str(Path(sys.executable).with_name("rhg-graph"))
DISCS = 2 if TINY else 100
PEER_SIMILAR = """
import sys
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format(sys.argv[1], binary=True)
print(*(word for word, _ in vectors.most_similar(sys.argv[2])))
"""


def in_memory(corpus: str, min_count: int | None, discs: int = DISCS) -> Any:
    return rg.embed(rg.match(rg.word_graph(corpus, min_count=min_count), discs=discs))


def warm_up() -> None:
    in_memory("sample", 1_000 if TINY else 100, 3)


def sgns(corpus: str, min_count: int | None) -> Any:
    """gensim's training, fed by our tokeniser, which is quicker than its own."""
    return rg.sgns(corpus, min_count=min_count)


def command(*arguments: str, repeats: int = 1, **environment: str) -> Measurement:
    """The median time of a program, its peak memory, and what it printed."""
    runs, repeats = [], 1 if TINY else repeats
    for _ in range(repeats):
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(arguments, stdout=output, env={**os.environ, **environment})
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                raise SystemExit(f"{' '.join(arguments)} failed.")
            output.seek(0)
            runs.append(Measurement(seconds, usage.ru_maxrss * 1024 / 1e9, output.read()))
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]


def stage_times(run: Measurement) -> str:
    stages = json.loads(run.result)["seconds"]
    split = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages.items())
    return f"{run.seconds:.1f} s ({split})"


def time_start_up(word: str) -> None:
    bare = command(sys.executable, "-c", "pass", repeats=7).seconds
    extra = command(COMMAND, "--help", repeats=7).seconds - bare
    print(f"--help: {extra:.2f} s more than bare Python")
    ours = command(COMMAND, "similar", "bench", word, "--json", repeats=7)
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/vectors.bin"
        command(COMMAND, "export", "bench", "--output", file)
        peer = command(sys.executable, "-c", PEER_SIMILAR, file, word, repeats=7)
    agree = [row["word"] for row in json.loads(ours.result)] == peer.result.decode().split()
    compare("similar", ours, "gensim, from a file", peer, target=None, agree=agree)


def time_compilation() -> None:
    job = sys.executable, "-c", "import benchmarks.end_to_end as b; b.warm_up()"
    with tempfile.TemporaryDirectory() as cache:
        empty = {} if TINY else {"NUMBA_CACHE_DIR": cache}
        first, second = (command(*job, **empty).seconds for _ in range(2))
    print(f"First-run compilation, text to vectors: {first - second:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--min-count", type=int)
    parser.add_argument("--pairs", nargs="+", default=["WS353"])
    arguments = parser.parse_args()
    job = arguments.corpus, arguments.min_count
    print(machine())
    time_compilation()
    flags = ["--min-count", str(arguments.min_count)] if arguments.min_count else []
    run = COMMAND, "run", arguments.corpus, *flags, "--discs", str(DISCS), "--json", "--name"
    with temporary_server():
        cold, warm = command(*run, "first"), command(*run, "bench")
        time_start_up("the")
    for title, measured in (("just started", cold), ("up", warm)):
        print(f"run --discs {DISCS}, server {title}: {stage_times(measured)}")

    peer, ours = measure(sgns, *job), measure(in_memory, *job, warm_up=warm_up)
    scores = [rg.evaluate(found.result, arguments.pairs) for found in (ours, peer)]
    for row, theirs in zip(scores[0].itertuples(), scores[1].spearman, strict=True):
        print(f"{row.pairs}, {row.used} pairs, one seed: {row.spearman:.3f}; SGNS {theirs:.3f}")
    same_words = ours.result.index_to_key == peer.result.index_to_key
    compare(f"Text to {DISCS}-disc vectors", ours, "SGNS", peer, target=10, agree=same_words)
    [stored] = json.loads(warm.result)["evaluate"]
    same_score = abs(stored["spearman"] - rg.evaluate(ours.result).spearman[0]) < 0.005
    compare(f"run --discs {DISCS}, server up", warm, "SGNS", peer, target=2.5, agree=same_score)


if __name__ == "__main__":
    main()
