"""A table gives its graph, or a refusal whose advice gives it. Nothing is guessed."""

import ast
import gzip
import re
from collections import Counter

import pandas as pd
import pytest

import rhg_graph as rg
from rhg_graph.evaluation.pair_sets import read_pairs
from rhg_graph.io import table_readers
from rhg_graph.io.formats import ReadOptions
from tests.io.saved_tables import outcome, saved

pytestmark = pytest.mark.filterwarnings("error::rhg_graph.errors.RhgWarning")


def edges(graph):
    rows = rg.to_networkx(graph).edges(data="pmi")
    return " ".join(sorted("-".join(sorted((a, b))) + f"*{x:g}" * (x != 1) for a, b, x in rows))


def advice(error):
    found = re.findall(
        r"\b(\w+)=(True|False|'[^']*')", str(error).rpartition("'. ")[2] or str(error)
    )
    return [{key: ast.literal_eval(value)} for key, value in found]


def test_saved_tables_are_right_or_refused(tmp_path):
    files = (saved(tmp_path, seed) for seed in range(400))
    counts = Counter((file.is_ordinary, outcome(file)) for file in files)
    assert not counts[True, "wrong"] and not counts[False, "wrong"]
    assert not counts[True, "refused"]
    assert counts[True, "right"] > 3 * counts[True, "right with a flag"] > 0


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize(
    ("text", "readings"),
    [
        (
            "follower,followee/ann,bob/bob,cy",
            ["ann-bob bob-cy", "ann-bob bob-cy followee-follower"],
        ),
        ("gene1,gene2/TP53,MDM2", ["MDM2-TP53", "MDM2-TP53 gene1-gene2"]),
        ("word,synonym/synonym,word/a,word", ["a-word synonym-word"] * 2),
        ("0,1/1,2/2,0", ["0-2 1-2", "0-1 0-2 1-2"]),
        ("0,1,2/5,6,7", ["5-6*7", "0-1*2 5-6*7"]),
        (
            "userId,movieId,rating/1,1,4/1,2,3",
            ["left:1-right:1*4 left:1-right:2*3", "1-2*3"],
        ),
        ("citing,cited/1,2/2,3", ["left:1-right:2 left:2-right:3", "1-2 2-3"]),
        ("1,2,1082040961/3,4,1082155839", ["1-2*1.08204e+09 3-4*1.08216e+09", "1-2 3-4"]),
        ("a,b,1999/b,c,2004", ["a-b*1999 b-c*2004", "a-b b-c"]),
        ("0,5,6/1,6,7/2,7,8/3,8,9", ["0-5*6 1-6*7 2-7*8 3-8*9", "5-6 6-7 7-8 8-9"]),
        ("from,to,flights/a,b,7", ["a-b*7", "a-b"]),
        ("source,target,score,rating/a,b,2,3", ["a-b*2", "a-b*3", "a-b"]),
        ("id,name,parent_name,parent_id/2,dog,pet,1", ["dog-pet", "1-2"]),
        ("source,target,from,to/a,b,c,d", ["a-b", "a-d", "b-c", "c-d"]),
        ("a,likes,b/b,likes,c", ["a-b b-c"]),
        (
            "1,10,11/2,11,12/3,10,12/4,12,13",
            ["1-10*11 10-3*12 11-2*12 12-4*13", "10-11 10-12 11-12 12-13"],
        ),
        ("source,target,passengers,n/a,b,200,3", ["a-b*3", "a-b*200", "a-b"]),
        ("a,b/#c,b", ["a-b", "#c-b a-b"]),
    ],
)
def test_each_advice_gives_one_of_the_readings(read, text, readings, separator):
    text = text.replace(",", separator).replace("/", "\n")
    with pytest.raises(rg.InputError) as refusal:
        read("a.txt", text)
    assert text.split(separator)[0] in str(refusal.value) or "#c" in str(refusal.value)
    assert [edges(read("a.txt", text, **flag)) for flag in advice(refusal.value)] == readings


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("origin,dest/JFK,LAX/LAX,SFO", "JFK-LAX LAX-SFO"),
        ("user_a,user_b/1,2/2,3", "1-2 2-3"),
        ("source,child,parent/wiki,dog,pet", "dog-pet"),
        ("start,end,source,target/1990,1999,a,b", None),
        ("start,end,source,target,weight/1990,1999,a,b,2", "a-b*2"),
        ("person,firm,from,to/ann,acme,2001-01-01,2004-01-01", "acme-ann"),
        ("source,target/1,2.0/2,3.0/3,1.0", "1-2 1-3 2-3"),
        ("1.000000000000000000e+00,2.000000000000000000e+01/2.0,1.0", "1-2 1-20"),
        ("id,follower,followee/1,ann,bob/2,bob,cy", "ann-bob bob-cy"),
        ("from,to/99999,1e+05/100000,3", "100000-3 100000-99999"),
        ("source,target/------,------/a,b", "a-b"),
        ("source,target/1.0,1.5/1.5,2.0", "1.0-1.5 1.5-2.0"),
    ],
)
def test_what_the_file_settles_is_read(read, text, expected, separator):
    text = text.replace(",", separator).replace("/", "\n")
    if expected is None:
        with pytest.raises(rg.InputError, match="columns='source,target'"):
            read("a.txt", text)
    else:
        assert edges(read("a.txt", text)) == expected


