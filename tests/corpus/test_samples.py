from pathlib import Path

import networkx as nx
import pytest

import rhg_graph as rg


@pytest.mark.parametrize(
    ("source", "kind", "node"),
    [
        ("sample-news", "words", "police"),
        ("sample-network", "network", "Valjean"),
        ("sample-hierarchy", "hierarchy", "mammal.n.01"),
    ],
)
def test_a_sample_loads_by_its_name_alone(cli, name, source, kind, node):
    assert cli.json("load", source, "--name", name)["kind"] == kind
    assert cli.json("show", name, node)["degree"] > 0


def test_the_network_is_that_of_networkx():
    ours = rg.to_networkx(rg.from_edges("sample-network"))
    assert nx.utils.edges_equal(ours.edges, nx.les_miserables_graph().edges)


def test_a_file_with_a_samples_name_is_pointed_out_and_can_be_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sample-network").write_text("source,target\na,b\nb,c\n")
    with pytest.warns(rg.RhgWarning, match=r"say \./sample-network"):
        assert len(rg.from_edges("sample-network")) == 77
    assert rg.from_edges("./sample-network").words == ["a", "b", "c"]
    assert rg.from_edges(Path("sample-network")).words == ["a", "b", "c"]


def test_a_graph_is_not_counted_as_text():
    with pytest.raises(rg.InputError, match="Try sample-news"):
        rg.word_graph("sample-network")
