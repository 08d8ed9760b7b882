import unicodedata
from collections import Counter
from unittest.mock import patch

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from rhg_graph.corpus import documents
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.errors import InputError


def words_in(folder, text, **options):
    path = folder / "text.txt"
    path.write_bytes(text.encode())
    vocabulary = read_corpus(path, CorpusOptions(min_count=1, **options)).vocabulary
    return Counter(dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True)))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("\ufeffcat cat", "cat cat"),
        ("cat\n\ufeffcat", "cat cat"),
        ("caf\u00e9 cafe\u0301 CAFE\u0301", "café café café"),
        ("हिन्दी भाषा। தமிழ் كَتَبَ", "हिन्दी भाषा தமிழ் كَتَبَ"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("ΟΔΟΣ οδος İstanbul Straße", "οδος οδος istanbul straße"),
        ("你好，世界。𐐀", "你好 世界 𐐨"),
        ("“Don’t,” she said—don't 'go'!", "don't she said don't go"),
        ("well-known new_york _emphasis_ col·lecció", "well known new_york emphasis col·lecció"),
        ("null NaN 1 007 3.14 mp3", "null nan 1 007 3 14 mp3"),
        ("a\u00a0b\u202fc\u3000d\te\u200bf", "a b c d e f"),
        (
            "ﬁlter eﬄuent Ĳssel ｆｉｌｔｅｒ 𝐁𝐨𝐥𝐝 ſun ﻻ x²",
            "filter effluent ijssel filter bold sun لا x²",
        ),
        ("IŞIK Işık ışık IRMAK İKİ I\u0307ki iki", "ışık ışık ışık ırmak iki iki iki"),
        ("I think It is in İzmir, with Işık", "i think it is in izmir with işık"),
        ("hy\u00adphen \u200fword ❤\ufe0f", "hyphen word"),
    ],
)
def test_tokens(tmp_path, text, tokens):
    assert words_in(tmp_path, text) == Counter(tokens.split())


def test_tokenised_text_keeps_capitals_and_punctuation(tmp_path):
    found = words_in(tmp_path, "\ufeffNew-York , <unk>\te\u0301 é\r\nit’s", tokenised=True)
    assert found == Counter(["New-York", ",", "<unk>", "é", "é", "it’s"])


TEXTS = st.text("aZ9 \n\r\u00a0.,'_-éΣж\u0301क्ि語，𐐀😀", max_size=60).map("x {}".format)


@given(TEXTS, st.integers(1, 20), st.booleans())
def test_equals_a_regular_expression(tmp_path_factory, text, block, tokenised):
    composed = unicodedata.normalize("NFC", text if tokenised else text.lower())
    word = r"[\p{L}\p{N}](?:['_]?[\p{L}\p{N}\p{M}])*"
    expected = composed.split() if tokenised else regex.findall(word, composed)
    with patch.object(documents, "BLOCK_BYTES", block):
        found = words_in(tmp_path_factory.getbasetemp(), text, tokenised=tokenised)
    assert found == Counter(expected)


def test_long_words_with_one_hash_stay_apart(tmp_path):
    # A Thue–Morse word and its complement collide under a polynomial hash modulo 2^64.
    word = "".join("ab"[index.bit_count() % 2] for index in range(512))
    twins = ["x" * 16 + word, "x" * 16 + word.translate(str.maketrans("ab", "ba"))]
    assert words_in(tmp_path, " ".join(twins * 2)) == Counter(twins * 2)


def test_words_that_differ_only_in_their_last_byte_stay_apart(tmp_path):
    words = ["x" * length + last for length in range(26) for last in "ab"] * 2
    assert words_in(tmp_path, " ".join(words)) == Counter(words)


@pytest.mark.parametrize("length", [1001, 6_000_000])
def test_an_overlong_token_is_named_by_line(tmp_path, length):
    with pytest.raises(InputError, match="line 3, has a token of more than 1,000"):
        words_in(tmp_path, f"fine\n{'я' * 1000}\nthen {'x' * length}")
