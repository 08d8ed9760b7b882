"""Text to the BPMI graph: beside str.split, pandas and SciPy, and at ten times the size.

python -m benchmarks.counting CORPUS --min-count 500
"""

import argparse
import hashlib
import re
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Measurement, compare, machine, measure
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.wording import Wording
from rhg_graph.io.opening import open_bytes

TINY_RUNS = ["corpus.txt --min-count 5"]
WINDOW = 2
REPEATS = 3


def ours(paths: list[Path], options: CorpusOptions) -> tuple[int, int, str]:
    from rhg_graph.corpus.bpmi import word_graph_from_sources

    graph = word_graph_from_sources(paths, options)
    return _summary(graph.words, graph.source, graph.target)


def peer(path: Path, min_count: int) -> tuple[int, int, str]:
    import numpy as np
    import pandas as pd
    from scipy import sparse

    with open_bytes(path) as file:
        # A window's worth of NULs keeps pairs from crossing a line end.
        tokens = file.read().decode().replace("\n", " \0 " * WINDOW).split()
    codes, types = pd.factorize(np.array(tokens, object))
    counts = np.bincount(codes)
    kept = [code for code in np.flatnonzero(counts >= min_count) if types[code] != "\0"]
    kept.sort(key=lambda code: (-counts[code], types[code]))
    ranks = np.full(len(types), -1, np.int32)
    ranks[kept] = np.arange(len(kept))
    words = ranks[codes]

    matrix = sparse.csr_array((len(kept),) * 2, dtype=np.int64)
    for distance in range(1, WINDOW + 1):
        left, right = words[:-distance], words[distance:]
        both = (left >= 0) & (right >= 0)
        ones = np.ones(both.sum(), np.int64)
        matrix += sparse.csr_array((ones, (left[both], right[both])), shape=matrix.shape)
    matrix += matrix.T
    sums = matrix.sum(axis=1)
    upper = sparse.triu(matrix, 1, format="csr").tocoo()
    pmi = np.log(upper.data * float(sums.sum()) / (sums[upper.row] * 1.0 * sums[upper.col]))
    return _summary(list(types[kept]), upper.row[pmi > 0], upper.col[pmi > 0])


def _summary(words: list[str], source, target) -> tuple[int, int, str]:
    digest = hashlib.sha256("\n".join(words).encode())
    digest.update(source.astype("int32", copy=False))
    digest.update(target.astype("int32", copy=False))
    return len(words), len(source), digest.hexdigest()


def warm_ours() -> None:
    from rhg_graph.corpus.bpmi import word_graph_from_lines

    for size in (100, 70_000):  # Either side of 16-bit word numbers.
        word_graph_from_lines([list(map(str, range(size)))], CorpusOptions(min_count=1))


def warm_peer() -> None:
    import pandas  # noqa: F401
    import scipy.sparse  # noqa: F401


def min_count_for(path: Path, words: int, options: CorpusOptions) -> int:
    from rhg_graph.corpus.shards import count_words

    counts = count_words(_whole(path), Wording(), options).words
    return counts.most_common(words)[-1][1]


def worker_rates(path: Path, options: CorpusOptions) -> tuple[float, float]:
    """The megabytes a second of one worker thread, in a cluster's two passes."""
    from rhg_graph.corpus import shards as tasks
    from rhg_graph.corpus.corpus import read_corpus

    known = read_corpus(path, options).vocabulary, Wording()
    start = time.perf_counter()
    [tokens] = tasks.count_words(_whole(path), Wording(), options).tokens
    middle = time.perf_counter()
    tasks.count_pairs(_whole(path), known, range(tokens), options)
    megabytes = path.stat().st_size / 1e6
    return megabytes / (middle - start), megabytes / (time.perf_counter() - middle)


def _whole(path: Path) -> list:
    from rhg_graph.corpus.sources import find_files

    return [(file, None) for file in find_files([path])]


def report_growth(title: str, larger: Measurement, base: Measurement) -> None:
    words, edges, _ = larger.result
    print(
        f"{title} ({words:,} words; {edges:,} edges, {edges / base.result[1]:.2g} times as many): "
        f"{larger.seconds:.3g} s, {larger.seconds / base.seconds:.2g} times as long; "
        f"{larger.peak_gb:.2f} GB, {larger.peak_gb / base.peak_gb:.2g} times as much",
        flush=True,
    )


def run(corpus: Path, min_count: int, folder: Path) -> None:
    plain = folder / "plain.txt"
    with open_bytes(corpus) as packed, plain.open("wb") as file:
        shutil.copyfileobj(packed, file)
    # On other text than a to z, only --tokenised finds the tokens that str.split does.
    tokenised = bool(re.search(rb"[^a-z\s]", plain.read_bytes()))

    def options(count: int) -> CorpusOptions:
        return CorpusOptions(min_count=count, window=WINDOW, tokenised=tokenised)

    is_packed = corpus.stat().st_size != plain.stat().st_size
    for path, name in [(corpus, corpus.name)] * is_packed + [(plain, "Plain text")]:
        base = measure(ours, [path], options(min_count), warm_up=warm_ours, repeats=REPEATS)
        other = measure(peer, path, min_count, warm_up=warm_peer, repeats=REPEATS)
        title, agree = f"{name} to BPMI graph", base.result == other.result
        compare(title, base, "str.split, pandas and SciPy", other, target=4, agree=agree)

    copies = [folder / f"copy{number}.txt" for number in range(10)]
    for copy in copies:
        copy.hardlink_to(plain)
    longer = measure(ours, copies, options(10 * min_count), warm_up=warm_ours)
    report_growth("The plain text ten times over", longer, base)
    if longer.result != base.result:
        raise SystemExit("Ten copies of the text give another graph.")

    lower = options(measure(min_count_for, plain, 10 * base.result[0], options(1)).result)
    wider = measure(ours, [plain], lower, warm_up=warm_ours, repeats=REPEATS)
    report_growth(f"Ten times the words, at minimum count {lower.min_count}", wider, base)

    first, second = measure(worker_rates, plain, options(5), warm_up=warm_ours).result
    print(f"One worker thread, minimum count 5: words {first:.3g} MB/s, pairs {second:.3g} MB/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="one UTF-8 text file, which may be compressed")
    parser.add_argument("--min-count", type=int, default=500)
    arguments = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        run(arguments.corpus, arguments.min_count, Path(folder))


if __name__ == "__main__":
    main()
