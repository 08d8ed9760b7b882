"""One run: count, make each method's vectors, score them, test the premise, and write it all."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rhg_graph import limits
from rhg_graph.arrays import Floats
from rhg_graph.corpus.build import bpmi_graph
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.counts import Cooccurrences, count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.representations import observed_pmi
from rhg_graph.corpus.sources import Source, as_sources, default_name
from rhg_graph.errors import warn
from rhg_graph.evaluation.pairs import PairSet
from rhg_graph.report.thesis import page
from rhg_graph.report.thesis.comparison import LEAST_PAIRS
from rhg_graph.report.thesis.findings import Findings, MeanScore
from rhg_graph.report.thesis.methods import DIMENSIONS, DISC_COUNTS
from rhg_graph.vectors.svd import one_blas_thread
from rhg_graph.workflows.discs import DiscOptions, disc_for
from rhg_graph.workflows.reproduce import pmi_matrices, premise, simulations
from rhg_graph.workflows.reproduce.baseline import training_sgns
from rhg_graph.workflows.reproduce.folder import check_folder, write_report
from rhg_graph.workflows.reproduce.pair_sets import gather_sets
from rhg_graph.workflows.reproduce.parts import Parts
from rhg_graph.workflows.reproduce.point_vectors import PointVectors
from rhg_graph.workflows.reproduce.scoring import Scorer, mean_scores

SEEDS = 5


@dataclass(frozen=True)
class Reproduction:
    """The page's path, the objects of results.json, and an (outcome, claim) for each verdict."""

    page: Path
    results: list[dict[str, Any]]
    verdicts: list[tuple[str, str]]


def reproduce(
    sources: Source | Sequence[Source],
    output: str | Path,
    *,
    options: CorpusOptions,
    pairs: Sequence[str | Path] = (),
    power: float = 0.5,
) -> Reproduction:
    """Repeat the thesis on `sources`, and write the report into the folder `output`."""
    start, parts = time.perf_counter(), Parts()
    power = limits.check_number("The power", power, 0, 2, allow_low=True)
    folder = check_folder(output)
    sets, missing = gather_sets(pairs, encoding=options.encoding)
    with one_blas_thread():
        findings = _investigate(as_sources(sources), options, sets, missing, power, parts)
    with parts.required("figures"):
        images = page.draw_figures(findings)
    seconds = parts.seconds | {"total": time.perf_counter() - start}
    results, summary = page.result_rows(findings), page.summary(findings, seconds)
    html = page.render_page(findings, images, seconds)
    write_report(output, {page.PAGE: html, page.RESULTS: page.as_json(results)} | images, summary)
    verdicts = [(each["outcome"], each["claim"]) for each in summary["verdicts"].values()]
    return Reproduction(folder / page.PAGE, results, verdicts)


def _investigate(
    sources: list[Source],
    options: CorpusOptions,
    sets: list[PairSet],
    missing: list[str],
    power: float,
    parts: Parts,
) -> Findings:
    seeds = [(options.seed + run) % (limits.MAX_SEED + 1) for run in range(SEEDS)]
    with parts.required("counting"):
        corpus = read_corpus(sources, options)
        counts = count_pairs(corpus, options)
        graph = bpmi_graph(counts)
    scorers = [Scorer(graph.words, pairs, seed=options.seed) for pairs in sets]
    with parts.required("hyperbolic graphs"):
        discs = [disc_for(graph, DiscOptions(), seed=seed) for seed in seeds]
    if all(scorer.benchmark.used < LEAST_PAIRS for scorer in scorers):
        warn(
            f"No set has {LEAST_PAIRS} pairs within the vocabulary, so no claim about vectors can "
            "be tested. Lower --min-count, or give --pairs that suit the corpus."
        )
    scores: dict[str, dict[str, MeanScore]] = {}

    def add_row(method: str, runs: list[Floats]) -> None:
        scores[method] = mean_scores(method, runs, scorers, seed=options.seed)

    with training_sgns(corpus, options, parts) as sgns:
        points = PointVectors(graph, discs)
        for method, make in _rows(counts, power, points).items():
            with parts.optional(method):
                add_row(method, make())
        with parts.required("degrees and clustering"):
            networks = {"words": premise.measure(graph), "rhg": premise.measure(discs[0])}
        with parts.optional("rewired"):
            networks["rewired"] = premise.measure_rewired(graph, seed=options.seed)
        with parts.optional("fitted"):
            fitted = premise.fitted_discs(graph, seeds)
            networks["fitted"] = premise.measure(fitted[0])
            add_row("fitted", points.align_to(fitted))
        with parts.required("simulations"):
            simulated = simulations.simulate(discs[0].model, seed=options.seed)
            pmi = simulations.compare_pmi(observed_pmi(counts), discs[0].model)
        if (trained := sgns.result()) is not None:
            add_row("sgns", [trained])
    return Findings(
        corpus=default_name(sources) + (f" and {len(sources) - 1} more" if sources[1:] else ""),
        settings=counts.settings
        | {"dimensions": DIMENSIONS, "power": power, "sppmi_shift": pmi_matrices.shift(options)},
        seeds=seeds,
        benchmarks=[scorer.benchmark for scorer in scorers],
        missing_sets=missing,
        scores=scores,
        extremes=pmi_matrices.extremes(counts),
        simulations=simulated,
        pmi=pmi,
        networks=networks,
        omissions=parts.omissions,
    )


def _rows(
    counts: Cooccurrences, power: float, points: PointVectors
) -> dict[str, Callable[[], list[Floats]]]:
    return {
        **{m: partial(pmi_matrices.vectors, counts, m, power) for m in pmi_matrices.METHODS},
        "random": points.random,
        "align": points.align,
        "umeyama": points.umeyama,
        "euclidean": points.euclidean,
        **{f"discs-{count}": partial(points.many_discs, count) for count in DISC_COUNTS},
        **{f"gaussian-{count}": partial(points.gaussian, count) for count in DISC_COUNTS},
    }
