import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse
from threadpoolctl import threadpool_info, threadpool_limits

from rhg_graph.core import limits
from rhg_graph.errors import InputError
from rhg_graph.linalg.eigenpairs import eigenpairs, svd_vectors, threaded_product
from rhg_graph.linalg.threads import one_blas_thread


def random_symmetric(size, density, seed, dtype=np.float64):
    upper = sparse.random_array((size, size), density=density, rng=seed, dtype=dtype)
    return (upper + upper.T).tocsr()


def adjacency(graph):
    return nx.to_scipy_sparse_array(graph, dtype=np.float32)


def test_a_threaded_product_is_scipys():
    lengths = np.arange(800)[:, None]  # Rows of every length, an empty one among them.
    random = np.random.default_rng(0)
    dense = random.standard_normal((800, 800), np.float32) * (lengths > lengths.T)
    rows, block = sparse.csr_array(dense), random.standard_normal((37, 800), np.float32).T
    np.testing.assert_allclose(threaded_product(rows)(block), rows @ block, atol=1e-3)


def test_largest_come_first():
    vectors = svd_vectors(np.diag([4, 3, 2, 1]), 2, power=1)
    assert np.allclose(vectors, [[4, 0], [0, 3], [0, 0], [0, 0]])


@pytest.mark.parametrize("dim", [4, 5, 4_000])
def test_a_rank_from_the_size_up_gives_every_column(dim):
    assert np.allclose(svd_vectors(np.diag([4, 3, 2, 1]), dim), np.diag([4, 3, 2, 1]) ** 0.5)


def test_a_boolean_matrix_counts_as_ones():
    matrix = nx.to_numpy_array(nx.karate_club_graph(), weight=None)
    assert np.allclose(svd_vectors(matrix.astype(bool), 3), svd_vectors(matrix, 3), atol=1e-5)


@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 1e-3), (np.float64, 1e-7)])
def test_agrees_with_scipy_at_both_ends_of_the_spectrum(dtype, error):
    matrix = random_symmetric(500, 0.05, 0, dtype)
    left, singular, _ = linalg.svd(matrix.toarray().astype(float))
    values, _ = eigenpairs(matrix, 20)
    assert (values < 0).any()
    assert np.allclose(np.abs(values), singular[:20], rtol=error)
    vectors = svd_vectors(matrix, 20)
    expected = left[:, :20] * singular[:20] @ left[:, :20].T
    assert vectors.dtype == dtype
    assert np.abs(vectors @ vectors.T - expected).max() < 10 * error


def test_signed_keeps_the_most_positive():
    matrix = random_symmetric(400, 0.05, 1)
    expected = linalg.eigvalsh(matrix.toarray())[::-1][:10]
    assert np.allclose(eigenpairs(matrix, 10, signed=True)[0], expected)


@given(st.integers(1, 260), st.integers(1, 12), st.floats(0, 0.1), st.integers(0, 99))
def test_singular_values_equal_scipys(size, dim, density, seed):
    matrix = random_symmetric(size, density**2, seed)
    vectors = svd_vectors(matrix, dim, power=1)
    expected = linalg.svdvals(matrix.toarray())[:dim]
    assert np.allclose(vectors.T @ vectors, np.diag(expected**2), atol=1e-6)
    assert (vectors.max(axis=0) >= -vectors.min(axis=0)).all()


@pytest.mark.parametrize(
    "graph",
    [
        nx.disjoint_union_all([nx.complete_graph(5)] * 40 + [nx.path_graph(300)]),
        nx.star_graph(600),
        nx.complete_bipartite_graph(20, 500),
        nx.empty_graph(600),
        nx.cycle_graph(600),
    ],
    ids=["repeated", "star", "bipartite", "empty", "cycle"],
)
def test_degenerate_spectra(graph):
    values, _ = eigenpairs(adjacency(graph), 50)
    expected = linalg.svdvals(nx.to_numpy_array(graph))[:50]
    assert np.allclose(np.abs(values), expected, atol=2e-3)


def test_nodes_outside_the_kept_components_get_exact_zeros():
    parts = [nx.gnp_random_graph(400, 0.1, seed=0), nx.path_graph(2), nx.empty_graph(3)]
    vectors = svd_vectors(adjacency(nx.disjoint_union_all(parts)), 8)
    assert vectors[:400].any(axis=1).all()
    assert not vectors[400:].any()


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_extreme_scales(scale):
    matrix = random_symmetric(300, 0.05, 2, np.float32)
    assert np.allclose(eigenpairs(matrix * scale, 3)[0] / scale, eigenpairs(matrix, 3)[0])


@pytest.mark.parametrize(
    ("matrix", "dim", "power", "cause"),
    [
        (np.eye(2), 0, 0.5, "rank"),
        (np.eye(2), 1, -1, "power"),
        (np.diag([np.nan, 1]), 1, 0.5, "not finite"),
    ],
)
def test_bad_input_is_named(matrix, dim, power, cause):
    with pytest.raises(InputError, match=cause):
        svd_vectors(matrix, dim, power=power)


def test_memory_is_estimated_first(monkeypatch):
    monkeypatch.setattr(limits, "_available_memory", lambda: 10**9)
    with pytest.raises(InputError, match=r"GB.*fewer dimensions"):
        svd_vectors(sparse.eye_array(100_000), 4_000)


def test_the_blas_limit_lasts_until_its_last_user_leaves():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2):
        before = threads()
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert 1 in threads()
        second.__exit__(None, None, None)
        assert threads() == before
