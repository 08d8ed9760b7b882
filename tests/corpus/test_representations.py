import numpy as np
import pytest
from scipy import special

from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.corpus import corpus_from_lines
from rhg_graph.corpus.counts import count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.pmi import extreme_pairs, observed_pmi, representation
from tests.corpus.oracle import count_slowly, zipf_lines

LINES = zipf_lines(4, 400)


def counted(lines, **settings):
    options = CorpusOptions(**settings)
    return count_pairs(corpus_from_lines(lines, options), options)


def dense_pmi(smoothing=1.0):
    words, pairs = count_slowly(LINES, min_count=5)
    matrix = np.array([[pairs[i, j] for j, _ in words] for i, _ in words], float)
    context = matrix.sum(axis=0) ** smoothing
    with np.errstate(divide="ignore"):
        directed = np.log(matrix / matrix.sum(axis=1, keepdims=True) / (context / context.sum()))
    return matrix, (directed + directed.T) / 2


@pytest.mark.parametrize(("smoothing", "shift"), [(1, 1), (1, 5), (0.75, 2)])
def test_matrices_equal_their_dense_formulas(smoothing, shift):
    shifted = dense_pmi(smoothing)[1] - np.log(shift)
    pairs = counted(LINES, min_count=5, smoothing=smoothing)
    for kind, expected in {
        "pmi": np.nan_to_num(shifted, neginf=0),
        "ppmi": np.maximum(shifted, 0),
        "bpmi": 1.0 * (shifted > 0),
        "sigmoid": special.expit(shifted),
    }.items():
        found = representation(pairs, kind, shift=shift).toarray()
        np.testing.assert_allclose(found, expected, atol=1e-6)


def test_off_its_diagonal_the_binary_matrix_is_the_graph():
    pairs = counted(LINES, min_count=5, shift=2)
    matrix = representation(pairs, "bpmi", shift=2).toarray()
    np.fill_diagonal(matrix, 0)
    assert np.array_equal(matrix, bpmi_graph(pairs).adjacency().toarray())


def test_an_unseen_pair_is_zero_and_not_a_half():
    squashed = representation(counted(["a b", "c d"]), "sigmoid").toarray()
    assert (squashed[0, 1], squashed[0, 2]) == (pytest.approx(0.8), 0)


def test_observed_and_extreme_values():
    matrix, values = dense_pmi()
    pairs = counted(LINES, min_count=5)
    assert observed_pmi(pairs) == pytest.approx(values[np.triu(matrix, 1) > 0])
    frequent = np.sort(values[np.triu(matrix, 1) >= 4])
    highest, lowest = extreme_pairs(pairs, min_count=4, top=3)
    assert [pair.pmi for pair in highest] == pytest.approx(frequent[::-1][:3])
    assert [pair.pmi for pair in lowest] == pytest.approx(frequent[:3])
    best = highest[0]
    i, j = map(pairs.vocabulary.words.index, (best.first, best.second))
    expected = (matrix[i].sum(), matrix[j].sum(), matrix[i, j])
    assert (best.first_count, best.second_count, best.count) == expected


def test_a_pair_is_never_both_highest_and_lowest():
    highest, lowest = extreme_pairs(counted(["a b", "c d", "c d"]), min_count=1, top=5)
    assert ([pair.first for pair in highest], [pair.first for pair in lowest]) == (["a"], ["c"])
