"""The report as files: figures, a page that holds them too, and the numbers as JSON."""

import base64
import io
import json
from collections.abc import Callable
from dataclasses import asdict, astuple
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from rhg_graph.evaluation.scores import LEAST_PAIRS
from rhg_graph.plotting.style import new_figure, use_fonts_for
from rhg_graph.thesis import published, result_figures, theory_figures
from rhg_graph.thesis.findings import Findings
from rhg_graph.thesis.rows import GROUPS, JUDGED_BALL, ROWS, SPACE_SEEDS
from rhg_graph.thesis.summary import plain_summary
from rhg_graph.thesis.verdicts import all_verdicts, verdicts_by_key

PAGE, RESULTS, QUALITY = "index.html", "results.json", "quality-by-discs.png"
BY_DIMENSION = "quality-by-dimension.png"

# Each figure's drawing, and its width and height in inches.
FIGURES: dict[str, tuple[Callable[[Figure, Findings], None], float, float]] = {
    QUALITY: (result_figures.quality_by_discs, 9, 4.2),
    BY_DIMENSION: (result_figures.quality_by_dimension, 9, 4.2),
    "premise.png": (result_figures.premise, 9, 3.8),
    "pmi-and-distance.png": (theory_figures.pmi_and_distance, 6, 3.8),
    "geodesics.png": (theory_figures.geodesics, 6, 3.8),
    "distances.png": (theory_figures.distances, 6, 3.8),
    "degree-by-radius.png": (theory_figures.degree_by_radius, 9, 3.6),
    "degree-at-radius.png": (theory_figures.degree_at_radius, 6, 3.8),
    "degree-distribution.png": (theory_figures.degree_distribution, 6, 3.8),
}
# These figures are left out unless this row has a score.
_NEEDED_ROWS = {QUALITY: result_figures.FEWEST_DISCS, BY_DIMENSION: JUDGED_BALL}


def draw_figures(findings: Findings) -> dict[str, bytes]:
    """Each figure that has something to show, as PNG."""
    names = [findings.corpus, *(each.name for each in findings.benchmarks)]
    images = {}
    for name, (draw, width, height) in FIGURES.items():
        if name not in _NEEDED_ROWS or result_figures.drawn_sets(findings, _NEEDED_ROWS[name]):
            with new_figure(width, height) as figure, io.BytesIO() as image:
                # The page spells these names out too, so a letter that no font has is no harm.
                use_fonts_for(names, embedded=False)
                draw(figure, findings)
                figure.savefig(image, format="png")
                images[name] = image.getvalue()
    return images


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
        networks=result_figures.NETWORKS,
        images={name: base64.b64encode(image).decode() for name, image in images.items()},
        space_seeds=min(SPACE_SEEDS, len(findings.seeds)),
        least_pairs=LEAST_PAIRS,
        seconds=seconds,
        version=version("rhg-graph"),
    )
    return page.encode(errors="replace")
