import pandas as pd
import pytest

import rhg_graph as rg

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def described(tmp_path):
    def described(text, edges=(("a", "b"),)):
        (tmp_path / "nodes").write_text(text.replace("/", "\n"))
        return rg.from_edges(list(edges), nodes=tmp_path / "nodes")

    return described


@pytest.mark.parametrize(
    "text",
    [
        'id,label,size/007,Bond,2/b,,/z,"Z, alone",1',
        "# nodes/size\tName\tId/2\tBond\t007/\t\tb/1\tZ, alone\tz",
        ',id,label,size/0,007,Bond,2/1,z,"Z, alone",1',
        'Who,What,How big/id,label,size/007,Bond,2/#x,old,3/z,"Z, alone",1',
        'key:ID,name,size:int/007,Bond,2/z,"Z, alone",1',
        '{"id": "007", "label": "Bond", "size": 2}/{"id": "z", "label": "Z, alone", "size": 1}',
        '{"007": {"label": "Bond", "size": 2}, "z": {"label": "Z, alone", "size": 1}}',
    ],
)
def test_a_table_of_nodes_labels_them_and_adds_the_isolated(described, text):
    frame, edges = (
        pd.DataFrame({"label": ["Bond", "Z, alone"], "size": [2, 1]}, ["007", "z"]),
        [("007", "b")],
    )
    in_memory = (rg.from_edges(edges, nodes=x) for x in (frame, frame.to_dict("index")))
    for graph in (described(text, edges), *in_memory):
        assert (graph.words, graph.labels) == (["007", "b", "z"], ["Bond", None, "Z, alone"])
        assert graph.attributes == {"size": [2, None, 1]}


@pytest.mark.parametrize(
    "text", ["iata,label,id/a,A,1", "label,name/A,a", '"name" "label"/"1" "a" "A"', "a\tA"]
)
def test_the_nodes_are_in_the_column_that_names_them(described, text):
    assert described(text).labels == ["A", None]


@pytest.mark.parametrize(
    "text",
    [
        ",user_id,city/0,1,Paris/1,2,Rome",
        "Unnamed: 0,userId,city/0,1,Paris/1,2,Rome",
        '"","city","user_id"/"1","Rome",2/"2","Paris",1',
        '"user_id" "city"/"1" 2 "Rome"/"2" 1 "Paris"',
        ",user,city/0,1,Paris/1,2,Rome",
        "index,user,city/0,1,Paris/1,2,Rome",
        "...1,user_id,city/1,2,Rome/2,1,Paris",
        ",city/1,Paris/2,Rome",
        "id,city/1.0,Paris/2.0,Rome",
    ],
)
def test_an_index_is_the_key_only_where_nothing_else_is(described, text):
    graph = described(text, [(1, 2)])
    assert (graph.words, graph.attributes) == (["1", "2"], {"city": ["Paris", "Rome"]})


def test_a_frame_and_its_parquet_know_their_index_too(tmp_path):
    frame = pd.DataFrame({"user_id": [1, 2], "city": ["Paris", "Rome"]})
    for nodes in frame, frame.set_index("user_id"), frame.set_axis([2, 1]):
        nodes.to_parquet(tmp_path / "a.parquet")
        for given in nodes, tmp_path / "a.parquet":
            assert rg.from_edges([(1, 2)], nodes=given).attributes == {"city": ["Paris", "Rome"]}


def test_two_columns_that_both_name_the_nodes_are_asked_about(described):
    with pytest.raises(rg.InputError, match=r"column 2 or 1.*Title the right one :ID"):
        described(",user,city/1,2,Rome/2,1,Paris", [(1, 2)])
    assert described(",:ID,city/1,2,Rome/2,1,Paris", [(1, 2)]).attributes["city"][0] == "Paris"


@pytest.mark.parametrize("separator", "\t,")
def test_two_columns_without_a_header_are_labels_or_classes(described, separator):
    graph = described("a,Pacific/b,Europe/c,Europe".replace(",", separator))
    assert (graph.labels, graph.attributes) == (None, {"class": ["Pacific", "Europe", "Europe"]})
    assert described("c,0/a,0/b,1".replace(",", separator)).attributes == {"class": [0, 1, 0]}
    assert described("1,a/2,b".replace(",", separator), [(2, 3)]).labels == ["a", "b", None]


@pytest.mark.parametrize("missing", ["NA", "N/A", "NaN", "NULL", "#N/A", r"\N", ""])
def test_a_missing_number_leaves_the_column_numbers(tmp_path, missing):
    (tmp_path / "a.csv").write_text(f'id,size,land\na,"1,200",NA\nb,{missing},EU\nc,7,NA\n')
    found = rg.from_edges([("a", "b")], nodes=tmp_path / "a.csv").attributes
    assert found == {"land": ["NA", "EU", "NA"], "size": [1200, None, 7]}


@pytest.mark.parametrize("total", ["Total", "Grand total:", "SUM"])
def test_a_row_of_totals_is_no_node(described, total):
    with pytest.warns(rg.RhgWarning, match="line 4 is left out, as a row of totals"):
        assert described(f"id,size/a,1/b,2/{total},3").words == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,label/x,y", "none of the graph's nodes"),
        ("id,label/a,x/a,y", "line 3: 'a' was described otherwise"),
        ("id,label/a,x/b,x,y", "line 3: expected 2 cells"),
        ("id,x,x/a,1,2", "two columns titled 'x'"),
        ("a,x,y/b,x,y", "no header"),
        ("ZED,Asia/A,Peru/B,Chad", "no header"),
        ("zed,Zed/a,Ann/yan,Yan", "no header"),
    ],
)
def test_a_faulty_table_of_nodes_is_named(described, text, cause):
    with pytest.raises(rg.InputError, match=cause):
        described(text)
