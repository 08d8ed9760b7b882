import math
import resource
from unittest.mock import patch

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhg_graph.core import limits
from rhg_graph.corpus import counts, documents, spool
from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.counts import Tally
from rhg_graph.corpus.options import WEIGHTINGS, CorpusOptions
from rhg_graph.corpus.vocabulary import Vocabulary, useful_min_count
from rhg_graph.errors import InputError, RhgError, RhgWarning
from tests.corpus.oracle import contents, expected_contents, expected_order, graph_of, order_of

WORDS = ["a", "b", "c", "null", "007", "été", "длинноеслово", "internationalisation"]
LINES = st.lists(st.lists(st.sampled_from(WORDS), max_size=25), max_size=6)
OPTIONS = st.fixed_dictionaries(
    {
        "window": st.integers(1, 5),
        "min_count": st.integers(1, 4),
        "drop_rare": st.booleans(),
        "weighting": st.sampled_from(WEIGHTINGS),
        "shift": st.sampled_from([1, 0.5, 1.2, 2]),
    }
)


def write(folder, lines):
    path = folder / "corpus.txt"
    path.write_text("\n".join(" ".join(line) for line in lines), encoding="utf-8")
    return path


@pytest.mark.filterwarnings("ignore:The word graph has no edges")
@given(LINES, OPTIONS, st.integers(1, 40), st.integers(1, 40))
def test_equals_the_definition_at_any_buffer_size(tmp_path_factory, lines, options, block, batch):
    lines = [*lines, ["a"] * 4]
    path = write(tmp_path_factory.getbasetemp(), lines)
    with patch.object(documents, "BLOCK_BYTES", block), patch.object(counts, "BATCH_PAIRS", batch):
        graph = graph_of(path, word_order=True, **options)
    assert contents(graph) == expected_contents(lines, **options)
    assert order_of(graph) == expected_order(lines, graph.words, options["drop_rare"])


@pytest.mark.parametrize("threads", [1, 2])
def test_a_vocabulary_past_sixteen_bits(tmp_path, monkeypatch, threads):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
    monkeypatch.setattr(counts, "BATCH_PAIRS", 20_000)
    numbers = np.random.default_rng(0).permutation(80_000) % 70_000
    lines = [[f"{'long' * (number % 4)}{number}" for number in numbers.tolist()]]
    graph = graph_of(write(tmp_path, lines), window=1)
    assert contents(graph) == expected_contents(lines, window=1)
    assert graph.source.dtype == graph.target.dtype == np.int32
    assert (np.diff(graph.source.astype(np.int64) * len(graph) + graph.target) > 0).all()


def test_every_token_of_a_long_line_counts(tmp_path):
    words, edges = contents(graph_of(write(tmp_path, [["a", "b"] * 5000 + ["x", "y"] * 20])))
    assert words == [("a", 5000), ("b", 5000), ("x", 20), ("y", 20)]
    assert edges["x", "y"] == 39


def test_an_unseen_pair_is_no_edge(tmp_path):
    graph = graph_of(write(tmp_path, [["a", "b"], ["c", "d"]]))
    assert contents(graph)[1] == {("a", "b"): 1, ("c", "d"): 1}
    assert graph.pmi == pytest.approx([math.log(4)] * 2)


def test_products_of_counts_do_not_overflow(tmp_path):
    graph = graph_of(write(tmp_path, [["a", "b"], ["c", "d"]] * 50_000))
    assert contents(graph)[1] == {("a", "b"): 50_000, ("c", "d"): 50_000}


@pytest.mark.filterwarnings("ignore:The word graph has no edges")
@pytest.mark.parametrize("scale", [1, 7, 2**24 + 1, 3**35])
@pytest.mark.parametrize("excess", [-1, 0, 1])
def test_rounding_never_decides_an_edge(scale, excess):
    # The matrix [[2, 6], [6, 18]]·scale has rank 1, so its words are exactly independent.
    none = np.empty(0, np.int32)
    met = np.array([scale, 6 * scale + excess, 9 * scale])
    whole = Tally(keys=np.array([0, 1, 2**32 + 1]), counts=met, head=none, tail=none)
    words = Vocabulary(words=["a", "b"], counts=np.ones(2, int), min_count=1, tokens=2, types=2)
    graph = bpmi_graph(counts.cooccurrences(whole, words, "", CorpusOptions()))
    assert graph.edge_count == (excess > 0)
    assert (graph.pmi > 0).all()


def test_a_graph_without_edges_warns(tmp_path):
    with pytest.warns(RhgWarning, match="no edges"):
        assert graph_of(write(tmp_path, [["one"], ["two"]])).words == ["one", "two"]
    with pytest.warns(RhgWarning, match="Subsampling"):
        graph_of(write(tmp_path, [["a", "b"], ["c", "d"]] * 50), subsample=1e-6)


def test_settings_name_the_file_but_not_its_folder(tmp_path):
    graph = graph_of(write(tmp_path, [["a", "b", "a", "c"]]), min_count=None, window=np.int64(1))
    expected = {"source": "corpus.txt", "min_count": 1, "window": 1, "tokens": 4, "types": 3}
    assert expected.items() <= graph.settings.items()
    assert {type(value) for value in graph.settings.values()} <= {str, int, float, bool}


@pytest.mark.parametrize(
    ("word_counts", "expected"),
    [([3, 1, 1], 1), (1_000_000 // np.arange(1, 100_000), 300), ([7] * 5000, 5)],
)
def test_the_chosen_minimum_count(word_counts, expected):
    assert useful_min_count(np.array(word_counts)) == expected


def test_an_empty_vocabulary_names_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"commonest occurs 2 times. Lower min_count"):
        graph_of(write(tmp_path, [["a", "b", "a"]]), min_count=3)
    with pytest.raises(InputError, match=r"no words in corpus.txt"):
        graph_of(write(tmp_path, [["...", "!"]]))


def test_a_full_temporary_disk_is_named(tmp_path, monkeypatch):
    path = write(tmp_path, [["a", "b"] * 500_000])
    monkeypatch.setattr(spool, "_SPOOL_MEMORY_BYTES", 100)
    assert graph_of(path).counts.tolist() == [500_000, 500_000]
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, before[1]))
    try:
        with pytest.raises(RhgError, match="set TMPDIR"):
            graph_of(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("limit", ["MAX_WORDS", "MAX_EDGES"])
def test_a_graph_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=r"limit is 1. Raise min_count"):
        graph_of(write(tmp_path, [["a", "b"], ["c", "d"]]))


@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 0},
        {"min_count": 2.5},
        {"window": 0},
        {"window": 101},
        {"seed": -1},
        {"subsample": 0},
        {"smoothing": 1.5},
        {"shift": math.nan},
        {"weighting": "cubic"},
        {"tokenised": "no"},
        {"encoding": "klingon"},
        {"encoding": "rot13"},
        {"encoding": None},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=str(*options.values())):
        CorpusOptions(**options)
