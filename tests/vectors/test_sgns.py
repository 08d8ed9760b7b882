import numpy as np

from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.vectors.neighbours import nearest
from rhg_graph.vectors.sgns import sgns_vectors


def test_the_end_of_one_long_line_is_trained_and_one_thread_repeats(tmp_path):
    random = np.random.default_rng(0)
    topics = [
        f"{topic}{random.choice(list('abcdefghij'))}" for topic in "xyz" for _ in range(12_000)
    ]
    (tmp_path / "line.txt").write_text(" ".join([*topics, "rare"]))
    options = CorpusOptions(min_count=2, seed=2**40)
    corpus = read_corpus(tmp_path / "line.txt", options)
    vectors = sgns_vectors(corpus, options, dim=16, threads=1)
    assert (vectors.words, vectors.matrix.shape) == (corpus.vocabulary.words, (30, 16))
    assert {each.word[0] for each in nearest(vectors, "za", top=9)} == {"z"}
    assert np.array_equal(vectors.matrix, sgns_vectors(corpus, options, dim=16, threads=1).matrix)
