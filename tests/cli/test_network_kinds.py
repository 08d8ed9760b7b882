"""Weighted, two-sided and directed networks through Neo4j, and their growth."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rhg_graph as rg
from tests.fixtures.planted import one_way

pytestmark = pytest.mark.filterwarnings("ignore:The temperature reached")
SEEN = "MATCH (u:Fan)-[e:SAW]-(f:Show) RETURN u AS source, f AS target, e.stars AS weight"


def edges_of(database, name):
    return {(a, b): w for a, b, w in rg.to_networkx(database.word_graph(name)).edges(data="pmi")}


@pytest.fixture
def database(connection):
    with rg.Database() as opened:
        yield opened


def test_a_directed_network_grows_and_keeps_its_points(cli, name, tmp_path, database):
    graph, _ = one_way(120, is_directed=True)
    rows = pd.DataFrame({"source": graph.source, "target": graph.target, "weight": 1.0})
    rows.loc[::3, "weight"] = 5.0
    is_new = rows[["source", "target"]].max(axis=1) >= 110
    rows[~is_new].to_csv(old := tmp_path / "old.csv", index=False)
    pd.concat([rows[is_new], rows[~is_new][:1]]).to_csv(more := tmp_path / "more.csv", index=False)
    cli("load", old, "--edges", "--keep-direction", "--no-disc", "--name", name)
    cli("fit", name)
    cli("topics", name)
    before = database.map(name).to_frame().set_index("word")
    assert {"r_out", "r_in"} < set(before)
    assert "--new-only" in cli("load", more, "--name", name, "--add").out
    assert cli.json("load", more, "--name", name, "--add")["added_edges"] == 0
    rows.loc[rows[~is_new].index[0], "weight"] *= 2
    assert edges_of(database, name) == {(str(a), str(b)): w for a, b, w in rows.itertuples(False)}
    assert cli.json("fit", name, "--new-only")["placed"] > 0
    after = database.map(name).to_frame().set_index("word")
    gained = [{*rows[is_new][end]} - {*rows[~is_new][end]} for end in ("source", "target")]
    kept = before.drop([*map(str, set.union(*gained))], errors="ignore")
    assert after.loc[kept.index].equals(kept) and len(after) > len(before) >= len(kept) > 90
    cli("export", name, "--what", "topics", "--output", topics := tmp_path / "topics.csv")
    assert pd.read_csv(topics).topic.notna().all()
    cli("export", name, "--what", "polar", "--output", polar := tmp_path / "polar.csv")
    [ours], [given] = cli.json("evaluate", name), cli.json("evaluate", name, "--coordinates", polar)
    assert given == pytest.approx(ours)

    assert cli.json("fit", name).get("carried_on")
    for flags in (["--fresh"], ["--holdout", 0.1], ["--seed", 5], ["--seed", 0], ["--unweighted"]):
        assert not cli.json("fit", name, "--epochs", 2, *flags).get("carried_on")


def test_your_own_pairs_are_scored_as_they_were_loaded(cli, name, tmp_path):
    graph, _ = one_way(120, is_directed=False)
    films, users = graph.arcs()
    rows = pd.DataFrame({"user": np.unique(users, return_inverse=True)[1], "film": films // 3})
    rows.to_csv(seen := tmp_path / "seen.csv", index=False)
    cli("load", seen, "--edges", "--bipartite", "--no-disc", "--name", name)
    cli("fit", name)
    [best] = cli.json("predict", name, "--top", 1)
    user, film = best["source"].removeprefix("left:"), best["target"].removeprefix("right:")
    linked = ",".join(map(str, rows.iloc[0]))
    (pairs := tmp_path / "pairs.csv").write_text(f"user,film\n{user},{film}\n{linked}\n0,999\n")
    found = cli.json("predict", name, "--pairs", pairs)
    assert [row["probability"] for row in found] == [pytest.approx(best["probability"]), 1, None]
    pairs.write_text(f"source,target\nright:{film},left:{user}\nleft:0,left:1\n")
    found = cli.json("predict", name, "--pairs", pairs)
    assert [row["probability"] for row in found] == [pytest.approx(best["probability"]), 0]
    for step in ("fit", "embed"):
        cli(step, name)
        near = cli.json("similar", name, best["source"], "--where", "side=right", "--top", 15)
        assert [row["word"][:6] for row in near] == ["right:"] * 15
    assert "'film', 'left'" in cli.error("predict", name, "--where", "side=book")
    pairs.write_text(f"film,user,liked\n{film},{user},\n")
    [turned] = cli.json("predict", name, "--pairs", pairs, "--columns", "film,user")
    assert turned["probability"] == pytest.approx(best["probability"])
    pairs.write_text("film,user\n999,2\n")
    cli("load", pairs, "--name", name, "--add")
    assert cli.json("show", name, "right:999")["attributes"] == {"side": "film"}
    assert "no attribute 'kind'" in cli.error("similar", name, "left:0", "--where", "kind=x")
    pairs.write_text("source,target\nleft:0,left:1\n")
    assert "both sides" in cli.error("load", pairs, "--name", name, "--add")
    assert cli.json("load", pairs, "--name", name, "--add", "--no-bipartite")["added_edges"] == 1


def test_weights_that_may_be_amounts_or_totals_are_not_guessed(name, database):
    def add(*weights, **options):
        rows = list(zip("abc", "bca", weights, strict=False))
        database.load(name, rg.from_edges(rows), add=True, **options)
        return sorted(edges_of(database, name).values())

    database.load(name, rg.from_edges([("a", "b", 1), ("b", "c", 2), ("c", "a", 3)]), no_disc=True)
    assert add(10) == add(10) == add(1, 2, 3) == [2, 3, 11]
    with pytest.raises(rg.InputError, match="stored_pairs='replace'"):
        add(4, 5, 6)
    assert add(4, 5, 6, stored_pairs="replace") == [4, 5, 6]
    assert add(4, 5, 6, stored_pairs="add") == [8, 10, 12]


def test_a_pair_that_may_be_a_mirror_is_not_guessed(cli, name, tmp_path, database):
    first, later = [("a", "b", 10), ("b", "c", 3), ("c", "a", 4)], [("b", "a", 10), ("c", "b", 1)]
    database.load(name, rg.from_edges(first), no_disc=True)
    pd.DataFrame(later, columns=["from", "to", "weight"]).to_csv(path := tmp_path / "later.csv")
    adding = "load", path, "--name", name, "--add"
    assert "'a' and 'b' is stored already with the same weight" in (error := cli.error(*adding))
    assert "--stored-pairs mirror" in error
    cli(*adding, "--stored-pairs", "mirror")
    assert edges_of(database, name) == {("a", "b"): 10, ("a", "c"): 4, ("b", "c"): 4}


def test_a_node_is_placed_once_it_has_an_edge(name, database):
    network = nx.ring_of_cliques(6, 5)
    network.add_node(99)
    database.load(name, rg.from_edges(network), no_disc=True)
    old = database.fit(name)
    network.add_edges_from((99, other) for other in (11, 12, 13))
    database.load(name, whole := rg.from_edges(network), add=True)
    for found in (database.fit(name, new_only=True), rg.fit(whole, start=old, new_only=True)):
        assert found.settings["placed"] == 1
        assert int(rg.similar(found, "99")[0]["word"]) in range(10, 15)


def test_own_nodes_need_keys_only_within_a_label(cli, name, cypher, database):
    def watch(fans):
        cypher(
            """UNWIND $fans AS i UNWIND range(0, 3) AS k MERGE (u:Fan {id: i})
               MERGE (f:Show {id: 6 * (i % 2) + (i + k) % 6})
               MERGE (u)-[:SAW {stars: 1 + k}]->(f)""",
            fans=list(fans),
        )

    try:
        watch(range(20))
        copy = "load", "--cypher", SEEN, "--key", "id", "--name", name
        assert cli.json(*copy, "--no-disc")["words"] == 32
        cli("fit", name)
        before = edges_of(database, name)
        watch([20, 21])
        added = cli.json(*copy, "--add")
        assert (added["added_words"], added["added_edges"]) == (2, 8)
        assert before.items() < edges_of(database, name).items()
        cli("fit", name, "--new-only")
        cli("topics", name, "--count", 2)
        assert {row["target"][:5] for row in cli.json("predict", name)} == {"Show:"}
        like = "--neighbours", 3, "--relationship", "ALIKE", "--where", "labels=Show"
        assert cli.json("write-back", name, *like)["written"] == 34
        [row] = cypher(
            "MATCH ()-[:ALIKE]->(n) RETURN count(*) AS all, count(n:Show OR null) AS shows"
        )
        assert (row["all"], row["shows"]) == (102, 102)
        topics = "write-back", name, "--what", "topics", "--property", "taste"
        assert [cli.json(*topics)["written"] for _ in range(2)] == [34, 0]
        rows = cypher("MATCH (u:Fan) RETURN DISTINCT u.id % 2 AS half, u.taste AS taste")
        assert len(rows) == len({row["taste"] for row in rows}) == 2
        cypher("MATCH (f:Show {id: 0}) CREATE (:Fan {id: 3})-[:SAW {stars: 1}]->(f)")
        assert "repeats the 'id'" in cli.error(*copy, "--replace")
    finally:
        cypher("MATCH (n:Fan|Show) DETACH DELETE n")


def test_a_first_link_out_brings_that_radius_in_from_the_rim(name, database):
    network = nx.ring_of_cliques(6, 5).to_directed()
    network.add_edges_from((other, 99) for other in (11, 12, 13))
    database.load(name, rg.from_edges(network, keep_direction=True), no_disc=True)
    old = database.fit(name)
    network.add_edges_from((99, other) for other in range(5, 20))
    database.load(name, whole := rg.from_edges(network, keep_direction=True), add=True)
    before = old.to_frame().set_index("word")
    for found in (database.fit(name, new_only=True), rg.fit(whole, start=old, new_only=True)):
        after = found.to_frame().set_index("word")
        assert after.r_out["99"] < after.r_out.median()
        assert after.drop("99").equals(before.drop("99"))


def test_a_point_with_one_radius_stays_after_a_first_link_out(name, database, cypher):
    network = nx.cycle_graph(6, nx.DiGraph)
    network.add_edge(0, 99)
    database.load(name, rg.from_edges(network, keep_direction=True), no_disc=True)
    database.fit(name, method="poincare", epochs=2)
    database.load(name, rg.from_edges([(99, 3)], keep_direction=True), add=True)
    placed = "MATCH (w:Word {graph: $name}) RETURN count(w.poincare) AS count"
    assert cypher(placed, name=name) == [{"count": 7}]


def test_two_files_give_what_one_would_and_describe_old_nodes(cli, name, tmp_path, database):
    def file(stem, text):
        (path := tmp_path / f"{stem}.csv").write_text(text)
        return path

    first, later = "from,to\na,b\nb,c\nc,a\nc,d\n", "a,b\nb,e\n"
    nodes = file("nodes", "id,name,team,age\na,Ann,red,30\nd,Di,red,40\n")
    cli("load", file("first", first), "--edges", "--no-disc", "--name", name, "--nodes", nodes)
    adding = "load", file("later", f"from,to\n{later}"), "--name", name, "--add"
    assert "--stored-pairs add" in cli.error(*adding)
    cli(*adding, "--stored-pairs", "add")
    cli(*adding, "--nodes", file("changes", "id,name,team,city\nc,Cy,,\nd,,blue,Rome\n"))
    found = rg.to_networkx(database.word_graph(name))
    at_once = rg.to_networkx(rg.from_edges(file("both", first + later)))
    assert nx.utils.edges_equal(found.edges(data=True), at_once.edges(data=True))
    assert [found.nodes["d"][x] for x in ("label", "team", "age", "city")] == [
        "Di",
        "blue",
        40,
        "Rome",
    ]
    assert (found.nodes["c"]["label"], found.nodes["a"]["team"]) == ("Cy", "red")


def test_a_network_that_outgrows_its_disc_is_not_sent_to_match(cli, name, database):
    database.load(name, rg.from_edges(nx.karate_club_graph()))
    database.match(name)
    database.embed(name, dim=4)
    database.load(name, rg.from_edges([(0, "new")]), add=True)
    for verb in ("match", "topics"):
        assert f"Map it with `rhg-graph fit {name}`" in cli.error(verb, name)
    assert f"Run `rhg-graph embed {name}` to" in cli("similar", name, "0").err
    assert cli.json("embed", name)["words"] == cli.json("fit", name, "--epochs", 2)["words"] == 35


def test_run_can_ignore_the_weights(cli, tmp_path):
    running = "run", "sample-network", "--no-database", "--unweighted"
    found = cli.json(*running)["fit"]
    assert found["unweighted"] and "weight_decay" not in found
    assert "this graph is not" in cli.error(*running, "--output", tmp_path / "vectors.vec")


def test_added_codes_stay_text_as_the_stored_ones_are(name, tmp_path, database):
    (first := tmp_path / "first.csv").write_text("id,zip\na,01234\nb,90210\n")
    (later := tmp_path / "later.csv").write_text("id,zip\nb,90210\nc,90210\n")
    database.load(name, rg.from_edges([("a", "b")], nodes=first), no_disc=True)
    database.load(name, rg.from_edges([("b", "c")], nodes=later), add=True)
    assert database.word_graph(name).attributes["zip"] == ["01234", "90210", "90210"]
