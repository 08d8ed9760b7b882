"""Each verb, on each kind of graph and each placement, gives a sensible result or says why not."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rhg_graph as rg
from rhg_graph.core.kinds import KINDS
from tests.fixtures.documents import planted_documents, planted_vectors

PLACEMENTS = {
    "matched": ("match", {}),
    "plane": ("fit", {"dim": 2}),
    "space": ("fit", {"dim": 3}),
    "flat": ("fit", {"dim": 2, "method": "euclidean"}),
}
CASES = [(kind, how) for kind in KINDS for how in PLACEMENTS]


def graph_of(kind, corpus):
    tree = nx.balanced_tree(3, 3, nx.DiGraph).reverse()
    return {
        "words": lambda: rg.word_graph(corpus, min_count=1),
        "network": lambda: rg.from_edges(nx.connected_caveman_graph(8, 6)),
        "hierarchy": lambda: rg.from_edges(tree),
        "vectors": lambda: rg.from_vectors(planted_vectors(60)[0], words=range(100, 160)),
        "documents": lambda: rg.from_documents(
            planted_documents(60).sort_values("id"), id_field="id", text_field="text"
        ),
    }[kind]()


def refusal(verb, kind, how):
    """What the message must name, where the verb makes no sense."""
    if kind == "hierarchy" and verb in ("embed", "match"):
        return "hierarchy"
    if KINDS[kind].has_vectors and verb in ("embed", "match", "similar"):
        return {"embed": "vectors of its own", "match": "no random points"}.get(verb)
    if how == "flat" and verb in ("topics", "plot", "similar", "predict", "to_networkx"):
        return "Euclidean"
    if (verb, how) == ("topics", "space"):
        return "3 dimensions"
    return "fit" if (verb, how) == ("predict", "matched") else None


def check(verb, result, graph, node):
    nodes = set(graph.words)
    if verb == "topics":
        assert sorted(
            word for words in result.get("members", result.words) for word in words
        ) == sorted(nodes)
    elif verb == "similar":
        distances = [-row["score"] for row in result]
        assert distances == sorted(distances)
        assert len({row["word"] for row in result} - {node}) == 10
    elif verb == "predict":
        assert set(result.target) <= nodes - {node} and result.probability.between(0, 1).all()
    elif verb == "evaluate":
        chance = 2 * graph.edge_count / len(graph) ** 2
        assert result["map"].iloc[-1] > chance
        assert ("spearman" in result) == graph.kind.is_rated
    elif verb == "plot":
        assert result.axes
    elif verb == "embed":
        assert set(result.index_to_key) == nodes and np.isfinite(result.vectors).all()
    elif verb == "geometry":
        assert result["words"] == len(nodes) and 0 < result["p_value"] <= 1
    elif verb == "to_networkx":
        assert {node for node, r in result.nodes(data="r") if r >= 0} == nodes
    else:
        assert isinstance(result, rg.Map) and set(result.to_frame().word) == nodes


def each_verb(owner, given, kind, how, graph, skipped=()):
    node = graph.words[-1]
    asked = {
        "topics": {},
        "plot": {},
        "similar": {"word": node},
        "predict": {"word": node},
        "evaluate": {},
        "embed": {"dim": 4, "method": "ppmi"},
        "geometry": {"copies": 2},
        "to_networkx": {},
        "match": {},
        "fit": {"dim": 2},
    }
    # These read only the graph, so one placement is enough.
    skipped = [*skipped, *(["geometry", "match", "fit"] if how != "plane" else [])]
    for verb in (verb for verb in asked if verb not in skipped):
        if cause := refusal(verb, kind, how):
            with pytest.raises(rg.InputError, match=cause):
                getattr(owner, verb)(given, **asked[verb])
        else:
            check(verb, getattr(owner, verb)(given, **asked[verb]), graph, node)


@pytest.mark.parametrize(("kind", "how"), CASES)
def test_in_memory_and_in_the_store(kind, how, topic_corpus, connection, name, tmp_path):
    graph, (step, options) = graph_of(kind, topic_corpus), PLACEMENTS[how]
    with rg.Database() as database:
        assert database.load(name, graph)["kind"] == graph.kind.name == kind
        if cause := refusal(step, kind, how):
            for owner, given in (rg, graph), (database, name):
                with pytest.raises(rg.InputError, match=cause):
                    getattr(owner, step)(given)
            return
        options = options | ({"repeatable": True} if step == "fit" else {})
        found, twin = getattr(rg, step)(graph, **options), getattr(database, step)(name, **options)
        assert type(found) is type(twin)
        each_verb(rg, found, kind, how, graph)
        if how == "flat":
            with pytest.raises(rg.InputError, match="First run"):
                database.map(name)
            return
        pd.testing.assert_frame_equal(found.to_frame(), twin.to_frame())
        each_verb(rg, database.map(name), kind, how, graph, skipped=["geometry", "match", "fit"])
        database.export(name, tmp_path / "polar.csv", what="polar")
        assert pd.read_csv(tmp_path / "polar.csv").r.to_numpy() == pytest.approx(found.places.r)
        assert database.show(name, graph.words[-1])["degree"] == graph.degrees()[-1]
        assert database.stats(name).nodes.iloc[0] == len(graph)
        each_verb(database, name, kind, how, graph, skipped=["to_networkx"])


def test_the_latest_map_is_the_map(connection, name, topic_corpus, tmp_path):
    with rg.Database() as database:
        database.load(name, graph_of("network", topic_corpus))
        for step in "match", "fit", "match":
            found = getattr(database, step)(name)
            assert database.map(name).places.r == pytest.approx(found.places.r)
            near = [row["word"] for row in database.similar(name, "7")]
            assert near == [row["word"] for row in rg.similar(found, "7")]
        topics = database.topics(name)
        database.export(name, tmp_path / "topics.csv", what="topics")
    table = pd.read_csv(tmp_path / "topics.csv", dtype=str)
    assert list(table) == ["word", "topic"]
    assert dict(table.to_numpy()) == {x: row.name for row in topics.itertuples() for x in row.words}


@pytest.mark.parametrize("is_stored", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_run_takes_each_kind_to_its_page(cli, kind, is_stored, topic_corpus, name, tmp_path):
    source, flags = topic_corpus, ["--name", name] + ["--no-database"] * (not is_stored)
    if kind == "documents":
        flags += ["--documents"]
    elif kind == "vectors":
        source, flags = tmp_path / "rows.npy", [*flags, "--neighbours", 5]
        np.save(source, planted_vectors()[0])
    elif kind != "words":
        source, flags = tmp_path / "graph.graphml", flags + ["--directed"] * (kind == "hierarchy")
        nx.write_graphml(rg.to_networkx(graph_of(kind, topic_corpus)), source)
    printed = cli("run", source, "--output", tmp_path / "map.html", *flags).out
    assert f"{KINDS[kind].node}s in {tmp_path / 'map.html'}" in printed
    assert kind == "words" or not {"word", "words", "BPMI"} & set(printed.split())
    assert ("by likelihood" in printed) == (KINDS[kind].fit_method == "likelihood")
    assert "<canvas" in (tmp_path / "map.html").read_text()
