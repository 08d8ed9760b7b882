"""One run: count, make each method's vectors, score them, test the premise, and write it all."""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path
from statistics import fmean
from typing import Any

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.names import Lookup
from rhg_graph.core.reuse import reusing
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.corpus import Corpus, read_corpus
from rhg_graph.corpus.counts import Cooccurrences, count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.pmi import extreme_pairs, observed_pmi
from rhg_graph.corpus.sources import Source, as_sources, default_name
from rhg_graph.errors import InputError, warn
from rhg_graph.evaluation.pair_sets import PairSet
from rhg_graph.evaluation.scores import LEAST_PAIRS, MeanScore, covered_pairs, mean_score
from rhg_graph.hyperbolic.calibration import disc_for
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.linalg.threads import one_blas_thread, thread_map
from rhg_graph.thesis import premise, report, simulations
from rhg_graph.thesis.figures import draw_figures
from rhg_graph.thesis.findings import Ball, Benchmark, ExtremePairs, Findings
from rhg_graph.thesis.folder import check_folder, write_report
from rhg_graph.thesis.published import gather_sets, known_as
from rhg_graph.thesis.rows import ROWS, SGNS, Material
from rhg_graph.vectors.options import DEFAULT_DIM, EmbedOptions
from rhg_graph.vectors.sgns import sgns_vectors

SEEDS = 5

_PAIRS_AT_EACH_END = 5
# The thesis's filter for its Table 1, then those for corpora too small for it.
_LEAST_COUNTS = (1_000, 100, 10, 1)
_ENOUGH_PAIRS = 100


@dataclass(frozen=True)
class Reproduction:
    """The page's path, the objects of results.json, and an (outcome, claim) for each verdict."""

    page: Path
    results: list[dict[str, Any]]
    verdicts: list[tuple[str, str]]


def reproduce_thesis(
    sources: Source | Sequence[Source],
    output: str | Path,
    *,
    options: CorpusOptions,
    pairs: str | Path | Sequence[str | Path] = (),
    power: float = 0.5,
) -> Reproduction:
    """Repeat the thesis on `sources`, and write the report into the folder `output`."""
    start, parts = time.perf_counter(), Parts()
    power = EmbedOptions(power=power).power
    folder = check_folder(output)
    sets, missing = gather_sets(pairs, encoding=options.encoding)
    with one_blas_thread(), reusing():
        findings = _investigate(as_sources(sources), options, sets, missing, power, parts)
    with parts.required("figures"):
        images = draw_figures(findings)
    seconds = parts.seconds | {"total": time.perf_counter() - start}
    results, summary = report.result_rows(findings), report.summary(findings, seconds)
    html = report.render_page(findings, images, seconds)
    write_report(
        output, {report.PAGE: html, report.RESULTS: report.as_json(results)} | images, summary
    )
    verdicts = [(each["outcome"], each["claim"]) for each in summary["verdicts"].values()]
    return Reproduction(folder / report.PAGE, results, verdicts)


def _investigate(
    sources: list[Source],
    options: CorpusOptions,
    sets: list[PairSet],
    missing: list[str],
    power: float,
    parts: "Parts",
) -> Findings:
    seeds = limits.later_seeds(options.seed, SEEDS)
    with parts.required("counting"):
        corpus = read_corpus(sources, options)
        counts = count_pairs(corpus, options)
        graph = bpmi_graph(counts)
    benchmarks = [_benchmark(each, corpus, options) for each in sets]
    with parts.required("hyperbolic graphs"):
        discs = [disc_for(graph, DiscOptions(), seed=seed) for seed in seeds]
    for each in benchmarks:
        if each.untested:
            warn(f"Not tested on {each.name}. {each.untested}")
    scores: dict[str, dict[str, MeanScore]] = {}

    def add_row(method: str, runs: list[Floats]) -> None:
        named = [WordVectors(graph.words, matrix) for matrix in runs]
        found = thread_map(partial(mean_score, named, seed=options.seed, method=method), sets)
        scores[method] = {s.name: score for s, score in zip(sets, found, strict=True) if score}

    with training_sgns(corpus, options, parts) as sgns:
        material = Material(counts, graph, discs, power)
        for method, row in ROWS.items():
            if row.make:
                with parts.optional(method):
                    add_row(method, row.make(material))
        with parts.required("degrees and clustering"):
            networks = {"words": premise.measure(graph), "rhg": premise.measure(discs[0])}
        with parts.optional("rewired"):
            networks["rewired"] = premise.measure_rewired(graph, seed=options.seed)
        if "fitted" in scores:
            networks["fitted"] = premise.measure(material.fitted_discs[0])
        with parts.required("simulations"):
            simulated = simulations.simulate(discs[0].model, seed=options.seed)
            pmi = simulations.compare_pmi(observed_pmi(counts), discs[0].model)
        if (trained := sgns.result()) is not None:
            add_row(SGNS, [trained])
    return Findings(
        corpus=default_name(sources) + (f" and {len(sources) - 1} more" if sources[1:] else ""),
        settings=counts.settings
        | {"dimensions": DEFAULT_DIM, "power": power, "sppmi_shift": material.shift},
        seeds=seeds,
        benchmarks=benchmarks,
        missing_sets=missing,
        scores=scores,
        extremes=_extremes(counts),
        simulations=simulated,
        pmi=pmi,
        networks=networks,
        omissions=parts.omissions,
        balls={dim: _summed_up(drawn, graph.mean_degree) for dim, drawn in material.balls.items()},
    )


