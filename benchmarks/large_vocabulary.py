"""`run` at a real vocabulary beside SGNS: the preset in memory, or the defaults through Neo4j.

python -m benchmarks.large_vocabulary CORPUS preset
python -m benchmarks.large_vocabulary CORPUS stored
"""

import argparse
import tempfile
from functools import partial

import rhg_graph as rg
from benchmarks.end_to_end import COMMAND, DISCS, command, stage_times, warm_up
from benchmarks.harness import TINY, compare, machine, measure
from benchmarks.quality import PAIRS, print_row
from benchmarks.server import temporary_server
from rhg_graph.api.options import PRESETS
from rhg_graph.io.vector_readers import vectors_from

TINY_RUNS = ["corpus.txt preset --pairs pairs.tsv", "corpus.txt stored --pairs pairs.tsv"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("job", choices=["preset", "stored"])
    parser.add_argument("--min-count", type=int, default=5)
    parser.add_argument("--pairs", nargs="+", default=PAIRS)
    arguments = parser.parse_args()
    print(machine())
    run = COMMAND, "run", arguments.corpus, "--min-count", str(arguments.min_count), "--json"
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/vectors.bin"
        if arguments.job == "preset":
            flags = "--preset", "vectors", "--no-database", "--output", file
            if not TINY:
                command(COMMAND, "run", "sample", *flags)  # Pays for compiling.
            ours = command(*run, *flags)
            text, target = {key: PRESETS["vectors"][key] for key in ("window", "subsample")}, 3
        else:
            warm_up()
            with temporary_server():
                ours = command(*run, "--discs", str(DISCS), "--name", "bench")
                command(COMMAND, "export", "bench", "--output", file)
            text, target = {}, 1.25
        print(stage_times(ours))
        print_row("run", [file], arguments.pairs)
        words = vectors_from(file).words
    peer = measure(partial(rg.sgns, arguments.corpus, min_count=arguments.min_count, **text))
    print_row(f"SGNS {text}", [peer.result], arguments.pairs)
    agree = words == peer.result.index_to_key
    compare(f"{len(words):,} words", ours, "SGNS", peer, target=target, agree=agree)


if __name__ == "__main__":
    main()