@pytest.mark.parametrize("titles", ["citing,cited", "Sender,Recipient"])
def test_titles_that_no_list_knows_are_no_edge_in_a_long_table(read, titles):
    codes = "".join(f"\nU{at % 97},U{at % 89}" for at in range(4_000))
    assert len(read("a.csv", titles + codes)) == 97
    words = codes.translate(str.maketrans("0123456789U", "etaoinshrd" + titles[0]))
    with pytest.raises(rg.InputError, match="line 1 may be a header or a row"):
        read("a.csv", titles + words)
    assert len(read("a.csv", titles + words, header=True)) == 97


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("staff_id,name,boss_id/1,Ann,2/2,Bob,3", "columns='staff_id,boss_id'"),
        ("# userId movieId rating/1 1 4/1 3 4", "may be one node or two"),
        ("user,item/1,1/2,x5", "may be one node or two"),
        ("source,target/1,2/2,NA/3,NA", "'NA' stands among numbers"),
        ("1 2 0/3 4 1082155839/4 5 1.082040961e+09", "a weight or a time"),
        ("root,admin/" + "/".join(f"u{at},u{at + 1}" for at in range(30)), "a header or a row"),
    ],
    ids=range(6),
)
def test_the_refusal_names_the_doubt(read, text, cause):
    with pytest.raises(rg.InputError, match=cause):
        read("a.txt", text.replace("/", "\n"))


def test_a_frames_own_ids_are_no_nodes():
    frame = pd.DataFrame({"edge_id": [1, 2, 3], "u": [5, 6, 7], "v": [6, 7, 5]})
    assert edges(rg.from_edges(frame)) == "5-6 5-7 6-7"


def test_the_separator_is_asked_for(read):
    with pytest.raises(rg.InputError) as refusal:
        read("a.txt", "a b 1,5\nb c 2,5")
    assert advice(refusal.value) == [{"separator": "comma"}, {"separator": "space"}]
    assert edges(read("a.txt", "a b 1,5\nb c 2,5", separator="space")) == "a-b*1.5 b-c*2.5"


def test_the_command_takes_its_own_advice(cli, name, tmp_path):
    (path := tmp_path / "a.csv").write_text("citing,cited\n1,2\n2,3\n")
    assert "--no-bipartite" in cli.error("load", path, "--edges", "--name", name)
    assert "3 nodes" in cli("load", path, "--edges", "--name", name, "--no-bipartite").err


def test_a_workbook_gives_its_sheets(tmp_path):
    links = pd.DataFrame({"source": [1, 2], "target": ["007", 1], "weight": [0.1 + 0.2, 1e-9]})
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        pd.DataFrame({"id": [1], "name": ["One"]}).to_excel(book, sheet_name="Nodes", index=False)
        links.to_excel(book, sheet_name="Links", startrow=1)
    with pytest.raises(rg.InputError, match=r"'Nodes', 'Links'. Choose one with sheet"):
        rg.from_edges(path)
    graph = rg.from_edges(path, sheet="links", nodes=path)
    assert (edges(graph), graph.labels) == (edges(rg.from_edges(links)), [None, "One", None])
    links.to_excel(path)
    assert read_pairs(path, ReadOptions()).second == ["007", "1"]
    path.write_text("no workbook")
    with pytest.raises(rg.InputError, match="cannot be read as a spreadsheet"):
        rg.from_edges(path)


def assert_past_the_limit(file, start, filling, limit):
    # What follows the filling is damaged, and would be refused as such.
    eighth = gzip.compress(filling * (limit // 8), 1)
    file.write_bytes(gzip.compress(start) + eighth * 13 + b"damaged")
    with pytest.raises(rg.InputError, match=f"past the limit of {limit:,} characters"):
        rg.from_edges(file)
    with pytest.raises(rg.InputError, match=f"past the limit of {limit:,} characters"):
        rg.word_graph(file, text_field="text")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.jsonl.gz", b'{"source": "a", "target": "b", "text": "'),
        ("a.csv.gz", b"source,target,text\na,b,"),
    ],
)
def test_a_row_past_the_limit_is_refused_before_the_rest_is_read(tmp_path, name, start):
    assert_past_the_limit(tmp_path / name, start, b"x", 134_217_728)


@pytest.mark.parametrize(("start", "filling"), [(b"[", b" "), (b"", b"\n")])
def test_blanks_in_json_count_towards_the_limit(tmp_path, monkeypatch, start, filling):
    assert table_readers.LONGEST_ROW == 134_217_728
    monkeypatch.setattr(table_readers, "LONGEST_ROW", 1 << 23)
    assert_past_the_limit(tmp_path / "a.json.gz", start, filling, 1 << 23)
