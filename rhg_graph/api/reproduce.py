"""`reproduce`: the thesis, repeated on a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rhg_graph.api.signatures import takes
from rhg_graph.core.source_marks import marks_of, sparing
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import Source
from rhg_graph.thesis.run import reproduce_thesis
from rhg_graph.vectors.options import EmbedOptions


@takes(CorpusOptions)
def reproduce(
    source: Source | Sequence[Source],
    output: str | Path,
    *,
    pairs: str | Path | Sequence[str | Path] = (),
    power: float = EmbedOptions.power,
    **options: Any,
) -> dict[str, Any]:
    """Repeat the thesis on a corpus, with controls, and write the report.

    It returns the report's `page`, the objects of results.json as `results`, and `verdicts`, a list
    of (outcome, claim).

    Args:
        source: `text8`, `sample`, files, folders or URLs.
        output: The folder for the report.
        pairs: Sets of rated pairs to score besides WS353, its two parts and SimLex999.
        power: The power of the singular values in the rows made from PMI.
    """
    counting = CorpusOptions(**options)
    with sparing(marks_of(source, pairs)):
        return vars(reproduce_thesis(source, output, options=counting, pairs=pairs, power=power))
