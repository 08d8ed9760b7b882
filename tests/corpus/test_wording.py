"""Stop words, phrases and paragraphs give the graph of a text that was prepared beforehand."""

import textwrap
import warnings

import numpy as np
import pytest
from gensim.models.phrases import Phrases
from hypothesis import given, settings
from hypothesis import strategies as st

import rhg_graph as rg
from rhg_graph.core.names import Lookup
from rhg_graph.corpus import documents, wording
from rhg_graph.corpus.wrapping import unwrapped
from tests.corpus.oracle import contents, zipf_lines


def read(source=None, **options):
    return contents(rg.word_graph(source, **{"min_count": 1, **options}))


@pytest.mark.parametrize("language", ["english", "EN", "auto"])
def test_a_languages_function_words_go_and_the_gaps_close(language):
    found = read(lines=["We're at the end of the world, and that's work"], stop_words=language)
    assert found == read(lines=["end world work"])


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Der Hund und die Katze sind nicht im Haus", "hund katze haus"),
        ("C'est le chien et la vache qui sont dans le pré", "chien vache pré"),
        ("Pies i kot nie są w domu, ale na łące", "pies kot domu łące"),
    ],
)
def test_auto_finds_the_language(text, left):
    assert read(lines=[text], stop_words="auto") == read(lines=[left])


def test_auto_drops_nothing_if_no_language_fits():
    with pytest.warns(rg.RhgWarning, match="No language's function words"):
        assert read(lines=["actin binds myosin"], stop_words="auto") == read(
            lines=["actin binds myosin"]
        )


def test_a_file_a_list_and_numbers(tmp_path):
    (path := tmp_path / "mine.txt").write_bytes(
        "\ufeff# mine\r\nMr | a title\r\nDon’t, Café\r\n".encode()
    )
    text = ["Mr Smith don't owe the café 1,000 a 2nd title"]
    graph = rg.word_graph(lines=text, stop_words=f"english, {path},numbers")
    assert contents(graph) == read(lines=["smith owe 2nd title"])
    assert graph.settings["stop_words"] == "english,mine.txt,numbers"
    assert read(lines=["The cat"], stop_words={"the"}, tokenised=True) == read(lines=["cat"])
    with pytest.raises(rg.InputError, match=r"no language or file 'englsh'.*english"):
        read(lines=text, stop_words="englsh")
    with pytest.raises(rg.InputError, match="no words but stop words"):
        read(lines=["the and of"], stop_words="en", phrases=True)


def test_a_list_may_name_languages_among_its_words():
    text = ["the cat saw 2 de luxe dogs"]
    assert read(lines=text, stop_words=["english", "cat"]) == read(lines=["saw 2 de luxe dogs"])
    # `de` is not German here, and `cat` is no language.
    graph = rg.word_graph(lines=[*text, "die"], stop_words=("English", "numbers", "de"))
    assert set(graph.words) == {"cat", "saw", "luxe", "dogs", "die"}
    assert graph.settings["stop_words"] == "english,numbers,custom"


@pytest.mark.parametrize(
    ("language", "text", "left"),
    [
        (
            "fr",
            "L’eau et d'eau, jusqu'à l'été aujourd'hui sur les avions",
            "eau eau aujourd'hui avions",
        ),
        ("it", "Un'ora nell'acqua e l'acqua che è dell'isola", "ora acqua acqua isola"),
        ("ca", "L'aigua del riu i els gots d'aigua amb això", "aigua riu gots aigua"),
        ("en", "d'Artagnan and the o'clock of l'eau", "d'artagnan o'clock l'eau"),
        ("es", "Los estados y el sentido del estado", "estados sentido estado"),
        ("tr", "BAZI IŞIK ve bir ışık İÇİN", "ışık ışık"),
    ],
)
def test_elided_words_go_and_words_of_content_stay(language, text, left):
    for name in (language, "auto"):
        assert read(lines=[text], stop_words=name) == read(lines=[left])


def test_a_language_without_a_sound_list_is_not_offered(tmp_path):
    text = ["Pes a kočka jsou v domě, ale když je teplo, tak jsou také na louce"]
    for language in ("greek", "ro", "hungarian", "czech", ["arabic", "cat"]):
        with pytest.raises(rg.InputError, match=r"no sound list for .* takes a file"):
            read(lines=text, stop_words=language)
    with pytest.warns(rg.RhgWarning, match="most like Czech"):
        assert read(lines=text, stop_words="auto") == read(lines=text)
    (path := tmp_path / "czech").write_text("jsou")
    assert "jsou" not in dict(read(lines=text, stop_words=path)[0])


def test_typed_words_find_their_tokens():
    words = ["sinir", "sınır", "ışık", "istanbul", "filter", "eau"]
    typed = ["SİNİR", "SINIR", "Işık", "İstanbul", "ﬁlter", "L’eau"]
    assert list(map(Lookup(words).require, typed)) == list(range(6))
    assert Lookup(words).require("ISTANBUL") == 3


