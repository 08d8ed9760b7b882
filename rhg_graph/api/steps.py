"""Public functions that match, embed and evaluate in memory, and the baselines to compare with."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhg_graph.api.fit import Fit, fitted_graph, fitted_points, is_hyperbolic, is_of_words
from rhg_graph.api.maps import NamedPoints, evaluate_flat, evaluate_map
from rhg_graph.api.results import in_memory, table
from rhg_graph.api.signatures import takes
from rhg_graph.api.topics import with_other_map
from rhg_graph.core.graphs import Hierarchy, WordGraph, check_kind
from rhg_graph.core.source_marks import marks_of, sparing
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus.corpus import corpus_from_lines, read_corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import Source
from rhg_graph.errors import InputError
from rhg_graph.evaluation.benchmarks import Benchmarks
from rhg_graph.hyperbolic.calibration import disc_for
from rhg_graph.hyperbolic.model import HyperbolicGraph
from rhg_graph.hyperbolic.options import DiscOptions
from rhg_graph.io.vector_objects import to_keyed_vectors
from rhg_graph.io.vector_readers import vectors_from
from rhg_graph.matching.controls import control_vectors
from rhg_graph.matching.dealing import Matching, assignment_of, embed_matching, match_words
from rhg_graph.matching.options import ControlOptions, MatchOptions
from rhg_graph.vectors.embedding import embed_words
from rhg_graph.vectors.options import DEFAULT_DIM, FACTORISATIONS, EmbedOptions
from rhg_graph.vectors.sgns import sgns_vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@takes(MatchOptions)
def match(
    words: WordGraph, disc: HyperbolicGraph | None = None, *, seed: int = 0, **options: Any
) -> Matching:
    """Give each word its own point of a random hyperbolic graph.

    `method` may be your own function of `words`, `disc` and a NumPy random generator, which
    returns a point's number for each word. `guide` may be KeyedVectors, a DataFrame, a dictionary,
    a file's path, or a matrix with a row for each word. `like` is another Matching, or a Fit.

    Args:
        words: The word graph.
        disc: The points. By default they are drawn from `seed`, as many and as dense as `words`.
        seed: The seed of the matcher.
    """
    chosen = MatchOptions(**options)
    check_kind(words, WordGraph)
    disc = disc_for(words, DiscOptions(), seed=seed) if disc is None else disc
    check_kind(disc, HyperbolicGraph)
    return match_words(words, disc, with_other_map(chosen), seed=seed)


@takes(EmbedOptions)
def embed(
    source: Matching | WordGraph, *, method: str | None = None, seed: int = 0, **options: Any
) -> "KeyedVectors":
    """Word vectors, by factorising the permuted RHG or the word graph.

    Args:
        source: What `match` returns, or a word graph.
        method: A method of `rhg-graph embed`. Default: rhg for a Matching, and otherwise ppmi.
        seed: The seed of a method that draws random numbers.
    """
    source = in_memory(source)
    check_kind(source, Matching, WordGraph)
    if isinstance(source, Matching):
        matrix = embed_matching(source, EmbedOptions(method=method or "rhg", **options), seed=seed)
        return to_keyed_vectors(WordVectors(source.words.words, matrix))
    chosen = EmbedOptions(method=method or "ppmi", **options)
    if chosen.of_assignment:
        others = [name for name, each in FACTORISATIONS.items() if not each.of_assignment]
        raise InputError(
            f"The method {method} needs what `match` returns. Or use {' or '.join(others)}."
        )
    return to_keyed_vectors(WordVectors(source.words, embed_words(source, chosen, seed=seed)))


class _Unasked(str):
    """The default set of pairs, told apart from the same set asked for by name."""


def evaluate(
    vectors: Any,
    pairs: Any = _Unasked("WS353"),  # noqa: B008
    *,
    graph: WordGraph | Hierarchy | None = None,
    analogies: Any = None,
    against: Any = None,
    columns: Any = None,
    hyperbolic: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
    as_frame: bool = True,
) -> Any:
    """Scores with their 95% intervals: a row for each set of pairs, and each section of analogies.

    A map gets a last row, with its `greedy_success`, `stretch`, `map` and `log_loss`, and is scored
    on pairs only if they are asked for. A map is a Matching, a Fit of a network or a hierarchy, a
    likelihood Fit, or any hyperbolic coordinates with their `graph`.

    Args:
        vectors: KeyedVectors, a DataFrame, a dictionary, a Fit, a Matching, or a file's path.
        pairs: A set's name, a path, a list of those, or a table of two words and a rating. With
            `analogies`, None scores no pairs.
        graph: The network that `vectors` is a map of. A file or a DataFrame then holds polar
            coordinates, ours or Mercator's, or points of the Poincaré ball.
        analogies: `google`, a file of four words a line, or a list of those.
        against: Other vectors, whose difference from these is tested on each set of pairs.
        columns: The two words and the rating in your own pairs: titles, or numbers from 1.
        hyperbolic: Compare points of the Poincaré ball by distance. A Fit sets this itself.
        encoding: The encoding of the files.
        seed: The seed of the resampling.
        as_frame: Return a DataFrame; otherwise the list that `evaluate` prints as JSON.
    """
    vectors = in_memory(vectors)
    if graph is None and isinstance(vectors, Matching):
        graph = vectors.words
    elif graph is None and isinstance(vectors, Fit) and _is_map(vectors):
        graph = fitted_graph(vectors)
    pairs = None if graph is not None and isinstance(pairs, _Unasked) else pairs
    benchmarks = Benchmarks.read(
        pairs, analogies, against=against, columns=columns, encoding=encoding, seed=seed
    )
    if graph is not None:
        check_kind(graph, WordGraph, Hierarchy)
        if isinstance(vectors, Fit) and not is_hyperbolic(vectors) and graph.words == vectors.words:
            rows = evaluate_flat(graph, vectors.coordinates, benchmarks)
        else:
            rows = evaluate_map(graph, _placed(vectors, encoding), benchmarks, with_pairs=False)
    elif not isinstance(vectors, Fit):
        rows = benchmarks.score(vectors_from(vectors, encoding=encoding), hyperbolic=hyperbolic)
    elif is_hyperbolic(vectors):
        rows = benchmarks.score_points(vectors.words, fitted_points(vectors))
    else:
        rows = benchmarks.score(WordVectors(vectors.words, vectors.coordinates))
    return table(rows, as_frame)


def _is_map(result: Fit) -> bool:
    return result.graph is not None and not is_of_words(result.graph, result.settings["method"])


def _placed(given: Any, encoding: str) -> NamedPoints:
    if isinstance(given, Matching):
        return NamedPoints(given.words.words, assignment_of(given).discs[0], given.disc.model.zeta)
    if isinstance(given, Fit):
        return NamedPoints(given.words, fitted_points(given))
    return NamedPoints.read(given, encoding=encoding)


@takes(ControlOptions)
def control(words: WordGraph, *, seed: int = 0, **options: Any) -> "KeyedVectors":
    """What `match` and `embed` give when the random points are not hyperbolic.

    The difference from their vectors is what the curvature contributes.

    Args:
        words: The word graph.
        seed: The seed of the points and of the matcher.
    """
    chosen = ControlOptions(**options)
    check_kind(words, WordGraph)
    return to_keyed_vectors(WordVectors(words.words, control_vectors(words, chosen, seed=seed)))


def sgns(
    source: Source | Sequence[Source] | None = None,
    *,
    lines: Iterable[str | Sequence[str]] | None = None,
    min_count: int | None = None,
    window: int = CorpusOptions.window,
    subsample: float | None = None,
    tokenised: bool = False,
    encoding: str = "utf-8",
    dim: int = DEFAULT_DIM,
    seed: int = 0,
    repeatable: bool = False,
    text_field: str | None = None,
    where: Any = None,
    paragraphs: bool = False,
    stop_words: Any = None,
    phrases: bool = False,
) -> "KeyedVectors":
    """The baseline: gensim's word2vec, on the tokens and vocabulary that `word_graph` would use.

    It is skip-gram with 5 negative samples, trained for 5 epochs.

    Args:
        source: `text8`, `sample`, files, folders or URLs.
        lines: Text in memory, in place of `source`. A line is a string or a list of tokens.
        min_count: Keep words seen this often. The default is that of `word_graph`.
        window: The largest distance between a word and its context.
        subsample: Thin out words more frequent than this. Default: gensim's 1e-3.
        tokenised: Split on white space only; keep capitals.
        encoding: The encoding of text files.
        dim: Dimensions.
        seed: The seed of every random choice.
        repeatable: Train on one thread, so that the seed fixes the result.
        text_field: The field or column that holds each row's text.
        where: Read only the rows that meet these conditions.
        paragraphs: Only a blank line ends a line.
        stop_words: A language, a file or a list of words to drop.
        phrases: Join words that go together.
    """
    options = CorpusOptions(
        min_count=min_count,
        window=window,
        subsample=subsample,
        tokenised=tokenised,
        encoding=encoding,
        seed=seed,
        text_field=text_field,
        where=where,
        paragraphs=paragraphs,
        stop_words=stop_words,
        phrases=phrases,
    )
    if source is not None and lines is None:
        corpus = read_corpus(source, options)
    elif source is None and lines is not None:
        corpus = corpus_from_lines(lines, options)
    else:
        raise InputError("Give either a source or lines.")
    threads = 1 if repeatable else None
    return to_keyed_vectors(sgns_vectors(corpus, options, dim=dim, threads=threads))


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
    from rhg_graph.thesis.run import reproduce_thesis  # Imports matplotlib and powerlaw.

    counting = CorpusOptions(**options)
    with sparing(marks_of(source, pairs)):
        return vars(reproduce_thesis(source, output, options=counting, pairs=pairs, power=power))
