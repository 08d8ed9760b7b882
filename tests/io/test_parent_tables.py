import pandas as pd
import pytest

import rhg_graph as rg

pytestmark = pytest.mark.filterwarnings("error")


def links(tree):
    return sorted(rg.to_networkx(tree).edges)


@pytest.fixture
def tree(read):
    return lambda text, **options: read("a.csv", text.replace("/", "\n"), directed=True, **options)


def test_a_table_of_ids_names_and_parents(tree):
    found = tree("id,name,parent/2,dog,1/4,pug,2")
    assert (links(found), found.labels) == ([("2", "1"), ("4", "2")], [None, "dog", "pug"])
    frame = pd.DataFrame({"id": [1, 2], "parent": [None, 1], "label": ["7", "b"], "legs": [0, 4]})
    for found in rg.from_edges(frame, directed=True), tree(frame.to_csv(index=False)):
        assert (links(found), found.labels) == ([("2", "1")], ["7", "b"])
        assert found.attributes == {"legs": [0, 4]}


@pytest.mark.parametrize(
    "text",
    [
        "parent,child/,1/1,2",
        "id,parent_id/1,NULL/2,1",
        "id,parent_id/1,0/2,1",
        "id,parent_id/1,0.0/2,1.0",
        "id,name,parent/1,a,-1/2,b,1",
        "id,name,parent/1,a,/2,b,a",
        "tax_id,name,parent_tax_id/1,a,/2,b,1",
        "category_id,title,parent_id/1,a,0/2,b,1",
        "staff_id,boss_id/1,/2,1",
        "category,subcategory/1,2",
        "id,parents/1,()/2,\"('1',)\"",
        'id,parents/1,character(0)/2,"c(""1"")"',
        "id,boss/1,NULL/2,1",
        "parent_name,child_name/1,2",
        "parent_firm,subsidiary/1,2/1,2",
        "id,parents/1,[]/2,['1']",
        "id,parents/1,[]/2,[1]",
        "id,parents/1,{}/2,{1}",
        'id,parents/1,set()/2,"[""1""]"',
        '{"id": 1, "parents": []}/{"id": 2, "parents": [1]}',
    ],
)
def test_ways_to_give_a_parent_and_to_mark_a_root(tree, text):
    found = tree(text)
    assert (found.words, links(found)) == (["1", "2"], [("2", "1")])


def test_a_row_of_totals_is_no_root(tree):
    with pytest.warns(rg.RhgWarning, match="line 4 is left out"):
        assert tree("id,parent,size/a,,1/b,a,2/Total,,3").words == ["a", "b"]
    assert tree("id,parent/a,Total/b,Total/Total,").words == ["Total", "a", "b"]


def test_brackets_may_be_part_of_a_name_and_spellings_may_be_mixed(tree):
    assert links(tree("child,parent/a,[unclassified]")) == [("a", "[unclassified]")]
    found = tree("id,name,parent/2,dog,/7,beagle,dog/9,husky,2.0")
    assert links(found) == [("7", "2"), ("9", "2")]


def test_zero_is_a_parent_where_it_is_a_node(tree):
    assert links(tree("id,parent_id/0,/1,0")) == links(tree("child,parent/1,0")) == [("1", "0")]


@pytest.mark.parametrize("several", ["B|C", "\"['B', 'C']\"", '"{B,C}"', '"[B, C]"', "[B C]"])
def test_a_row_may_name_no_parent_or_several(tree, several):
    found = tree(f"child,parent/A,/B,A/D,{several}/E,")
    assert (links(found), found.words) == ([("B", "A"), ("D", "B"), ("D", "C")], list("ABCDE"))
    assert ("x", "a|b") in links(tree("child,parent/x,a|b/a|b,c"))


@pytest.mark.parametrize(
    ("text", "cause", "mended"),
    [
        ("child,parent/US,NA", "line 2: 'NA' may be a node or mark a root", "/NA,"),
        ("child,parent/x,a|b", "line 2: 'a|b' may be one parent or several", "/a|b,"),
        ("id,name,parent/1,a,/2,a,1/3,b,a", "line 4: 'a' is the label of 2 nodes", None),
        ("id,name,parent_name/1,a,r/2,a,s", "line 3: 'a' was described otherwise", None),
    ],
)
def test_a_parent_in_doubt_is_refused(tree, text, cause, mended):
    with pytest.raises(rg.InputError, match=cause.replace("|", r"\|")):
        tree(text)
    assert not mended or links(tree(text + mended)) == [tuple(text.split("/")[1].split(","))]


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize(
    "more",
    [
        "id,name,parent\n7,beagle,dog",
        "id,name,parent\n7,husky,2.0",
        "child,parent\n7,dog",
        "7\t2.0",
    ],
)
def test_an_addition_finds_its_parent_as_a_first_load_does(cli, name, tmp_path, more):
    (path := tmp_path / "a.csv").write_text("id,name,parent\n1,animal,\n2,dog,1\n")
    cli("load", path, "--edges", "--directed", "--name", name)
    path.write_text(more)
    cli("load", path, "--name", name, "--add")
    with rg.Database() as database:
        assert links(database.word_graph(name)) == [("2", "1"), ("7", "2")]


PATHS = ["Tools", "Tools > Saws", "Tools > Saws > Other, Parts", "Tools > Files", "Toys > Saws"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("\n".join(PATHS), {}),
        ("# Version: 1\n" + "".join(f"{at} - {x}\n" for at, x in enumerate(PATHS)), {}),
        (pd.DataFrame({"category": PATHS[2:]}).to_csv(index=False), {}),
        ("Aisle\n" + "\n".join(PATHS[2:]), {"header": True}),
        (pd.DataFrame({"sku": 7, "shelf": PATHS}).to_csv(index=False), {"format": "paths"}),
        ("\n".join(PATHS).replace(" > ", ">"), {"format": "paths"}),
    ],
)
def test_paths_are_a_hierarchy_whose_keys_are_whole_paths(read, text, options):
    found = read("a.txt", text, **options)
    assert links(found) == sorted((x, x.rpartition(" > ")[0]) for x in PATHS[1:])
    assert found.labels == ["Tools", "Files", "Saws", "Other, Parts", "Toys", "Saws"]


def test_paths_that_may_be_edges_are_asked_about(read):
    with pytest.raises(rg.InputError, match="format='paths' or separator='>'"):
        read("a.txt", "a > b\nb > c\n")
    assert read("a.txt", "a > b\nb > c\n", separator=">").words == ["a", "b", "c"]
    with pytest.raises(rg.InputError, match="format='paths' or columns='1,2'"):
        read("a.txt", "ann\ta > b\nann\ta > c\n")
    assert len(read("a.txt", "ann\ta > b\nann\ta > c\n", columns="1,2")) == 3


def dump(*rows):
    return "".join("\t|\t".join(row) + "\t|\n" for row in rows)


def test_ncbis_dumps(read, tmp_path):
    nodes = dump(("1", "1", "no rank", "", "8"), ("2", "1", "domain", "", "0"))
    (names := tmp_path / "names.dmp").write_text(
        dump(
            ("1", "all", "", "synonym"),
            ("1", "root", "", "scientific name"),
            ("2", '"Monera" Haeckel, 1866', "", "authority"),
            ("2", "Bacteria", "Bacteria <bacteria>", "scientific name"),
        )
    )
    found = read("nodes.dmp", nodes, nodes=names)
    assert (links(found), found.labels) == ([("2", "1")], ["root", "Bacteria"])
    assert found.attributes == {"rank": ["no rank", "domain"]}
