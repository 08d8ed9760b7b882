import gzip
import io

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import assume, given
from hypothesis import strategies as st

from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, RhgWarning
from rhg_graph.evaluation.pair_sets import bundled_file
from rhg_graph.io.vector_objects import to_frame, to_keyed_vectors
from rhg_graph.io.vector_readers import read_vectors

pytestmark = pytest.mark.filterwarnings(
    "error::rhg_graph.errors.RhgWarning", "error::RuntimeWarning"
)

GLOVE = "null 0.5 -1 2\n007 1e-1 0 3.25\ncafé 4 5 6\n"
CLEAN = WordVectors(["null", "007", "café"], np.float32([[0.5, -1, 2], [0.1, 0, 3.25], [4, 5, 6]]))
BINARY = b"3 3\n" + b"".join(
    word.encode() + b" " + row.tobytes()
    for word, row in zip(CLEAN.words, CLEAN.matrix, strict=True)
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


def read(folder, content, name="a.txt", **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_vectors(folder / name, **options)


def same(found, expected=CLEAN):
    return found.words == expected.words and np.array_equal(found.matrix, expected.matrix)


SAVED = {
    "no header": GLOVE,
    "header": "3 3\n" + GLOVE.replace("\n", " \n"),
    "windows": "\ufeff3 3\r\n\r\n" + GLOVE.replace("\n", "\r\n"),
    "tabs": GLOVE.replace(" ", "\t"),
    "tab after the word": "".join(row.replace(" ", "\t", 1) for row in GLOVE.splitlines(True)),
    "commas": GLOVE.replace(" ", ","),
    "decimal commas": GLOVE.replace(".", ","),
    "semicolons": GLOVE.replace(".", ",").replace(" ", ";"),
    "comment": "# my vectors\n" + GLOVE,
    "titles": "word x y z\n" + GLOVE,
    "JSON Lines": to_frame(CLEAN).astype(float).reset_index().to_json(orient="records", lines=True),
    "words last": to_frame(CLEAN).add_prefix("d").assign(word=CLEAN.words).to_csv(index=False),
    "excel": "sep=,\nword,x,y,z\n" + GLOVE.replace(" ", ","),
    "pandas": to_frame(CLEAN).to_csv(),
    "pandas with another title": to_frame(CLEAN).rename_axis("token").to_csv(),
    "pandas with its index": to_frame(CLEAN).add_prefix("d").reset_index().to_csv(),
    "pandas with its index and numbers": to_frame(CLEAN).reset_index().to_csv(),
    "R": '"V1","V2","V3"\n' + GLOVE.replace(" ", ","),
    "R's write.table": '"V1" "V2" "V3"\n' + GLOVE.replace("null", '"null"'),
    "pandas without titles": to_frame(CLEAN).reset_index().to_csv(header=False),
    "pandas with spaces": to_frame(CLEAN).to_csv(sep=" "),
    "binary": BINARY,
}


@pytest.mark.parametrize("name", ["a.txt", "a.bin"])
@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_vectors_as_people_save_them(folder, content, name):
    assert same(read(folder, content, name))


def test_compression_encodings_and_standard_input(folder, monkeypatch):
    assert same(read(folder, gzip.compress(BINARY), "a.bin.gz"))
    assert same(read(folder, ("3 3\n" + GLOVE).encode("utf-16"), encoding="utf-16"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(BINARY)))
    assert same(read_vectors("-"))


def test_a_column_of_lists_holds_the_vectors(folder):
    frame = pd.DataFrame({"id": CLEAN.words, "embedding": list(CLEAN.matrix)})
    assert same(read(folder, frame.to_parquet(), "a.parquet"))


def test_a_first_vector_that_counts_is_no_header(folder):
    assert read(folder, "word 0 1 2\ncat 1 2 3\n").words == ["word", "cat"]


def test_words_of_published_vocabularies(folder):
    words = ["the", ",", '"', "#", ". . .", "a\u00a0b", "\u00a0", "1,000", "at x@y.com"]
    assert read(folder, "".join(f"{word} 0.5 1.5\n" for word in words)).words == words


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("test_glove.txt", {"no_header": True}),
        ("euclidean_vectors.bin", {"binary": True}),
        ("lee_fasttext.vec", {}),
    ],
)
def test_real_files_agree_with_gensim(name, options):
    keyed = KeyedVectors.load_word2vec_format(bundled_file(name), **options)
    assert same(read_vectors(bundled_file(name)), WordVectors(keyed.index_to_key, keyed.vectors))


@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(2, 6), st.booleans())
def test_whatever_gensim_saves_reads_back(folder, seed, count, dim, binary):
    matrix = np.random.default_rng(seed).normal(size=(count, dim)).astype(np.float32)
    vectors = WordVectors([f"é{i}" for i in range(count)], matrix)
    to_keyed_vectors(vectors).save_word2vec_format(str(folder / "a.bin"), binary=binary)
    assert same(read_vectors(folder / "a.bin"), vectors)


