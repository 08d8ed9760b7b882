import json
from collections import Counter

import numpy as np
import pytest

import rhg_graph as rg
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.spread import DocumentEnds, count_spread
from tests.fixtures.commands import TOPICS
from tests.fixtures.speeches import holds_the_planted_topics, speeches

TICKETS = [row["text"] for row in speeches()]
ODD = ["zorp", "blip", "quux", "vroom", "snarf"]
ESSAY = "\n\n".join(" ".join(np.random.default_rng(n).choice(ODD, 12)) + "." for n in range(30))
INTRUDERS = {
    "a line": ["zorp, blip, quux. " * 50],
    "no commas": ["zorp blip quux " * 50],
    "many lines": ["zorp, blip, quux.\n" * 50 + "Bye."],
    "longer than the rest": ["zorp, blip, quux. " * 9_000],
    "an essay": [ESSAY],
    "copies": [ESSAY] * 6,
    "copies with greetings": [f"{word}! " + "zorp, blip, quux. " * 50 for word in TOPICS[0]],
}


def as_rows(texts, folder):
    (folder / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    return {"source": folder / "a.jsonl", "text_field": "text"}


def as_files(texts, folder):
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text)
    return {"source": folder}


def as_strings(texts, folder):
    return {"lines": texts}


def as_lines_of_a_file(texts, folder):
    (folder / "a.txt").write_text("\n".join(text.replace("\n", " ") for text in texts))
    return {"source": folder / "a.txt"}


def as_tokens(texts, folder):
    return {"lines": [text.lower().replace(",", "").replace(".", "").split() for text in texts]}


def odd_words(graph):
    return [word for word in graph.words if set(word.split("_")) & set(ODD)]


@pytest.mark.parametrize("saved", [as_rows, as_files, as_strings, as_lines_of_a_file, as_tokens])
@pytest.mark.parametrize("intruder", INTRUDERS)
def test_one_document_puts_no_word_on_a_map(saved, intruder, tmp_path):
    source = saved([*TICKETS[:300], *INTRUDERS[intruder], *TICKETS[300:]], tmp_path)
    graph = rg.word_graph(**source, preset="map", stop_words="en")
    assert not odd_words(graph)
    assert set(graph.words) >= {word for topic in TOPICS for word in topic}


def test_a_few_passing_uses_do_not_vouch_for_one_documents_word():
    passing = [f"{ticket} Zorp." for ticket in TICKETS[:9]]
    assert odd_words(rg.word_graph(lines=TICKETS + passing, preset="map")) == ["zorp"]
    assert not odd_words(rg.word_graph(lines=TICKETS + passing + INTRUDERS["a line"], preset="map"))


def test_one_document_names_no_topic_and_default_counting_keeps_it():
    lines = TICKETS + INTRUDERS["a line"]
    found = rg.topics(rg.match(rg.word_graph(lines=lines, preset="map")))
    assert not set(", ".join(found.name).split(", ")) & set(ODD)
    assert odd_words(rg.word_graph(lines=lines))


@pytest.mark.parametrize("works", [1, 3])
@pytest.mark.parametrize("between", [" ", "\n\n"])
def test_a_few_long_works_keep_their_topics(works, between):
    # Each topic is in one work only, as it would be in one chapter.
    blue = TICKETS[::2]
    by_topic = [text for topic in range(len(TOPICS)) for text in blue[topic :: len(TOPICS)]]
    lines = [between.join(part) for part in np.array_split(by_topic, works)]
    graph = rg.word_graph(lines=[*lines, *INTRUDERS["a line"]], preset="map")
    assert not odd_words(graph)
    assert holds_the_planted_topics(rg.topics(rg.match(graph)).words)


def test_a_text_made_of_copies_keeps_its_words_but_not_one_documents():
    lines = [", ".join(topic) for topic in TOPICS] * 100 + INTRUDERS["a line"]
    graph = rg.word_graph(lines=lines, preset="map", stop_words="en")
    assert set(graph.words) == {word for topic in TOPICS for word in topic}


@pytest.mark.parametrize("size", [1, 7, 1_000])
def test_batches_of_any_size_give_each_documents_counts(size):
    random = np.random.default_rng(size)
    lines = [[*random.integers(9, size=random.integers(12)), BREAK] for _ in range(40)]
    tokens, ends = np.concatenate(lines).astype(np.int32), DocumentEnds()
    ends.lines = list(range(4, 41, 4))
    spread = count_spread(np.split(tokens, range(size, len(tokens), size)), 9, ends)
    for unit, length in enumerate([4, 1]):
        bags = [Counter(np.concatenate(lines[at : at + length])) for at in range(0, 40, length)]
        expected = [sum(bag[word] ** 2 for bag in bags) for word in range(9)]
        assert spread.squares[unit, :-1].tolist() == expected


def test_the_advice_brings_back_a_word_that_was_left_out(cli, name, tmp_path):
    load = "load", as_lines_of_a_file(TICKETS + INTRUDERS["a line"], tmp_path)["source"]
    cli(*load, "--name", name, "--preset", "map")
    assert "--no-widespread" in cli.error("show", name, "zorp")
    cli(*load, "--name", name, "--preset", "map", "--no-widespread", "--replace")
    assert cli.json("show", name, "zorp")["count"] == 50
