"""Damaged files give a result or a one-line message. Set RHG_GRAPH_FUZZ_ROUNDS to try more."""

import os
import random
import warnings

import pytest

import rhg_graph as rg
from rhg_graph.evaluation.analogies import read_questions
from rhg_graph.evaluation.pair_sets import read_pairs
from rhg_graph.io.vector_readers import read_vectors

ROUNDS = int(os.environ.get("RHG_GRAPH_FUZZ_ROUNDS", "300"))
PIECES = [
    *(bytes([byte]) for byte in b"a1,;|\t \n\n\r\"'#%{}[]<>*:.-\\\0\xff"),
    *(b"from", b"to", b"id", b"parent", b"word", b" # ", b"0,1", b"nan", b"1e999", b"9" * 30),
    *("²\u00a0".encode(), b"\n\n", b'""', b"{}", b"null", b":ID(x)"),
]
TABLES = [
    b"a b\nb c\n",
    b"a\tb\t1\n#b\t#c\t2,5\n# note\nc\td\t3 # x\n",
    b'Title\n\n,source,target,weight,note\n0,"a,b",c,1.5,"x\ny"\n1,c,d,2,\n',
    b"id,name,parent,size\n1,a,,2\n2,b,1,3\n3,c,1|2,\n",
    b"a b {'weight': 2}\nb c {}\n",
    b"0,1,2\na,b,3\n",
    b"a b 2 1 3\nb c 2 1 2 3\n",
    b'{"source": "a", "target": 2, "weight": 1}\n{"id": "a", "target": [1]}\n',
    b'[["a", "b", 1], ["b", "c", 2]]',
]
NETWORKS = [
    b"% bip weighted\n% 2 1 2\n1 1 2 9\n1 2 3 9\n",
    b"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0.5\n3 2 1.5\n",
    b'*Vertices 3\n1 "a b" 0 0 box\n2 c\n*Arcs\n1 2 2\n*Edgeslist\n3 1 2\n',
    b'graph [\n node [ id 1 label "a" ]\n node [ id 2 ]\n edge [ source 1 target 2 value 4 ] ]\n',
    b'<graphml><graph><node id="a"/><edge source="a" target="b"/></graph></graphml>',
    b"[Term]\nid: a\nname: b ! c\nis_a: d {e=1}\nrelationship: f g\n",
    b"<x:a> <x:b> <x:c> .\n_:d <x:b> <x:a> .\n",
    b'{"nodes": [{"id": "a", "x": 1}, {"id": 2}], "links": [{"source": "a", "target": 2}]}',
]
VECTORS = [
    b"2 2\na 1 2\nb 3 4\n",
    b"a 1 2\n. . 3 4\n",
    b",word,d0,d1\n0,101,0.5,0.25\n1,b,1,2\n",
    b"token;0;1\na;0,5;1\n",
    b"2 1\na \0\0\x80?\nb \0\0\0@\n",
]
READERS = {
    "edges": (rg.from_edges, TABLES + NETWORKS),
    "hierarchy": (lambda path: rg.from_edges(path, directed=True), TABLES),
    "columns": (lambda path: rg.from_edges(path, columns="3,1", bipartite=True), TABLES),
    "header": (lambda path: rg.from_edges(path, header=True, comments=False), TABLES),
    "nodes": (lambda path: rg.from_edges([("a", "1")], nodes=path), TABLES),
    "pairs": (read_pairs, TABLES),
    "vectors": (read_vectors, VECTORS),
    "analogies": (read_questions, [b": kin\nman king woman queen\na,b,c,d\n"]),
}


def damaged(data, generator):
    for _ in range(generator.randint(1, 5)):
        at = generator.randint(0, len(data))
        piece = generator.choice([b"", b"", *generator.choices(PIECES, k=3)])
        data = data[:at] + piece + data[at + generator.choice([0, 0, 1, 1, 2, 9]) :]
    return data


@pytest.mark.parametrize("kind", READERS)
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path, kind):
    (read, samples), generator, outcomes = READERS[kind], random.Random(0), set()
    for _ in range(ROUNDS):
        data = damaged(generator.choice(samples), generator)
        (tmp_path / "file").write_bytes(data)
        try:
            with warnings.catch_warnings(action="ignore", category=rg.RhgWarning):
                read(tmp_path / "file")
            outcomes.add("read")
        except rg.InputError as error:
            assert "\n" not in str(error), data
            outcomes.add("refused")
        except Exception as error:
            error.add_note(repr(data))
            raise
    assert outcomes == {"read", "refused"}