@pytest.mark.parametrize("block", [3, 1 << 20])
@pytest.mark.parametrize("how", ["paragraphs", "unwrap"])
def test_the_rest_of_the_text_says_what_a_hyphen_at_a_lines_end_joins(monkeypatch, block, how):
    monkeypatch.setattr(documents, "BLOCK_BYTES", block)
    others = "a well is known in deed and indeed"
    text = "em-\nbankment well- \n  known in‐\ndeed Anglo-Saxon DY-\r\nKE wa\xad\nter"
    whole = "embankment well known indeed anglo saxon dyke water"
    assert read(lines=[text, others], **{how: True}) == read(lines=[whole, others])
    assert "bankment" in dict(read(lines=[text])[0])
    assert "saxon" in dict(read(lines=["Anglo-\nSaxon"], **{how: True})[0])


def phrased_lines():
    random = np.random.default_rng(0)
    units = [f"w{number}" for number in range(60)] + ["united states", "new york city"]
    return [" ".join(random.choice(units, 12)).split() for _ in range(300)]


@pytest.mark.parametrize("batch", [7, 1 << 21])
def test_phrases_are_those_of_gensim(monkeypatch, batch):
    monkeypatch.setattr(wording, "_BATCH", batch)
    lines = expected = phrased_lines()
    for _ in range(2):
        expected = list(Phrases(expected, min_count=5, threshold=0.5, scoring="npmi")[expected])
    found = read(lines=map(" ".join, lines), phrases=True)
    assert found == read(lines=expected)
    assert {word for word, _ in found[0] if "_" in word} == {"united_states", "new_york_city"}


def test_a_phrase_crosses_no_punctuation_and_no_stop_word():
    filler = [" ".join(line) for line in phrased_lines()]
    text = [*filler, *["Thanks. Applause", "state of play", "long-term", "long_term"] * 9]
    words = dict(read(lines=text, phrases=True, stop_words="en")[0])
    assert {word: words[word] for word in words if "_" in word and words[word] < 30} == {
        "long_term": 18
    }


def prose():
    random = np.random.default_rng(1)
    words = ["cows", "graze,", "on", "meadows.", "The", "river", "runs", "softly", "by"]
    return [" ".join(random.choice(words, 150)) for _ in range(4)]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_wrapped_paragraphs_lose_no_pair(tmp_path, monkeypatch, ending):
    wrapped = "\n \n".join(textwrap.fill(each, 60) for each in prose())
    (path := tmp_path / "book.txt").write_text(wrapped, newline=ending)
    with pytest.warns(rg.RhgWarning, match="book.txt looks hard-wrapped.*paragraphs=True"):
        assert read(path) != read(lines=prose())
    assert read(path, unwrap=True) == read(lines=prose())
    rows = [{"text": textwrap.fill(each, 60)} for each in prose()]
    for how in ({"unwrap": True}, {"paragraphs": True}):
        assert read(lines=rows, text_field="text", **how) == read(lines=prose())
    with path.open() as lines:
        assert read(lines=lines, paragraphs=True) == read(lines=prose())
    monkeypatch.setattr(documents, "BLOCK_BYTES", 7)
    assert read(path, paragraphs=True) == read(lines=prose())


def test_a_text_on_each_line_is_not_taken_for_wrapped(tmp_path):
    sentences = [sentence + "." for each in prose() for sentence in each.split(". ")]
    for lines in (sentences, prose() * 4):
        (path := tmp_path / "lines.txt").write_text("\n".join(lines))
        with warnings.catch_warnings(action="error"):
            assert read(path, unwrap=True) == read(path) == read(lines=lines)


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text("a \n", max_size=4), max_size=8))
def test_paragraphs_do_not_depend_on_where_blocks_end(blocks):
    def paragraphs(blocks):
        return [words for line in "".join(unwrapped(blocks)).split("\n") if (words := line.split())]

    assert paragraphs(blocks) == paragraphs(["".join(blocks)])


def test_clauses_without_spaces_get_a_warning_and_words_do_not():
    with pytest.warns(rg.RhgWarning, match="Whole clauses.*jieba"):
        read(lines=["今天的天气非常好，我们一起去公园散步。"])
    with warnings.catch_warnings(action="error"):
        read(lines=["今天 的 天气 非常 好 ， 我们 一起 去 公园 散步"])


def test_max_words_keeps_ties_together_and_auto_grows_with_the_text():
    lines = zipf_lines(100, 50)
    counts = rg.word_graph(lines=lines, min_count=1).counts
    for most in (10, 37, 10_000):
        least = counts[most] + 1 if most < len(counts) else 1
        assert read(lines=lines, max_words=most) == read(lines=lines, min_count=least)
    small, large = (len(rg.word_graph(lines=lines[:n], max_words="auto")) for n in (50, 100))
    assert small < large <= 5 * 5_000**0.5
