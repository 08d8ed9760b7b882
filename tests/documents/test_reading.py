import gzip
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rhg_graph as rg
from rhg_graph.documents.terms import cut_into_passages
from tests.fixtures.documents import planted_documents

FRAME = planted_documents(60)
SAVERS = {
    "a.csv": lambda path: FRAME.to_csv(path, index=False),
    "index.csv": lambda path: FRAME.to_csv(path, sep=";", encoding="utf-8-sig"),
    "a.tsv.gz": lambda path: FRAME.to_csv(path, sep="\t", index=False, lineterminator="\r\n"),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.json": lambda path: FRAME.to_json(path, orient="records"),
    "a.parquet": FRAME.to_parquet,
    "a.xlsx": lambda path: FRAME.to_excel(path, index=False),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_table_gives_one_graph_however_it_was_saved(name, tmp_path):
    SAVERS[name](tmp_path / name)
    graph = rg.from_documents(tmp_path / name, text_field="text", id_field="id")
    expected = rg.from_documents(FRAME, text_field="text", id_field="id")
    assert (graph.words, graph.texts) == (list(FRAME.id), list(FRAME.text))
    assert graph.attributes == {"kind": list(FRAME.kind), "team": list(FRAME.team)}
    np.testing.assert_array_equal(graph.vectors, expected.vectors)


def test_a_row_keeps_its_number_when_others_are_left_out():
    graph = rg.from_documents(FRAME, text_field="text", where="team=red")
    assert graph.words == [str(at + 1) for at in np.flatnonzero(FRAME.team == "red")]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_files_are_known_by_their_paths_and_have_their_folders(is_zipped, tmp_path):
    source, paths = tmp_path / "texts", [f"{x.team}/{x.id}.txt" for x in FRAME.itertuples()]
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        for path, text in zip(paths, FRAME.text, strict=True):
            (source / path).parent.mkdir(parents=True, exist_ok=True)
            (source / path).write_text(text)
            archive.writestr(path, text)
    graph = rg.from_documents(source.with_suffix(".zip") if is_zipped else source)
    assert dict(zip(graph.words, graph.texts, strict=True)) == dict(
        zip(paths, FRAME.text, strict=True)
    )
    assert graph.attributes == {"folder": [key.split("/")[0] for key in graph.words]}


def test_the_lines_of_a_single_file_are_its_documents(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\r\n".join(FRAME.text).encode()))
    assert rg.from_documents(tmp_path / "a.txt.gz").texts == list(FRAME.text)


def test_a_field_called_label_is_no_title_and_objects_are_opened():
    rows = [{"text": text, "label": 1, "Title": "T", "meta": {"year": 2020}} for text in FRAME.text]
    graph = rg.from_documents(json.loads(json.dumps(rows)))
    assert set(graph.labels) == {"T"} and set(graph.attributes) == {"label", "Title", "meta.year"}


@settings(max_examples=50, derandomize=True)
@given(
    st.lists(st.sampled_from(["a ", "bb. ", "\n\n", "东京。", "大学", "x? "]), max_size=300),
    st.integers(1, 40),
)
def test_passages_lose_no_text(parts, size):
    text = "".join(parts).strip()
    passages = cut_into_passages(text, size, 1.5 * size)
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(len(passage.split()) <= 2.2 * size + 1 for passage in passages)


def test_long_documents_are_cut_unless_told_otherwise():
    texts = [*FRAME.text, " ".join(FRAME.text) * 2]
    graph = rg.from_documents(texts)
    assert graph.words[59:62] == ["60", "61#1", "61#2"] and set(graph.documents[60:]) == {"61"}
    assert len(rg.from_documents(texts, passages=0)) == 61 < len(graph)


def test_given_vectors_go_by_key_or_in_order(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    np.save(tmp_path / "bare.npy", matrix)
    pd.DataFrame(matrix, FRAME.id.rename("word"))[::-1].to_csv(tmp_path / "keyed.csv")
    for given_vectors in matrix, tmp_path / "bare.npy", tmp_path / "keyed.csv":
        graph = rg.from_documents(FRAME, text_field="text", id_field="id", encoder=given_vectors)
        np.testing.assert_array_equal(graph.vectors, matrix)
    with pytest.raises(rg.InputError, match="each of the 60 documents"):
        rg.from_documents(FRAME, text_field="text", encoder=matrix[1:])


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (FRAME, {"id_field": "team"}, "have the key"),
        (FRAME, {"id_field": "nope"}, "no field 'nope'"),
        (["one", "two", "three"], {}, "share too few words"),
        (["a b"] * 5, {}, "share too few words"),
        ([], {}, "no documents"),
        (FRAME, {"neighbours": 0}, "neighbours"),
    ],
)
def test_faults_are_named(source, options, cause):
    field = {"text_field": "text"} if source is FRAME else {}
    with pytest.raises(rg.InputError, match=cause):
        rg.from_documents(source, **field, **options)


def test_keys_and_fields_keep_their_spelling_and_vectors_their_keys(tmp_path):
    frame = FRAME.assign(id=[f"1.{at + 1}" for at in range(60)], label=1, attr_label=2)
    frame.to_csv(tmp_path / "a.csv", index=False)
    graph = rg.from_documents(tmp_path / "a.csv", text_field="text", id_field="id")
    assert graph.words == list(frame.id)
    assert (graph.attributes["label"][0], graph.attributes["attr_label"][0]) == (1, 2)
    vectors = {str(key): [key, 1.0] for key in range(1, 61)}
    shuffled = FRAME.assign(id=np.random.default_rng(0).permutation(60) + 1)
    graph = rg.from_documents(shuffled, text_field="text", id_field="id", encoder=vectors)
    assert list(graph.vectors[:, 0]) == list(shuffled.id)