def test_a_repeated_word_keeps_its_first_vector(folder):
    with pytest.warns(RhgWarning, match="'null' is listed again"):
        assert same(read(folder, GLOVE + "null 9 9 9\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("just some text", "has no vectors"),
        ("a" + " 1" * 4097, "has 4,097 numbers a word"),
        ("0.5\t1\n-0.5\t2\n", "numbers but no words"),
        ("d0,d1\n0.5,1\n-0.5,2\n3,4\n", "numbers but no words"),
        ("word,d0\n,0.5\n,1.5\n", "numbers but no words"),
        ("word,a,b,c\ncat,1,n/a,3\ndog,1,2,3", "line 2: 'n/a' is not a number"),
        (GLOVE + "a 1 2\n", "line 4: expected a word and 3 numbers, but found 2"),
        (GLOVE + "a 1 2 3 4\n", "line 4: expected a word and 3 numbers, but found 4"),
        (GLOVE + "a 1 nan 3\n", "line 4: 'nan' is not a number"),
        (GLOVE + "a 1 1e99 3\n", "the vector of 'a' is not finite"),
        ("a 1 x 3\n" + GLOVE, "line 1: 'x' is not a number"),
        ("4 3\n" + GLOVE, "has 3 words, but its first line says 4"),
        ("4 3\n" + GLOVE.replace(" ", "\t"), "has 3 words, but its first line says 4"),
        ("999999999999 300\n" + GLOVE, "needs about .* GB of memory"),
        (BINARY[:-3], "cut short or damaged"),
        (BINARY + BINARY[4:], "exceeds its header's 3 words"),
        (GLOVE.replace("null", "né").encode("cp1252"), "word 1 is blank, or is not UTF-8 text"),
        ("word,d0,d1\ncat,0,5,0,25\n", "line 2: expected 3 cells, but found 5"),
        ("word,d0,d1\ncat,0,5,2\n", "line 2: expected 3 cells, but found 4"),
        ("a,0,1,2\nb,3,4,5\n", "may be a header or a vector"),
    ],
)
def test_faults_are_named(folder, content, message):
    with pytest.raises(InputError, match=message):
        read(folder, content)


@pytest.mark.parametrize("name", ["b.npy", "b.npz"])
def test_damaged_arrays_are_named(folder, name):
    with pytest.raises(InputError, match="damaged"):
        read(folder, GLOVE, name)


def test_a_saved_model_is_named_and_never_unpickled(folder):
    to_keyed_vectors(CLEAN).save(str(folder / "a.kv"))
    with pytest.raises(InputError, match="save_word2vec_format"):
        read_vectors(folder / "a.kv")


@pytest.mark.parametrize("titles", [",word", ",item", "Unnamed: 0,word", "index,token"])
def test_words_that_are_numbers_are_not_lost_to_the_index(folder, titles):
    assert read(folder, titles + ",d0,d1\n0,101,0.5,0.25\n").words == ["101"]


@pytest.mark.parametrize(
    "content",
    [
        b"4 3\n" + "猫".encode()[:2] + b" " + bytes(12) + BINARY[4:],
        b"4 3\n " + bytes(12) + BINARY[4:],
        b"4 3\n" + "猫".encode()[:2] + b" 1 2 3\n" + GLOVE.encode(),
        "4 3\n 1 2 3 \n" + GLOVE,
    ],
)
def test_one_broken_word_costs_only_itself(folder, content):
    with pytest.warns(RhgWarning, match="word 1 is blank, or is not UTF-8 text, and is left out"):
        assert same(read(folder, content))


WORDS = [
    "null",
    "007",
    "0",
    "1",
    "2",
    "1.5",
    "#",
    "#a",
    "%",
    ",",
    ";",
    '"',
    "é",
    "a,b",
    "word",
    "a\u00a0b",
]


@pytest.mark.parametrize("form", ["binary", "text", "glove", "csv"])
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5, unique=True), st.integers(1, 4))
def test_awkward_words_come_back_or_are_refused(folder, form, words, dim):
    assume(form != "csv" or "a\u00a0b" not in words)  # A table has ordinary spaces.
    matrix = np.random.default_rng(dim).normal(size=(len(words), dim)).astype(np.float32)
    vectors, path = WordVectors(words, matrix), folder / ("a.bin" if form == "binary" else "a.vec")
    if form == "csv":
        to_frame(vectors).to_csv(path)
    else:
        options = {"binary": form == "binary", "write_header": form != "glove"}
        to_keyed_vectors(vectors).save_word2vec_format(str(path), **options)
    try:
        assert same(read_vectors(path), vectors)
    except InputError:
        assert form == "glove"
