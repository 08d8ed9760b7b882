"""The report as files: a page that holds the figures too, and the numbers as JSON."""

import base64
import json
from dataclasses import asdict, astuple
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

from rhg_graph.evaluation.scores import LEAST_PAIRS
from rhg_graph.thesis import published
from rhg_graph.thesis.figures import NETWORKS
from rhg_graph.thesis.findings import Findings
from rhg_graph.thesis.rows import GROUPS, ROWS, SPACE_SEEDS
from rhg_graph.thesis.verdicts import all_verdicts, deciding_sets, verdicts_by_key

PAGE, RESULTS = "index.html", "results.json"
# The thesis's corpus has 17 million.
_FEW_TOKENS = 5_000_000

# What to say of a claim that is supported, contradicted or undecided.
_SENTENCES = {
    "umeyama-above-chance": (
        "The thesis's matcher, umeyama, does better than chance.",
        "The thesis's matcher, umeyama, does worse than chance.",
        "The thesis's matcher, umeyama, cannot be told from chance.",
    ),
    "align-above-chance": (
        "With align, random hyperbolic points do become word vectors.",
        "Even align does worse than chance.",
        "Align cannot be told from chance.",
    ),
    "discs-beat-sgns": (
        "A hundred discs beat word2vec (SGNS).",
        "A hundred discs lag behind word2vec (SGNS).",
        "A hundred discs cannot be told from word2vec (SGNS).",
    ),
    "curvature-helps": (
        "A hyperbolic graph does better than a flat one, so the curvature helps.",
        "A flat graph does better than a hyperbolic one, so the curvature does not help.",
        "A hyperbolic graph cannot be told from a flat one, so nothing shows that curvature helps.",
    ),
    "scale-free": (
        "The word graph is scale-free, as the thesis assumes.",
        "The word graph is not scale-free, although the thesis assumes so.",
        "Whether the word graph is scale-free, as the thesis assumes, is left open.",
    ),
}
_OUTCOMES = "supported", "contradicted", "undecided"


def result_rows(findings: Findings) -> list[dict[str, Any]]:
    """One object for each method and set. Where there is no score, its figures are None."""
    rows = []
    for method in ROWS:
        for each in findings.benchmarks:
            score = findings.scores.get(method, {}).get(each.name)
            low, high = score.interval if score else (None, None)
            rows.append(
                {
                    "method": method,
                    "pairs": each.name,
                    "spearman": score and score.mean,
                    "low": low,
                    "high": high,
                    "used": each.used,
                    "total": each.total,
                    "spread": score and score.spread,
                    "runs": score.runs if score else [],
                    "corpus": findings.corpus,
                    "thesis_text8": published.published(method, each.known_as),
                    "omitted": findings.omissions.get(method),
                }
            )
    return rows


def summary(findings: Findings, seconds: dict[str, float]) -> dict[str, Any]:
    """What the page says beyond the scores, for scripts."""
    return {
        "version": version("rhg-graph"),
        "corpus": findings.corpus,
        "settings": findings.settings,
        "seeds": findings.seeds,
        "missing_sets": findings.missing_sets,
        "omissions": findings.omissions,
        "untested_sets": {x.name: x.untested for x in findings.benchmarks if x.untested},
        "verdicts": {key: asdict(each) for key, each in verdicts_by_key(findings).items()},
        "extreme_pairs": asdict(findings.extremes),
        "networks": {
            key: {"mean_degree": float(network.degrees.mean())}
            | {name: value for name, value in asdict(network).items() if name != "degrees"}
            for key, network in findings.networks.items()
        },
        "balls": [{"space_dim": dim} | asdict(ball) for dim, ball in findings.balls.items()],
        "seconds": {part: round(value, 2) for part, value in seconds.items()},
    }


def as_json(value: Any) -> bytes:
    return json.dumps(value, indent=2, allow_nan=False).encode() + b"\n"


def render_page(findings: Findings, images: dict[str, bytes], seconds: dict[str, float]) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fixed"] = lambda value, places=3: f"{value:z.{places}f}".replace("-", "−")
    environment.filters["whole"] = "{:,.0f}".format
    environment.filters["astuple"] = astuple
    page = environment.get_template("page.html.j2").render(
        run=findings,
        summary=plain_summary(findings),
        published=published,
        groups=GROUPS,
        verdicts=all_verdicts(findings),
        networks=NETWORKS,
        images={name: base64.b64encode(image).decode() for name, image in images.items()},
        space_seeds=min(SPACE_SEEDS, len(findings.seeds)),
        least_pairs=LEAST_PAIRS,
        seconds=seconds,
        version=version("rhg-graph"),
    )
    return page.encode(errors="replace")


def plain_summary(findings: Findings) -> list[str]:
    """The first paragraphs: what this run's verdicts come to, in plain sentences."""
    verdicts, target = verdicts_by_key(findings), published.published("umeyama", published.WS353)
    found = [
        sentences[_OUTCOMES.index(verdicts[key].outcome)]
        for key, sentences in _SENTENCES.items()
        if verdicts[key].outcome in _OUTCOMES
    ]
    paragraphs = [
        " ".join(found) or "None of the main claims could be tested.",
        "Align is not the thesis's matcher: it is this project's own. Only the row umeyama repeats "
        f"the thesis, which reports {target} on WS353 for text8.",
    ]
    if (tokens := findings.settings["tokens"]) < _FEW_TOKENS:
        pairs = sum(each.used for each in deciding_sets(findings))
        undecided = sum(each.outcome in ("undecided", "not tested") for each in verdicts.values())
        paragraphs.append(
            f"{findings.corpus} is too small to decide the thesis. It has {tokens:,} tokens, where "
            f"text8 has 17 million, and {pairs:,} rated pairs count here. "
            f"Of {len(verdicts)} claims, {undecided} stay open, and the others may fall "
            "differently on a larger corpus."
        )
    return paragraphs
