"""Texts become vectors: by their own words, or by a sentence-transformers model.

The built-in vectors join two views of a text's sublinear tf-idf. Latent semantic analysis
(Deerwester et al. 1990) suits long texts. Short ones share few words, and need the mean of word
vectors, which factorise the PPMI of the words that share a document.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.folders import typed_path
from rhg_graph.core.spelling import argument
from rhg_graph.documents.terms import count_terms, terms_of
from rhg_graph.errors import InputError
from rhg_graph.vectors.neighbours import unit_rows

BUILT_IN = "built-in"
# No term is empty, so this one can stand for the mean of all texts.
CENTRE = ""
_DIMENSIONS = 100
_MOST_TERMS, _MOST_PAIRED = 20_000, 5_000
_MOST_TEXTS = 100_000
_TEXTS_AT_ONCE = 1_024


@dataclass(frozen=True, eq=False)
class TermEncoder:
    """A row for each term, with the two views side by side. The first term is CENTRE."""

    terms: list[str]
    rows: Floats
    name = BUILT_IN

    def encode(self, texts: Sequence[str]) -> Floats:
        """A text without a known term gets zeros."""
        known = {term: at for at, term in enumerate(self.terms)}
        return self.of_counts(count_terms(texts, known)[1])

    def of_counts(self, counts: sparse.csr_array) -> Floats:
        counts.sort_indices()  # Texts with the same terms then get the very same sums.
        views = _views(_sublinear(counts) @ self.rows)
        return _views(views - self.rows[0]) * views.any(axis=1, keepdims=True)


@dataclass(frozen=True)
class ModelEncoder:
    name: str

    @classmethod
    def named(cls, given: str | Path) -> "ModelEncoder":
        """A model's folder must be found again from any other."""
        return cls(str(typed_path(given).resolve() if typed_path(given).is_dir() else given))

    def encode(self, texts: Sequence[str]) -> Floats:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise InputError(
                f"{argument('encoder', self.name)} is no file, and a model needs "
                "sentence-transformers. Install it with: pip install 'rhg-graph[encoder]'"
            ) from error
        try:
            model = SentenceTransformer(self.name)
        except (OSError, ValueError) as error:
            raise InputError(
                f"{self.name!r} is no vector file, and no model that can be fetched. Name one "
                "such as all-MiniLM-L6-v2, or its folder."
            ) from error
        # Copies are encoded once, so that they get the very same vector.
        distinct, parts = sorted(set(texts), key=lambda text: (len(text), text)), []
        with progress.stage("Encoding", len(distinct)) as advance:
            for start in range(0, len(distinct), _TEXTS_AT_ONCE):
                part = distinct[start : start + _TEXTS_AT_ONCE]
                parts.append(model.encode(part, show_progress_bar=False))
                advance(len(part))
        row_of = {text: row for row, text in enumerate(distinct)}
        has_words = np.array([[bool(terms_of(text[:1_000]))] for text in texts])
        return np.concatenate(parts)[[row_of[text] for text in texts]] * has_words


Encoder = TermEncoder | ModelEncoder


def learn_encoder(texts: Sequence[str], seed: int) -> tuple[TermEncoder, Floats]:
    """The encoder, and the vectors of `texts`. It learns from each distinct text once."""
    with progress.stage("Counting terms"):
        terms, counts = count_terms(texts)
    counts = counts[:, (order := np.argsort(np.array(terms, object)))]
    distinct = _distinct_rows(counts[:, _spread(_distinct_rows(counts)) > 1], of=counts)
    taken = np.random.default_rng(seed).permutation(distinct.shape[0])[:_MOST_TEXTS]
    spread = _spread(distinct := distinct[np.sort(taken)])
    kept = np.argsort(-spread, kind="stable")[:_MOST_TERMS]
    kept = kept[(spread[kept] > 1) & (spread[kept] < distinct.shape[0])]
    if len(kept) < 2:
        raise InputError(
            "These documents are all alike, or share too few words to be compared. Give more, or "
            f"use {argument('encoder', 'all-MiniLM-L6-v2')}."
        )
    idf = np.log(distinct.shape[0] / spread[kept]).astype(np.float32)
    weighted = _sublinear(distinct[:, kept]) * idf
    lengths = np.sqrt((weighted**2).sum(axis=1, dtype=np.float32))
    weighted = sparse.csr_array(weighted / np.maximum(lengths, 1e-9)[:, None])
    with progress.stage("Factorising"):
        latent = _axes(weighted, seed)[0]
        paired = _word_vectors(weighted[:, :_MOST_PAIRED] > 0, seed)
    rows = np.zeros((1 + len(kept), 2 * _DIMENSIONS), np.float32)
    rows[1:, : latent.shape[1]] = latent
    rows[1 : 1 + len(paired), _DIMENSIONS : _DIMENSIONS + paired.shape[1]] = paired
    rows[0] = _views(weighted @ rows[1:]).mean(axis=0)
    rows[1:] *= idf[:, None]
    encoder = TermEncoder([CENTRE, *(terms[order[at]] for at in kept)], rows)
    none = sparse.csr_array((len(texts), 1), dtype=np.float32)
    return encoder, encoder.of_counts(sparse.hstack([none, counts[:, kept]], format="csr"))


def _spread(counts: sparse.csr_array) -> Integers:
    """How many texts have each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def _distinct_rows(
    counts: sparse.csr_array, of: sparse.csr_array | None = None
) -> sparse.csr_array:
    """One row, of these or `of` others, for each set of terms."""
    tags = np.random.default_rng(0).integers(2**63, size=counts.shape[1], dtype=np.uint64)
    _, first = np.unique((counts > 0).astype(np.uint64) @ tags, return_index=True)
    return (counts if of is None else of)[np.sort(first)]


def _word_vectors(present: sparse.csr_array, seed: int) -> Floats:
    present = present.astype(np.float32)
    pairs = (present.T @ present).tocoo()
    pairs.data[pairs.row == pairs.col] = 0
    totals = np.maximum(pairs.sum(axis=1), 1)
    pairs.data *= totals.sum() / totals[pairs.row] / totals[pairs.col]
    pairs.data = np.log(np.maximum(pairs.data, 1))
    pairs.eliminate_zeros()
    axes, values = _axes(pairs.tocsr(), seed)
    return unit_rows(axes * np.sqrt(values))


def _axes(matrix: sparse.csr_array, seed: int) -> tuple[Floats, Floats]:
    """The leading right singular vectors, and their values.

    With nearly as many axes as texts, every text would get one of its own and be like no other.
    """
    from sklearn.utils.extmath import randomized_svd

    count = min(_DIMENSIONS, max(2, min(matrix.shape) // 4))
    _, values, axes = randomized_svd(matrix, count, n_iter=3, random_state=seed % 2**32)
    return axes.T, values


def _sublinear(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape)


def _views(sums: Floats) -> Floats:
    """Each of the two halves of a row is scaled to length 1."""
    return unit_rows(sums.reshape(2 * len(sums), -1)).reshape(len(sums), -1).astype(np.float32)
