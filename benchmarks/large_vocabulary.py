"""`run` at a real vocabulary, with one disc and with many, beside SGNS."""

import argparse
import json

import rhg_graph as rg
from benchmarks.end_to_end import COMMAND, DISCS, command, sgns, stage_times
from benchmarks.harness import machine, measure
from benchmarks.server import temporary_server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--min-count", type=int, default=5)
    parser.add_argument("--pairs", nargs="+", default=["WS353"])
    arguments = parser.parse_args()
    print(machine())
    run = [COMMAND, "run", arguments.corpus, "--min-count", str(arguments.min_count), "--json"]
    run += [part for pairs in arguments.pairs for part in ("--pairs", pairs)]
    with temporary_server():
        for discs in (1, DISCS):
            measured = command(*run, "--discs", str(discs), "--name", f"discs-{discs}")
            result = json.loads(measured.result)
            size = f"{result['load']['words']:,} words, {result['load']['word_edges']:,} edges"
            print(f"{size}, --discs {discs}: {stage_times(measured)}, {measured.peak_gb:.2f} GB")
            print_scores(result["evaluate"])
    peer = measure(sgns, arguments.corpus, arguments.min_count)
    print(f"SGNS: {peer.seconds:.1f} s, {peer.peak_gb:.2f} GB")
    print_scores(rg.evaluate(peer.result, arguments.pairs).to_dict("records"))


def print_scores(scores: list[dict]) -> None:
    for score in scores:
        print("  {pairs}, {used} pairs: {spearman:.3f} ({low:.3f} to {high:.3f})".format(**score))


if __name__ == "__main__":
    main()
