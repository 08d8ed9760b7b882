import csv
import io
import tracemalloc

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhg_graph.core import limits
from rhg_graph.errors import InputError
from rhg_graph.io.edge_lists import Purpose
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.graph_readers import read_edges

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "null\tnan\t7.35\n007\tnull\t10\ncafé\tnan\t-0.5\n"
ROWS = [("null", "nan", 7.35), ("007", "null", 10), ("café", "nan", -0.5)]
COMMAS = CLEAN.replace("\t", ",")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.txt"

    def read(text, rated=False, **options):
        path.write_bytes(text.encode())
        table = read_edges(path, ReadOptions(**options), Purpose(rated=rated))
        columns = [[table.names[code] for code in side] for side in (table.first, table.second)]
        return list(zip(*columns, *([] if table.numbers is None else [table.numbers]), strict=True))

    return read


SAVED = {
    "tabs": CLEAN,
    "no last newline": CLEAN.rstrip(),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + COMMAS.replace("\n", "\n \n,,\n"),
    "commas": COMMAS,
    "padded": CLEAN.replace("\t", " , "),
    "spaces": CLEAN.replace("\t", "   "),
    "aligned tabs": CLEAN.replace("\t", "\t\t"),
    "tabs and spaces": CLEAN.replace("\t", " ", 2),
    "bars": CLEAN.replace("\t", "|"),
    "no-break spaces": CLEAN.replace("\t", "\u00a0"),
    "trailing separators": COMMAS.replace("\n", ",,\n"),
    "decimal commas": CLEAN.replace(".", ",").replace("\t", ";"),
    "quoted": '"null","nan","7,35"\n"007", "null",1e1\n"café",nan,"−0,5"\n',
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "comments": "% konect\n#about\n# a\tb\t1\n" + CLEAN.replace("10", "10 # checked"),
    "header": "Word 1\tWord 2\tHuman (mean)\n" + CLEAN,
    "title": "Ratings of 2024\n\n" + CLEAN,
    "title and header": "sep=,\nRatings, 2024\na,b,score\n" + COMMAS,
    "other order": "score,to,from\n7.35,nan,null\n10,null,007\n-.5,nan,café\n",
    "more columns": "word1,word2,POS,SimLex999,SD\n"
    + "".join(f"{a},{b},N,{rating},1.5\n" for a, b, rating in ROWS),
    "pandas": pd.DataFrame(ROWS, columns=["a", "b", "weight"]).to_csv(),
    "pandas without titles": pd.DataFrame(ROWS).to_csv(),
    "pandas without titles or index": pd.DataFrame(ROWS).to_csv(index=False),
    "pandas with unknown titles": pd.DataFrame(ROWS, columns=["x", "y", "w"]).to_csv(),
    "R's write.table": '"x" "y" "weight"\n'
    + "".join(f'"{at}" "{a}" "{b}" {weight}\n' for at, (a, b, weight) in enumerate(ROWS, 1)),
    "pandas' JSON": pd.DataFrame(ROWS, columns=["source", "target", "weight"]).to_json(),
    "a heading among the rows": CLEAN.replace("\n", "\n## Part 2\n", 1),
    "commented header": "# to from weight\n".replace(" ", "\t")
    + "".join(f"{b}\t{a}\t{weight}\n" for a, b, weight in ROWS),
    "a note of two lines": 'source,target,note,weight\nnull,nan,"a\n# b",7.35\n'
    + "007,null,,10\ncafé,nan,,-.5\n",
}


