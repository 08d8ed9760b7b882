import numpy as np
import pytest
from gensim.models import KeyedVectors

from rhg_graph.errors import InputError
from rhg_graph.vectors.files import write_vectors
from rhg_graph.vectors.word_vectors import WordVectors

WORDS = ["null", "nan", "007", "café", "猫", '"a,b"']


def sample(dtype=np.float32):
    random = np.random.default_rng(0)
    matrix = random.normal(size=(len(WORDS), 9)) * 10.0 ** random.integers(-20, 20, 9)
    return WordVectors(WORDS, matrix.astype(dtype))


@pytest.mark.parametrize("written", [np.float32, np.float64])
@pytest.mark.parametrize("read", [np.float32, np.float64])
def test_gensim_reads_text_back_exactly(tmp_path, written, read):
    vectors = sample(written)
    write_vectors(vectors, tmp_path / "a.vec")
    keyed = KeyedVectors.load_word2vec_format(tmp_path / "a.vec", datatype=read)
    assert keyed.index_to_key == WORDS
    assert np.array_equal(keyed.vectors, vectors.matrix.astype(read))


@pytest.mark.parametrize("word", ["new york", "a\nb", "a\u00a0b"])
def test_a_word_with_white_space_is_named_and_nothing_is_written(tmp_path, word):
    with pytest.raises(InputError) as caught:
        write_vectors(WordVectors([word], np.ones((1, 2))), tmp_path / "a.vec")
    assert repr(word) in str(caught.value)
    assert not list(tmp_path.iterdir())
