from dataclasses import replace

import networkx as nx
import numba
import numpy as np
import pytest
from scipy import optimize, special

import rhg_graph as rg
from rhg_graph.vectors import logistic
from rhg_graph.vectors.logistic import Settings, fit_logistic, fit_order, logistic_vectors
from tests.fixtures.commands import TOPICS
from tests.fixtures.graphs import cosines, topic_graph, topic_precision, word_graph_of


@pytest.fixture(scope="module")
def words(topic_corpus):
    return rg.word_graph(topic_corpus, min_count=1)


def dense_loss(x, met, drawn):
    """SGNS's loss over every pair of different words."""
    terms = -met * special.log_expit(x) - drawn * special.log_expit(-x)
    return terms.sum() - np.trace(terms)


def problem_of(graph, **settings):
    problem = logistic._Problem(*logistic._counts(graph), 1, Settings(**settings))
    dense = problem.counts.toarray().astype(float)
    return problem, np.where(dense > 0, dense, np.outer(problem.rest, problem.rest))


def test_the_gradient_is_that_of_the_loss_over_all_pairs(words):
    random = np.random.default_rng(0)
    rows, contexts = random.normal(0, 0.5, (2, len(words), 3)).astype(np.float32)
    problem, met = problem_of(words, sample=100)
    noise = problem.noise.astype(float)

    def loss(flat):
        return dense_loss(flat.reshape(rows.shape) @ contexts.T, met, np.outer(noise, noise))

    expected = optimize.approx_fprime(rows.ravel().astype(float), loss, 1e-6)
    found = problem.gradient(rows, contexts, slice(0, len(words)), 0, 0)
    assert found.ravel() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("least_edges", [5, 64])
def test_sampling_the_pairs_has_no_bias(least_edges):
    graph, random = topic_graph(30, 30), np.random.default_rng(0)
    rows, contexts = random.normal(0.3, 0.5, (2, len(graph), 3)).astype(np.float32)
    problem, met = problem_of(graph, least_edges=least_edges)
    chance = special.expit(rows @ contexts.T)
    slopes = (met + np.outer(problem.noise, problem.noise)) * chance - met
    np.fill_diagonal(slopes, 0)
    drawn = np.array([problem.gradient(rows, contexts, slice(5, 9), s, 0) for s in range(400)])
    error = drawn.std(axis=0) / np.sqrt(len(drawn))
    assert (error > 0.1).all()
    assert (abs(drawn.mean(axis=0) - (slopes @ contexts)[5:9]) < 4 * error).all()


def test_the_non_edges_get_what_the_edges_lack_of_each_total(words):
    _, met = problem_of(words)
    assert met.sum(axis=1) - met.diagonal() == pytest.approx(words.totals, rel=0.02)


def test_training_nears_the_optimum_that_scipy_finds(words):
    start, model = (fit_logistic(words, 6, 0, Settings(steps=steps)) for steps in (0, 30))
    _, met = problem_of(words)
    drawn, signs = np.outer(model.noise, model.noise), np.sign(model.contexts / model.words)[0, :6]

    def loss(flat):
        w, b = np.hsplit(flat.reshape(-1, 7).astype(float), [6])
        x = w * signs @ w.T + b + b.T
        slopes = (met + drawn) * special.expit(x) - met
        np.fill_diagonal(slopes, 0)
        gradient = np.column_stack([slopes @ w * signs + Settings.penalty * w, slopes.sum(axis=1)])
        return (dense_loss(x, met, drawn) + Settings.penalty * (w**2).sum()) / 2, gradient.ravel()

    first, last = (each.words[:, :7].ravel() for each in (start, model))
    best = optimize.minimize(loss, first, jac=True, method="L-BFGS-B").fun
    assert 0 <= loss(last)[0] - best < 0.1 * (loss(first)[0] - best)


@pytest.fixture(scope="module")
def ordered():
    """a0 … a4 stand before the nouns and z0 … z4 after them: only their side differs."""
    draws = np.random.default_rng(0).integers(5, size=(1_000, 2))
    lines = [line for x, y in draws for line in (f"a{x} n{y}", f"n{y} z{x}")]
    return rg.word_graph(lines=lines, min_count=1, tokenised=True, word_order=True)


def test_word_order_tells_apart_words_that_differ_only_in_their_side(ordered):
    before, after = ([word[0] == letter for word in ordered.words] for letter in "az")
    without, found = (
        cosines(logistic_vectors(graph, dim=6))
        for graph in (replace(ordered, word_order=None), ordered)
    )
    assert without[before][:, after].min() > 0.8
    assert found[before][:, after].max() < 0.5 < found[before][:, before].min()


def test_the_fit_of_word_order_gives_back_the_counts(ordered):
    model, size = fit_order(ordered.word_order, 4, 0, Settings(steps=200)), len(ordered)
    fitted = np.exp(model.words[:size] @ model.contexts[size:].T)
    fitted *= np.outer(model.noise[:size], model.noise[size:])
    met = ordered.word_order.counts.toarray() / 2
    assert np.abs(fitted - met).sum() < 0.2 * met.sum()


@pytest.mark.parametrize("text", ["a b", "a b\nb a\nc", "a b c d e\nf"])
@pytest.mark.parametrize("dim", [1, 2])
def test_the_word_order_of_a_tiny_text_gives_finite_vectors(text, dim):
    graph = rg.word_graph(lines=text, min_count=1, word_order=True)
    vectors = logistic_vectors(graph, dim=dim)
    assert vectors.shape == (len(graph), dim) and np.isfinite(vectors).all()
    assert not vectors[graph.degrees() == 0].any()


def test_words_of_a_topic_come_together(words):
    vectors = rg.embed(words, method="logistic", dim=8)
    assert topic_precision(vectors[np.concatenate(TOPICS)], 10) > 0.95


def test_a_seed_gives_the_same_vectors_on_any_number_of_threads(monkeypatch):
    graph, found = topic_graph(20, 30), []
    for threads in (1, 2):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        found.append(logistic_vectors(graph, dim=20))
    assert np.array_equal(*found)
    assert not np.array_equal(found[0], logistic_vectors(graph, dim=20, seed=1))
    assert topic_precision(found[0], 30) > 0.95


@pytest.mark.parametrize("scale", [1e-20, 1e20])
def test_the_unit_of_a_networks_weights_changes_nothing(scale):
    plain = word_graph_of(nx.karate_club_graph(), weights=np.array([1.0, 2, 5]))
    scaled = logistic_vectors(replace(plain, pmi=plain.pmi * scale), dim=4)
    assert scaled == pytest.approx(logistic_vectors(plain, dim=4), abs=1e-4)


@pytest.mark.parametrize("shape", [nx.path_graph(2), nx.complete_graph(6), nx.star_graph(9)])
def test_odd_graphs_give_finite_vectors_and_isolated_words_zeros(shape):
    shape.add_node(len(shape))
    vectors = logistic_vectors(word_graph_of(shape))
    assert np.isfinite(vectors).all()
    assert not vectors[-1].any()


def test_a_graph_without_edges_is_refused():
    with pytest.raises(rg.InputError, match="no edges"):
        logistic_vectors(word_graph_of(nx.empty_graph(3)))