def _benchmark(pairs: PairSet, corpus: Corpus, options: CorpusOptions) -> Benchmark:
    used, untested = covered_pairs(corpus.vocabulary.words, pairs), None
    if used < LEAST_PAIRS:
        untested = (
            f"A score needs {LEAST_PAIRS} pairs, and the vocabulary holds {used:,}. "
            + _more_pairs(pairs, corpus, options)
        )
    return Benchmark(
        name=pairs.name, known_as=known_as(pairs), used=used, total=len(pairs), untested=untested
    )


def _more_pairs(pairs: PairSet, corpus: Corpus, options: CorpusOptions) -> str:
    """The highest minimum count that keeps enough of them."""
    assert corpus.census is not None
    words, counts = corpus.census()
    find = Lookup(words).find
    rows = [(find(a), find(b)) for a, b in zip(pairs.first, pairs.second, strict=True)]
    rarer = sorted(min(counts[a], counts[b]) for a, b in rows if a is not None and b is not None)
    if len(rarer) < LEAST_PAIRS:
        return (
            f"No minimum count would do, as the whole text holds {len(rarer):,}. Use more text, "
            f"or give other {argument('pairs')}."
        )
    least = int(rarer[-LEAST_PAIRS])
    narrowing = [argument(key) for key in ("max_words", "widespread") if getattr(options, key)]
    without = f" without {' or '.join(narrowing)}" if narrowing else ""
    kept = (counts >= least).sum()
    return f"Try {argument('min_count', least)}{without}, which keeps {kept:,} words."


def _summed_up(balls: list[HyperbolicGraph], wanted: float) -> Ball:
    degree = fmean(each.mean_degree for each in balls)
    radius = fmean(each.model.radius for each in balls)
    return Ball(radius=radius, mean_degree=degree, is_sparser=degree < 0.99 * wanted)


def _extremes(counts: Cooccurrences) -> ExtremePairs:
    between = counts.counts[counts.row != counts.column]
    least = next((c for c in _LEAST_COUNTS if (between >= c).sum() >= _ENOUGH_PAIRS), 1)
    highest, lowest = extreme_pairs(counts, min_count=least, top=_PAIRS_AT_EACH_END)
    return ExtremePairs(least_count=least, highest=highest, lowest=lowest)


@dataclass
class Parts:
    """Times each part of a run. One that cannot be done is named instead of fatal."""

    seconds: dict[str, float] = field(default_factory=dict)
    omissions: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def required(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            with progress.stage(name):
                yield
        finally:
            self.seconds[name] = time.perf_counter() - start

    @contextmanager
    def optional(self, name: str) -> Iterator[None]:
        """If the block is refused, record why and go on."""
        try:
            with self.required(name):
                yield
        except (InputError, MemoryError) as error:
            lack = f"It ran out of memory. Raise {argument('min_count')} to keep fewer words."
            reason = str(error) if isinstance(error, InputError) else lack
            self.omissions[name] = reason
            warn(f"Omitted {name}: {reason}")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class _StoppableCorpus(Corpus):
    stopped: threading.Event

    def batches(self, size: int) -> Iterator[Integers]:
        return takewhile(lambda _: not self.stopped.is_set(), super().batches(size))


@contextmanager
def training_sgns(
    corpus: Corpus, options: CorpusOptions, parts: Parts
) -> Iterator[Future[Floats | None]]:
    """Train during the block. Leaving it early, as on an interrupt, ends the training.

    gensim repeats a result only with one worker, so the other cores go on with the rest of the run.
    """
    text = _StoppableCorpus(**vars(corpus), stopped=threading.Event())

    def train() -> Floats | None:
        with parts.optional(SGNS):
            return sgns_vectors(text, options, dim=DEFAULT_DIM, threads=1).matrix
        return None

    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(train)
        finally:
            text.stopped.set()