@pytest.mark.parametrize("rated", [False, True])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it(read, text, rated):
    assert read(text, rated=rated) == ROWS


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0 1\n1 2\n", [("0", "1"), ("1", "2")]),
        ("# SNAP\n0\t1\n1\t2\n", [("0", "1"), ("1", "2")]),
        ("node1,node2\nnode2,node3\n", [("node1", "node2"), ("node2", "node3")]),
        ("a,b,2020-01-31\nb,c,2021-02-01\n", [("a", "b"), ("b", "c")]),
        (
            "Alma, J.|Berg, K.\nBerg, K.|Cole, L.\n",
            [("Alma, J.", "Berg, K."), ("Berg, K.", "Cole, L.")],
        ),
        ('{"source": ["a", "b"], "target": ["b", "c"]}', [("a", "b"), ("b", "c")]),
        ('[{"source": "a", "target": "b", "note": NaN}]', [("a", "b")]),
        ("u v\nv w\nw x\n", [("u", "v"), ("v", "w"), ("w", "x")]),
        ('"","X1","X2"\n"1","a","b"\n', [("a", "b")]),
        ('"from" "to"\n"1" 5 6\n', [("5", "6")]),
        ("source_name,target_name\na,b\n", [("a", "b")]),
        ("0 1\n2 a\n1 3\n", [("0", "1"), ("2", "a"), ("1", "3")]),
        ("a,b\t# 2 sources\nb,c  # seen\n", [("a", "b"), ("b", "c")]),
        ('1,2 # seen\n"b","c" # seen\n', [("1", "2"), ("b", "c")]),
        ("# from to time\n1\t2\t1500000000\n", [("1", "2")]),
        ("%BIP\tposweighted\n1 1 3\n", [("left:1", "right:1", 3)]),
        ("% sym links\na b 2\n", [("a", "b", 2)]),
        ("*network a\n", [("*network", "a")]),
        ("(0, 0)\t(0, 1)\n", [("(0, 0)", "(0, 1)")]),
        ('[["source", "target"], ["a", "b"]]', [("a", "b")]),
        ("u v\n1 2\n", [("1", "2")]),
        ("0,1\ncat,dog\n", [("cat", "dog")]),
        (
            "play\t##ing\t1\n##ing\tsing\t2\n##ed\tplay\t3\n",
            [("play", "##ing", 1), ("##ing", "sing", 2), ("##ed", "play", 3)],
        ),
        ("%%a b\nb %%c\n", [("%%a", "b"), ("b", "%%c")]),
        ("x,Room # 1,5\ny,z,2 # a, b\n", [("x", "Room # 1", 5), ("y", "z", 2)]),
        ("a,b\n# a,c\nb,c\n", [("a", "b"), ("b", "c")]),
        (
            "new york\tparis\t{'weight': 2}\nboston\tsalem\t{'weight': 3}\n",
            [("new york", "paris", 2), ("boston", "salem", 3)],
        ),
        ('{"source": "a", "target": "b"}\n', [("a", "b")]),
        ('[{"to": 2, "from": "007", "weight": 2}]', [("007", "2", 2)]),
        ('["a", "b", 2]\n["b", "c", 3]\n', [("a", "b", 2), ("b", "c", 3)]),
        ("% asym positive\n1 2 3 1500000000\n", [("1", "2", 3)]),
        ("% sym unweighted\n1 2 1 1500000000\n", [("1", "2")]),
        (":START_ID(Cell),weight:int,:END_ID(Cell)\n101,7,102\n", [("101", "102", 7)]),
        (":START_ID(A),:END_ID(B),:TYPE\n1,1,IN\n", [("A:1", "B:1")]),
        ("Source Destination Timestamp\n1 2 1500000000\n", [("1", "2")]),
        ("# from to time\n1 2 1500000000\n", [("1", "2")]),
        ("year,user,film\n1999,1,2\n", [("1", "2")]),
        ("null,nan,1", [("null", "nan", 1)]),
        ("new york,los angeles\n", [("new york", "los angeles")]),
        ("Source,Target,Type\na,b,is a\n", [("a", "b")]),
        ("parent child\nanimal cat\n", [("cat", "animal")]),
        ("from to 2\nto go 3\n", [("from", "to", 2), ("to", "go", 3)]),
        ("#ai,#ml\ncat,#ai\n", [("#ai", "#ml"), ("cat", "#ai")]),
        ('"\tsaid\t1\n6"\t#\t2\n', [('"', "said", 1), ('6"', "#", 2)]),
        ("a;b;1,234\nb;c;2,5\n", [("a", "b", 1.234), ("b", "c", 2.5)]),
        ("a;b;1,234\nb;c;2.5\n", [("a", "b", 1234), ("b", "c", 2.5)]),
        ("a;b;1.234\nb;c;1.000,5\n", [("a", "b", 1234), ("b", "c", 1000.5)]),
    ],
)
def test_rows_that_look_like_something_else(read, text, rows):
    assert read(text) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "has no rows"),
        (";a;b;c\na;0;1;1\nb;1;0;0\nc;1;0;0\n", "is an adjacency matrix"),
        ("{'source': 'a', 'target': 'b'}\n", "looks like printed Python"),
        ("(1, 2)\n(2, 3)\n", "looks like printed Python"),
        ("a,b # 2 sources\n", "parted in two ways"),
        ("child,parent\nA,\nB,A\nC,A;B\n", "line 4: 'A;B' may be one parent or several"),
        ("staff_id,name,boss_id\n2,Ann,1\n", "unclear which columns hold the two names"),
        ("source,target\n", "has no rows"),
        (CLEAN + "a\tb\n", "line 4: expected 3 cells, but found 2"),
        ("a\tb\n" + CLEAN, "line 1: expected 3 cells, but found 2"),
        ("a,b,1\n" + CLEAN, "line 1: expected"),
        ("new york boston 1\na b 1\nb c 1\n", "line 1: expected"),
        ("null\tb\tn/a\n" + CLEAN, "line 1: 'n/a' is not a number"),
        ("null\tb\t7.3x\n" + CLEAN, "line 1: '7.3x' is not a number"),
        ("null\tb\t#DIV/0!\n" + CLEAN, "line 1: '#DIV/0!' is not a number"),
        ("null\tb\tabout 7.5\n" + CLEAN, "line 1: 'about 7.5' is not a number"),
        (CLEAN + "a\tb\t\n", "line 4: the number is missing"),
        (CLEAN + "\na\tb\tnan\n", "line 5: 'nan' is not a number"),
        ("a,b,w\n" + COMMAS + ",b,1\n", "line 5: a name is missing"),
        (COMMAS + '"a,b,1\n', "line 4: expected"),
        ("a,b,7,35\nb,c,1,5\n", "unclear which columns"),
        ("a;b;5\nb;c;1.200\n", "line 2: '1.200' may mean 1200 or 1.2"),
        ("a;b;5\nb;c;1,234\n", "line 2: '1,234' may mean 1.234 or 1234"),
        ("a b\t1\nb c\t2\n", "line 1.* can be parted in two ways"),
        ("from to\nto go\ngo from\n", "line 1.* may be a header or a row"),
        ("a " + "b" * 1001, "line 1.* longer than 1,000"),
        ("word " * 50_000, "unclear which columns"),
        ("a\0 \0b\0", "line 1, holds a NUL"),
        ("target,weight\na,1.5\n", "unclear which columns hold the two names"),
        ("source,target\ntarget,x\n", "line 1.* may be a header or a row"),
        ("a;x,b,1\na;x,c,2\n", "can be parted in two ways"),
        ("new york boston\na b\nb c\n", "line 1: expected 2 cells"),
        (CLEAN + "#a\tb\t1\n", "line 4.* may be a row or a comment.*comments=False"),
        ("a,b\n# c,b\n", "line 2.* may be a row or a comment"),
        ("a #\n# b\n", "their mark as a name"),
        ("a,Suite # B\n", "line 1.* may be a row or a comment"),
        ("a,b c 1.5\nd,e f 2\n", "can be parted in two ways.*separator"),
        ("head,relation,tail\na,is,b\n", "may be a header or a row"),
        ('{"ann": "bob", "cy": "dan"}', "give a list of rows"),
        ("from,to,n\na,b,1\nfrom,to,n\nb,c,2\n", "line 3 looks like a header"),
        ("Links, 2024\nsource,target\na,b\n", "line 1 may be a header.* title"),
        ("id,x,y,z\n1,2,3,4\n", "unclear which columns hold the two names.*columns"),
        ('<?xml version="1.0"?>\n<rows>\n<a b="c"/>', "looks like XML"),
        ("digraph G {\na -> b\n}", "looks like Graphviz"),
        ('{"source": "a", "target": "b"}\n{"source": "a"}', "line 2: a name is None"),
        ('{"source": "a", "target": "b"}\n{"sou', "line 2, is not JSON"),
        ("% sym dynamic\n1 2 -1 7\n", "additions and removals"),
    ],
    ids=lambda text: text[:30],
)
def test_faults_are_named_by_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_user_settles_an_unclear_header(read):
    text = "from to\nto go\ngo from\n"
    assert read(text, header=False) == [("from", "to"), *read(text, header=True)]
    assert read("0,1,2\n" + COMMAS, header=True) == ROWS


