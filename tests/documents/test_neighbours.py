import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import rhg_graph as rg
from rhg_graph.hyperbolic.geometry import distance
from rhg_graph.neighbours import search
from tests.fixtures.documents import planted_vectors


def pairs_of(graph):
    return set(zip(graph.source.tolist(), graph.target.tolist(), strict=True))


@pytest.mark.parametrize("is_exact", [True, False])
def test_each_is_joined_to_scikit_learns_nearest(is_exact, monkeypatch):
    vectors, _ = planted_vectors(600)
    if not is_exact:
        monkeypatch.setattr(search, "_MOST_PAIRS", 0)
    graph = rg.from_vectors(vectors, neighbours=7)
    nearest = NearestNeighbors(n_neighbors=7, metric="cosine").fit(vectors).kneighbors()[1]
    expected = {(min(a, b), max(a, b)) for a, row in enumerate(nearest.tolist()) for b in row}
    assert len(pairs_of(graph) ^ expected) <= (0 if is_exact else 0.02 * len(expected))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert graph.pmi == pytest.approx(np.vecdot(units[graph.source], units[graph.target]), abs=1e-3)
    assert graph.words[:2] == ["1", "2"]


def test_copies_change_no_point_and_take_their_originals():
    vectors, _ = planted_vectors()
    alone = rg.fit(rg.from_vectors(vectors)).to_frame()
    copied = rg.fit(rg.from_vectors(np.vstack([vectors, vectors[[7] * 100]]))).to_frame()
    assert copied[:300].equals(alone)
    assert set(copied.theta[300:]) == {alone.theta[7]}


def test_it_is_a_scikit_learn_transformer():
    check_estimator(rg.HyperbolicMap(n_neighbors=3), on_skip=None)


@pytest.mark.parametrize("seed", range(3))
def test_new_rows_fall_among_their_own_group(seed):
    (old, kinds), (new, new_kinds) = planted_vectors(seed=seed), planted_vectors(60, seed=seed + 5)
    pipeline = make_pipeline(StandardScaler(), rg.HyperbolicMap(random_state=seed))
    points = pipeline.set_output(transform="pandas").fit_transform(old)
    assert list(points) == ["r", "theta"] and pipeline.transform(old).equals(points)
    nearest = KNeighborsClassifier(metric=lambda a, b: distance(*a, *b), algorithm="brute")
    assert nearest.fit(points, kinds).score(pipeline.transform(new), new_kinds) > 0.95
