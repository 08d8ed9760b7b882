"""No output replaces a file that was given to be read."""

import gzip
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import rhg_graph as rg

EDGES = "source,target\n" + "".join(f"n{a},n{b}\n" for a, b in nx.karate_club_graph().edges)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, topic_corpus):
    (folder := tmp_path / "secret project").mkdir()
    monkeypatch.chdir(folder)
    Path("mine.csv").write_text(EDGES)
    Path("names.csv").write_text("id,label\nn0,Zero\n")
    Path("texts/deep").mkdir(parents=True)
    shutil.copy(topic_corpus, "texts/deep/a.txt")
    return folder


@pytest.fixture
def refused(cli):
    def check(file, *command):
        before = Path(file).read_bytes()
        message = cli.error(*command)
        assert Path(file).read_bytes() == before
        assert "would replace a source" in message or "is not a backup" in message

    return check


@pytest.fixture
def network(cli, name):
    cli("load", "mine.csv", "--edges", "--nodes", "names.csv", "--name", name, "--no-disc")
    return name


def export(name, file, what="nodes"):
    return "export", name, "--what", what, "--output", file


def test_a_source_is_known_by_any_name(network, refused, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("soft.csv").symlink_to(folder / "mine.csv")
    Path("hard.csv").hardlink_to(folder / "names.csv")
    shutil.copytree(folder, "copy")
    for file in (folder / "mine.csv", "secret project/names.csv", "soft.csv", "hard.csv"):
        refused(file, *export(network, file))
    refused("copy/mine.csv", *export(network, "copy/mine.csv"))
    (folder / "mine.csv").unlink()
    (folder / "mine.csv").write_text(EDGES + "saved,again\n")
    refused("soft.csv", *export(network, "soft.csv"))


def test_other_files_and_earlier_outputs_are_replaced(cli, network, tmp_path):
    (tmp_path / "mine.csv").write_text("only a namesake")
    Path("mine.csv").rename("moved.csv")
    for file in (tmp_path / "mine.csv", "mine.csv", "new.csv"):
        cli(*export(network, file))
        cli(*export(network, file, "bpmi"))
        assert Path(file).read_text().startswith("source,target")
    assert "a source" in cli.error(*export(network, "moved.csv"))


def test_another_graphs_source_is_spared_unless_it_is_our_output(cli, network, finished, refused):
    refused("mine.csv", *export(finished, "mine.csv"))
    cli(*export(finished, "edges.csv", "bpmi"))
    cli("load", "edges.csv", "--edges", "--name", network, "--replace", "--no-disc")
    refused("edges.csv", *export(network, "edges.csv"))
    cli(*export(finished, "edges.csv", "bpmi"))


def test_a_folders_files_and_links_are_spared(cli, name, refused):
    Path("far.txt").write_text("cat dog")
    Path("texts/link.txt").symlink_to("../far.txt")
    Path("stop.txt").write_text("bus")
    for file in ("texts/b.svg", "texts/v.words.txt"):
        Path(file).write_text("cat dog")
    counting = "--min-count", 1, "--stop-words", "numbers,stop.txt", "--format", "text"
    cli("run", "texts", "--name", name, *counting, "--dim", 4)
    for file in ("texts/deep/a.txt", "far.txt", "stop.txt"):
        refused(file, *export(name, file, "vectors"))
    refused("texts/v.words.txt", *export(name, "texts/v.npy", "vectors"))
    refused("texts/b.svg", "plot", name, "--output", "texts/b.svg")
    refused("texts/b.svg", "stats", name, "--plot", "texts/b.svg")
    for _ in range(2):
        cli(*export(name, "texts/new.txt", "vectors"))


def test_outputs_in_a_folder_of_texts_are_not_read_as_its_text(cli, name):
    words = rg.word_graph("texts", min_count=1).words
    for file in ("texts/v.vec", "texts/v.vec", "texts/deep/v.npy"):
        cli("run", "texts", "--name", name, "--min-count", 1, "--replace", "--output", file)
    cli("plot", name, "--output", "texts/map.html")
    cli(*export(name, "texts/nodes.csv"))
    with pytest.warns(rg.RhgWarning, match="own outputs, .*: 5. To read one, name it"):
        assert rg.word_graph("texts", min_count=1).words == words
    assert "0" in rg.word_graph("texts/v.vec", min_count=1).words


def test_what_later_steps_read_is_spared(cli, name, loaded, refused):
    Path("guide.vec").write_text("2 2\ncat 1 0\ndog 0 1\n")
    cli("match", loaded, "--guide", "guide.vec")
    cli("embed", loaded, "--dim", 4)
    refused("guide.vec", *export(loaded, "guide.vec", "vectors"))
    Path("more.csv").write_text("source,target\nnew,n0\n")
    cli("load", "mine.csv", "--edges", "--directed", "--name", name, "--replace")
    cli("load", "more.csv", "--name", name, "--add")
    for file in ("mine.csv", "more.csv"):
        refused(file, *export(name, file))


def test_run_refuses_before_it_stores_anything(cli, name, refused, topic_pairs):
    shutil.copy(topic_pairs, "pairs.tsv")
    shutil.copy("texts/deep/a.txt", "v.words.txt")
    Path("guide.vec").write_text("2 2\ncat 1 0\ndog 0 1\n")
    for file, *given in (
        ("mine.csv", "mine.csv", "--edges", "--no-database"),
        ("names.csv", "mine.csv", "--edges", "--nodes", "names.csv"),
        ("texts/deep/a.txt", "texts"),
        ("pairs.tsv", "texts", "--pairs", "pairs.tsv"),
        ("guide.vec", "texts", "--guide", "guide.vec"),
    ):
        refused(file, "run", *given, "--name", name, "--output", file)
    refused("v.words.txt", "run", "v.words.txt", "--name", name, "--output", "v.npy")
    assert "no graph named" in cli.error("stats", name)


def test_standard_input_that_is_a_file_is_spared(name, connection, refused):
    with Path("mine.csv").open() as file:
        command = "-m", "rhg_graph", "load", "-", "--edges", "--no-disc", "--name", name
        subprocess.run([sys.executable, *command], stdin=file, check=True)
    refused("mine.csv", *export(name, "mine.csv"))


def test_a_graph_in_memory_knows_its_source(name, refused):
    Path("edges.svg").write_text(EDGES.replace(",", " ").partition("\n")[2])
    with rg.Database() as database:
        database.load(name, rg.from_edges("mine.csv"), no_disc=True)
    refused("mine.csv", *export(name, "mine.csv"))
    with pytest.raises(rg.InputError, match="a source"):
        rg.plot(rg.match(rg.from_edges("edges.svg")), "edges.svg")


def test_an_earlier_releases_graph_spares_its_sources_name(cli, cypher, network, refused):
    cypher("MATCH (g:Graph {name: $g}) REMOVE g.source_marks", g=network)
    refused("mine.csv", *export(network, "mine.csv"))
    for _ in range(2):
        cli(*export(network, "texts/mine.csv"))
    listed = "mine.csv, texts and 3 more"
    cypher("MATCH (g:Graph {name: $g}) SET g.source = $listed", g=network, listed=listed)
    Path("texts/rows.csv").write_text("text")
    refused("texts/rows.csv", *export(network, "texts/rows.csv"))


def test_a_backup_keeps_the_marks_and_names_no_folder(cli, network, refused):
    cli("backup", network, "--output", "b.rhg")
    assert b"secret" not in gzip.decompress(Path("b.rhg").read_bytes())
    cli("restore", "b.rhg", "--replace")
    refused("names.csv", *export(network, "names.csv"))


def test_a_backup_replaces_only_a_backup(cli, network, refused):
    Path("notes.rhg").write_bytes(gzip.compress(b'{"notes": 1}\n'))
    for file in ("texts/deep/a.txt", "mine.csv", "notes.rhg"):
        refused(file, "backup", network, "--output", file)
    shutil.copy(Path(__file__).parents[1] / "formats/format1.rhg", "old")
    Path("empty").touch()
    for file in ("old", "old", "empty"):
        cli("backup", network, "--output", file)
        assert cli.json("restore", file, "--replace")["name"] == network
