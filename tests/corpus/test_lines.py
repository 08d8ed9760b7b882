import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rhg_graph.corpus import documents
from rhg_graph.corpus.bpmi import word_graph_from_lines
from rhg_graph.corpus.corpus import corpus_from_lines
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.errors import InputError
from rhg_graph.vectors import sgns
from tests.corpus.oracle import contents, expected_contents

TOKENS = [["the", "cat", "sat"], ["a", "cat", "ran"]]
TEXT = ["The cat sat.", "A cat ran!"]


@pytest.mark.parametrize("block", [2, 1000])
@pytest.mark.parametrize(
    "make",
    [
        lambda: TEXT,
        lambda: TOKENS,
        lambda: [TEXT[0], [], "", tuple(TOKENS[1])],
        lambda: "\r".join(TEXT),
        lambda: io.StringIO("\ufeff" + "\r\n".join(TEXT)),
        lambda: (iter(line) for line in TOKENS),
        lambda: np.array(TEXT),
        lambda: np.array(TOKENS),
        lambda: pd.Series(TEXT, index=[7, 3]),
    ],
)
def test_every_form_gives_one_graph(monkeypatch, make, block):
    monkeypatch.setattr(documents, "BLOCK_BYTES", block)
    assert contents(word_graph_from_lines(make(), CorpusOptions())) == expected_contents(TOKENS)


def test_listed_tokens_stay_as_they_are():
    lines = [["New York", "<unk>", "007", "it’s"]]
    assert contents(word_graph_from_lines(lines, CorpusOptions())) == expected_contents(lines)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (pd.Series(["a b", None], dtype=object), "Line 2 holds None"),
        (["a b", b"c d"], "Line 2 holds b'c d'"),
        ([["a"], ["b", 7]], "Line 2 holds 7"),
        ([{"a b"}], "Line 1 holds {"),
        ([["a\nb"]], "Line 1 .* inside a token"),
        ([["a\0b"]], "Line 1 holds a NUL"),
        (["a", "b\udcff"], "Line 2 .* surrogate"),
        (["a", "b", ["x" * 1001]], "line 3, has a token"),
        (pd.DataFrame({"a": ["b"], "c": ["d"]}), "has the fields 'a', 'c'"),
        (Path("a.txt"), "Path is not lines"),
        (None, "not lines"),
        ([], "no words"),
    ],
)
def test_what_is_not_text_is_named(lines, cause):
    with pytest.raises(InputError, match=cause):
        word_graph_from_lines(lines, CorpusOptions())


@pytest.mark.parametrize("batch", [777, 10_000, 1 << 18])
def test_sentences_hold_every_kept_token_within_gensims_limit(monkeypatch, batch):
    monkeypatch.setattr(sgns, "BATCH_TOKENS", batch)
    lines = ["a b " * 5000 + "x y " * 20, "", "once", "b rare a"]
    found = sgns.Sentences(corpus_from_lines(lines, CorpusOptions(min_count=2)))
    assert list(found) == list(found) == [["a", "b"] * 5000, ["x", "y"] * 20, ["b", "a"]]