def test_a_faulty_first_row_is_no_header(read):
    with pytest.raises(InputError, match="may be a header or a row"):
        read("café\ttea\tseven\n" + CLEAN)


def test_the_user_settles_comments_separators_and_columns(read):
    assert read("a b\n#a b\n", comments=False) == [("a", "b"), ("#a", "b")]
    assert read("a,b # x\n#c,b\n", comments=True) == [("a", "b")]
    assert read("a,b c 1.5\n", separator="space") == [("a,b", "c", 1.5)]
    assert read("a:b\n", separator=":") == [("a", "b")]
    triples = "head,relation,tail,seen\na,is,b,2\nb,has,c,3\n"
    assert read(triples, columns="Head,tail") == [("a", "b"), ("b", "c")]
    assert read(triples, columns=[3, 1, 4]) == [("b", "a", 2), ("c", "b", 3)]
    assert read("a,,b,9\nc,,d,9\n", columns="1,3") == [("a", "b"), ("c", "d")]
    assert read("1 1\n", bipartite=True) == [("left:1", "right:1")]
    for columns, cause in (
        ("1,5", "no single column '5'"),
        ("1,1", "twice"),
        ("1", "two or three"),
    ):
        with pytest.raises(InputError, match=cause):
            read(triples, columns=columns)


