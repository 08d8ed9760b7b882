import json
from uuid import uuid4

import pytest

from rhg_graph.store import scratch
from tests.fixtures.commands import TOPICS
from tests.fixtures.speeches import holds_the_planted_topics, speeches

STORED = "MATCH (w:Word {graph: $g}) WHERE w.topic IS NOT NULL RETURN w ORDER BY w.topic_rank"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("speeches") / "speeches.jsonl"
    path.write_text("\n".join(map(json.dumps, speeches())))
    return path


@pytest.fixture
def blue(cli, file, name):
    cli("load", file, "--name", name, "--where", "party=Blue", "--preset", "map")
    cli("match", name)
    return name


def test_run_does_what_the_single_steps_do(cli, file, blue):
    by_steps = cli.json("topics", blue)
    asked = "run", file, "--where", "party=Blue", "--preset", "map"
    stored = cli.json(*asked, "--name", blue, "--replace")
    assert stored["topics"] == by_steps == cli.json(*asked, "--no-database")["topics"]
    assert holds_the_planted_topics([each["words"] for each in by_steps])
    assert "evaluate" not in stored and stored["load"]["where"] == ["party=Blue"]
    assert cli.json("similar", blue, "king")[0]["word"] in TOPICS[1]


def test_a_flag_overrides_the_preset(cli, file):
    flags = "--stop-words", "none", "--min-count", 2, "--no-phrases", "--no-database", "--json"
    done = cli("run", file, "--preset", "map", *flags)
    found = json.loads(done.out)
    assert "--max-words" not in done.err and "phrases" not in found["load"]
    assert any("the" in topic["words"] for topic in found["topics"])


def test_topics_are_stored_drawn_backed_up_and_cleared(cli, cypher, blue, tmp_path):
    assert "First run `rhg-graph topics" in cli.error("query", "topics", "--param", f"graph={blue}")
    found = {each["name"]: each["words"] for each in cli.json("topics", blue, "--count", 4)}
    cli("backup", blue, "--output", tmp_path / "b.rhg")
    cli("restore", tmp_path / "b.rhg", "--replace")
    words = [row["w"] for row in cypher(STORED, g=blue)]
    assert {name: [w["word"] for w in words if w["topic"] == name] for name in found} == found
    saved = cli.json("query", "topics", "--param", f"graph={blue}", "--param", "top=2")
    assert {row["topic"]: row["typical"] for row in saved} == {k: v[:2] for k, v in found.items()}
    assert "cat" in found[cli.json("show", blue, "cat")["topic"]]

    cypher("MATCH (g:Graph {name: $g}) SET g.topics_names = ['$x^$', 'B', 'C', 'Fourth']", g=blue)
    for flags, is_named in [((), True), (("--no-topics",), False)]:
        cli("plot", blue, "--output", tmp_path / "a.svg", *flags)
        assert (">$x^$<" in (tmp_path / "a.svg").read_text()) == is_named
    cypher("MATCH (g:Graph {name: $g}) SET g.topics_names = ['one']", g=blue)
    assert "`topics_names`" in cli.error("plot", blue, "--output", tmp_path / "a.svg")

    assert "topics are gone" in cli("match", blue, "--seed", 1).err
    assert cypher(STORED, g=blue) == []


def test_a_topic_of_the_users_own_is_kept(cli, cypher, blue):
    cat = "MATCH (w:Word {graph: $g, word: 'cat'})"
    cypher(f"{cat} SET w.topic = 'pets', w.attr_topic = 'mine'", g=blue)
    cli("match", blue)
    assert "Rename" in cli.error("topics", blue)
    assert cypher(f"{cat} RETURN [w.topic, w.attr_topic] AS x", g=blue)[0]["x"] == ["pets", "mine"]
    cypher(f"{cat} REMOVE w.attr_topic", g=blue)
    assert "renamed" in cli("topics", blue).err
    assert "renamed" not in cli("topics", blue).err
    assert cli.json("show", blue, "cat")["attributes"] == {"topic": "pets"}


def test_a_fitted_network_has_topics_in_two_dimensions_only(cli, loaded):
    assert "First run" in cli.error("topics", loaded)
    cli("fit", loaded, "--method", "likelihood")
    assert {frozenset(each["words"]) for each in cli.json("topics", loaded)} == set(
        map(frozenset, TOPICS)
    )
    cli("fit", loaded, "--method", "likelihood", "--dim", 3)
    assert "Only a disc has sectors" in cli.error("topics", loaded)


def test_a_map_like_another_takes_its_sectors(cli, connection, tmp_path):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, speeches())))
    names = {party: f"{party}-{uuid4().hex[:8]}" for party in ("Blue", "Red")}
    try:
        for party, like in ("Blue", []), ("Red", ["--like", names["Blue"]]):
            flags = "--preset", "map", "--where", f"party={party}", "--name", names[party]
            cli("run", tmp_path / "a.jsonl", "--text-field", "text", *flags, *like)
        first, second = (cli.json("topics", name) for name in names.values())
        assert [each["start"] for each in first] == [each["start"] for each in second]
        assert cli.json("match", names["Red"], "--like", names["Blue"])["like"] == names["Blue"]
    finally:
        for name in names.values():
            scratch.drop(connection, name)
