"""Tweets, books and subtitles give the words of their prose, however they arrive."""

import json
import textwrap

import pytest

import rhg_graph as rg
from tests.corpus.oracle import contents

HEADER = """\ufeffThe Project Gutenberg eBook of Cows

Terms apply.

Title: Cows

*** START OF THE PROJECT GUTENBERG EBOOK COWS ***

"""
FOOTER = """

*** END OF THE PROJECT GUTENBERG EBOOK COWS ***

Terms of the licence, and donations.
"""
OLD_HEADER = """Project Gutenberg's Cows, by Ann Other
Terms apply.
***START OF THIS PROJECT GUTENBERG EBOOK COWS, AND
OTHER BEASTS***

Produced by volunteers and
their friends

"""
OLD_FOOTER = "\n\nEnd of Project Gutenberg's Cows, by Ann Other\n" + FOOTER
STORY = "Cows graze beside rivers, while herons fish."
LONG_STORY = textwrap.fill(f"{STORY} " * 40, 60)
TEXTS = {
    "tweets": "RT @farm_1: Cows #graze https://t.co/Ab1 &amp;amp; beside pic.twitter.com/x9\n"
    ".@heron rivers&#44; while &lt;b&gt;herons&lt;/b&gt; me@example.org fish WWW.example.org htt…",
    "book": HEADER + STORY + FOOTER,
    "old book": OLD_HEADER + STORY + OLD_FOOTER,
    "book without terms": HEADER + STORY + "\n*** END OF THE PROJECT GUTENBERG EBOOK 1 ***",
    "srt": '\ufeff1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<font color="#ff0">Cows graze</font>\n'
    "<i>beside rivers,</i>\n\n2\n00:00:03,000 --> 00:00:04,000 X1:40\nwhile herons fish.\n",
    "vtt": "WEBVTT\nKind: captions\n\nNOTE by hand\nand eye\n\nSTYLE\n::cue {color: red}\n\nintro\n"
    "00:01.000 --> 00:02.000 align:start\n<v An Le>Cows<00:00:01.500><c.loud> graze</c> beside\n\n"
    "00:03.000 --> 00:04.000\nrivers, while herons fish.\n",
}


def words(source=None, **options):
    options = {"preset": "map", "min_count": 1, "stop_words": "none", "phrases": False} | options
    return contents(rg.word_graph(source, **options))[0]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", TEXTS)
def test_only_the_prose_of_a_file_is_counted(tmp_path, name, ending):
    (path := tmp_path / "a.txt").write_text(TEXTS[name], newline=ending)
    assert words(path) == words(lines=[STORY]) != words(path, only_prose=False)
    with path.open() as lines:
        assert words(lines=lines) == words(lines=[STORY])


@pytest.mark.parametrize("name", TEXTS)
def test_and_of_rows_and_strings_with_their_neighbours_whole(tmp_path, name):
    texts = ["Otters swim", TEXTS[name], "Moles dig", TEXTS[name], "Larks sing"]
    expected = words(lines=[STORY, STORY, *texts[::2]])
    (path := tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": x}) for x in texts))
    assert words(path, text_field="text") == words(lines=texts) == expected


@pytest.mark.parametrize("name", ["tweets", "book", "srt"])
def test_and_of_a_list_of_lines(name):
    assert words(lines=TEXTS[name].splitlines()) == words(lines=[STORY])


def test_wrapped_books_one_after_another(tmp_path):
    books = [HEADER + LONG_STORY + FOOTER, OLD_HEADER + LONG_STORY + OLD_FOOTER] * 300
    (path := tmp_path / "all.txt").write_text("".join(books))
    expected = words(lines=[LONG_STORY] * 600, widespread=False)
    assert words(path, widespread=False) == expected
    rows = [{"text": book} for book in books]
    assert words(lines=rows, text_field="text", widespread=False) == expected


def test_prose_that_looks_a_little_like_boilerplate_stays():
    text = [
        "Project Gutenberg's founder typed the first book.",
        "NOTE that a <b and c> d, at AT&T; and/or 10:30 --> 11:00, by RT-PCR @ noon",
        "1984",
    ]
    assert words(lines=text) == words(lines=text, only_prose=False)
