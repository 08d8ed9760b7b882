"""The baselines that our vectors are compared with: flat random points, and word2vec."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rhg_graph.api.signatures import takes
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus.corpus import corpus_from_lines, read_corpus
from rhg_graph.corpus.options import CorpusOptions, TextOptions
from rhg_graph.corpus.sources import Source
from rhg_graph.errors import InputError
from rhg_graph.io.vector_objects import to_keyed_vectors
from rhg_graph.maps.map import word_graph_of
from rhg_graph.matching.controls import control_vectors
from rhg_graph.matching.options import ControlOptions
from rhg_graph.vectors.options import DEFAULT_DIM
from rhg_graph.vectors.sgns import sgns_vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@takes(ControlOptions)
def control(words: WordGraph, *, seed: int = 0, **options: Any) -> "KeyedVectors":
    """What `match` and `embed` give when the random points are not hyperbolic.

    The difference from their vectors is what the curvature contributes.

    Args:
        words: The word graph.
        seed: The seed of the points and of the matcher.
    """
    chosen, words = ControlOptions(**options), word_graph_of(words)
    return to_keyed_vectors(WordVectors(words.words, control_vectors(words, chosen, seed=seed)))


@takes(TextOptions)
def sgns(
    source: Source | Sequence[Source] | None = None,
    *,
    lines: Any = None,
    dim: int = DEFAULT_DIM,
    repeatable: bool = False,
    **options: Any,
) -> "KeyedVectors":
    """The baseline: gensim's word2vec, on the tokens and vocabulary that `word_graph` would use.

    It is skip-gram with 5 negative samples, trained for 5 epochs. `subsample` is by default
    gensim's 1e-3.

    Args:
        source: `text8`, `sample`, files, folders or URLs.
        lines: Text in memory, in place of `source`, as for `word_graph`.
        dim: Dimensions.
        repeatable: Train on one thread, so that the seed fixes the result.
    """
    chosen = CorpusOptions(**options)
    if (source is None) == (lines is None):
        raise InputError("Give either a source or lines.")
    corpus = corpus_from_lines(lines, chosen) if source is None else read_corpus(source, chosen)
    return to_keyed_vectors(
        sgns_vectors(corpus, chosen, dim=dim, threads=1 if repeatable else None)
    )
