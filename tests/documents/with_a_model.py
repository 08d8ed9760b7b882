"""`make test-encoder` runs this. PyTorch is too large for every run of the tests."""

import numpy as np
from sentence_transformers import SentenceTransformer

import rhg_graph as rg
from tests.fixtures.documents import planted_documents

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def test_a_models_vectors_are_stored_and_find_a_text_without_a_shared_word(cli, name, tmp_path):
    frame = planted_documents(60)
    frame.to_csv(tmp_path / "a.csv")
    cli("load", tmp_path / "a.csv", "--documents", "--encoder", MODEL, "--name", name)
    with rg.Database() as database:
        vectors = database.vectors(name)[[str(at + 1) for at in range(60)]]
    expected = SentenceTransformer(MODEL).encode(list(frame.text))
    np.testing.assert_allclose(vectors, expected, atol=1e-5)
    rows = cli.json("similar", name, "--text", "astronomers and their telescopes", "--top", 5)
    assert {frame.kind[int(row["word"]) - 1] for row in rows} == {5}
    assert "no model" in cli.error("load", tmp_path / "a.csv", "--documents", "--encoder", "./no")