def test_numbered_columns_leave_the_header_to_the_whole_row(read):
    assert read("user,film,stars\nann,up,3\n", columns="1,2") == [("ann", "up")]
    assert read("a\tis a\tb\nb\thas\tc\n", columns="1,3") == [("a", "b"), ("b", "c")]
    assert read("# user film stars\n1\t2\t3\n", columns="film,user") == [("2", "1")]
    with pytest.raises(InputError, match="may be a header or a row"):
        read("a,b,c,unknown\nb,c,d,1\n", columns="1,2")


def test_ratings_may_be_followed_by_each_raters_own(read):
    rows = [("cat", "dog", 6.5), ("cup", "sky", 1)]
    assert read("cat\tdog\t6.5\t6\t7\ncup\tsky\t1\t0\t1\t2\n", rated=True) == rows
    titled = "WORD1 WORD2 POS AVG_SCORE STD SCORES..\ncat dog N 6.5 .5 6 7\ncup sky N 1 1 0 1 2\n"
    assert read(titled, rated=True) == rows
    with pytest.raises(InputError, match="unclear which columns"):
        read("cat,dog,7,35\n", rated=True)


def test_comments_cost_little_memory_and_time_grows_with_the_text(read):
    tracemalloc.start()
    try:
        assert read("# a comment of some length\n" * 100_000 + "a b\n") == [("a", "b")]
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
    name = "x # " * 200 + 'y"'
    assert read(f"a\t{name}\n" * 50) == [("a", name)] * 50
    with pytest.raises(InputError, match="longer than 1,000"):
        read("a\t" + "x # " * 10_000 + '"\n')


def test_networkx_attributes(read):
    graph = nx.Graph([("a", "b", {"weight": 2.5, "colour": "red"}), ("b", "c", {})])
    assert read("\n".join(nx.generate_edgelist(graph))) == [("a", "b", 2.5), ("b", "c", 1)]


@pytest.mark.parametrize("separator", "\t ,")
def test_long_tables_keep_their_rows_and_line_numbers(read, separator):
    rows = [(f"w{i}", f"w{i % 7}", i) for i in range(12_000)]
    lines = [separator.join(map(str, row)) for row in rows]
    assert read("\n".join(lines)) == rows
    lines[9_000] += separator + "1"
    lines[9_001] = f"a{separator}1"  # together, the right number of cells
    with pytest.raises(InputError, match="line 9001: expected"):
        read("\n".join(lines))


def test_too_many_names_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORDS", 3)
    with pytest.raises(InputError, match="past the limit of 3 names"):
        read(CLEAN)


names = st.text("ab7 ,.\"'é猫", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(names, names, st.floats(-1e9, 1e9)), min_size=1, max_size=8),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_whatever_csv_writes_reads_back(read, rows, separator, quoting, header):
    text = io.StringIO()
    titles = [("source", "target", "weight")] * header
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(titles + rows)
    assert read(text.getvalue()) == rows
