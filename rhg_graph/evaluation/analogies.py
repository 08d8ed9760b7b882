"""Analogy questions (Mikolov et al. 2013), answered by the word nearest to b − a + c."""

import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.names import Lookup, fold, shown
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.evaluation.bootstrap import middle, resamples
from rhg_graph.evaluation.pair_sets import bundled_file
from rhg_graph.io.opening import file_lines, label, unpacked_name
from rhg_graph.vectors.neighbours import unit_rows

GOOGLE = "google"
_CANDIDATES_AT_ONCE = 2_048
_QUESTIONS_AT_ONCE = 64


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class QuestionSet:
    """`rows[i]` reads a, b, c, d: a is to b as c is to d. It belongs to `sections[i]`."""

    name: str
    rows: list[list[str]]
    sections: list[str]


@dataclass(frozen=True, kw_only=True)
class AnalogyScore:
    """`correct` answers to the `used` of `total` questions whose four words have vectors.

    `low` and `high` bound the accuracy's 95% interval. All three are None if none was used.
    """

    questions: str
    section: str
    accuracy: float | None
    low: float | None
    high: float | None
    correct: int
    used: int
    total: int


def read_questions(source: str | Path = GOOGLE, *, encoding: str = "utf-8") -> QuestionSet:
    """Read four words a line, under lines like `: section`. `google` is word2vec's own set."""
    name = unpacked_name(source).stem
    if str(source).lower() == GOOGLE and not Path(source).is_file():
        source, encoding, name = bundled_file("questions-words.txt"), "utf-8", GOOGLE
    rows, sections, section = [], [], ""
    for number, line in file_lines(source, encoding):
        text = line.strip()
        if text.startswith(":"):
            section = text.strip(":,; \t")
        elif text.strip(",; \t") and not text.startswith("#"):
            ways = (re.split(mark, text.replace('"', "")) for mark in (r"[\t,;|]", r"\s"))
            words = ([word.strip() for word in way if word.strip()] for way in ways)
            if (row := next((each for each in words if len(each) == 4), None)) is None:
                raise InputError(
                    f"{label(source)}, line {number}: expected four words, but found "
                    f"{shown(text)}. Correct the line, or start it with '# '."
                )
            rows.append(row)
            sections.append(section)
    if not rows:
        raise InputError(f"{label(source)} has no questions. Check that it is the right file.")
    return QuestionSet(name=name, rows=rows, sections=sections)


def score_analogies(
    vectors: WordVectors, questions: QuestionSet, *, seed: int = 0
) -> list[AnalogyScore]:
    """The score of all questions, as the section `all`, and then that of each named section.

    Every word is a candidate but a, b and c. Capitals do not make an answer wrong.
    """
    rows, correct = mark(vectors, questions)
    known = (rows >= 0).all(axis=1)

    def summary(section: str, chosen: np.ndarray) -> AnalogyScore:
        marks = correct[chosen & known]
        low, high = _interval(rows[chosen & known], marks, seed) if len(marks) else (None,) * 2
        return AnalogyScore(
            questions=questions.name,
            section=section,
            accuracy=float(marks.mean()) if len(marks) else None,
            low=low,
            high=high,
            correct=int(marks.sum()),
            used=len(marks),
            total=int(chosen.sum()),
        )

    sections = np.array(questions.sections)
    named = [name for name in dict.fromkeys(questions.sections) if name]
    return [
        summary("all", np.ones(len(rows), bool)),
        *(summary(name, sections == name) for name in named),
    ]


def mark(vectors: WordVectors, questions: QuestionSet) -> tuple[Integers, np.ndarray]:
    """Each question's four rows, with −1 for a word without a vector, and whether it came right."""
    lookup = Lookup(vectors.words)
    found = {word: lookup.find(word) for word in {word for row in questions.rows for word in row}}
    rows = np.array([[-1 if found[w] is None else found[w] for w in row] for row in questions.rows])
    known = (rows >= 0).all(axis=1)
    kinds: dict[str, int] = {}
    kind = np.array([kinds.setdefault(fold(word), len(kinds)) for word in vectors.words])
    correct = np.zeros(len(rows), bool)
    if known.any():
        answers = _answers(vectors.matrix, rows[known, :3], kind)
        correct[known] = (answers >= 0) & (kind[answers] == kind[rows[known, 3]])
    return rows, correct


def interval_of_mean(rows: Integers, marks: np.ndarray, seed: int) -> tuple[float, float]:
    """Resample the word pairs, not the questions, which are every combination of a few pairs."""
    pairs, halves = np.unique(rows.reshape(-1, 2), axis=0, return_inverse=True)
    left, right = halves.reshape(-1, 2).T
    means = []
    for drawn in chain.from_iterable(resamples(len(pairs), seed)):
        weights = drawn[left] * drawn[right]
        if total := weights.sum():
            means.append(weights @ marks / total)
    return middle(np.array(means))


def _answers(matrix: Floats, asked: Integers, kind: Integers) -> Integers:
    """The best row for each (a, b, c) of `asked`; −1 if there is no other word.

    Questions share few words, so each word's cosines are computed once, and then only added.
    """
    words, positions = np.unique(asked, return_inverse=True)
    a, b, c = positions.reshape(-1, 3).T
    units = unit_rows(matrix[words])
    best, answers = np.full(len(asked), -np.inf), np.full(len(asked), -1)
    with progress.stage("Answering analogies", len(matrix)) as advance:
        for first in range(0, len(matrix), _CANDIDATES_AT_ONCE):
            candidates = slice(first, first + _CANDIDATES_AT_ONCE)
            cosines = units @ unit_rows(matrix[candidates]).T
            itself = kind[words, None] == kind[candidates]
            plus, minus = np.where(itself, -np.inf, cosines), np.where(itself, -np.inf, -cosines)
            for start in range(0, len(asked), _QUESTIONS_AT_ONCE):
                part = slice(start, start + _QUESTIONS_AT_ONCE)
                sums = plus[b[part]] + minus[a[part]] + plus[c[part]]
                winners = sums.argmax(axis=1)
                heights = sums[np.arange(len(sums)), winners]
                answers[part] = np.where(heights > best[part], first + winners, answers[part])
                best[part] = np.maximum(best[part], heights)
            advance(cosines.shape[1])
    return answers


def _interval(rows: Integers, correct: np.ndarray, seed: int) -> tuple[float, float]:
    """Never narrower than Wilson's interval, which stays honest when all answers are wrong."""
    low, high = interval_of_mean(rows, correct, seed)
    share, spread = correct.mean(), 1.96**2 / len(correct)
    centre = (share + spread / 2) / (1 + spread)
    reach = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return float(max(0, min(low, centre - reach))), float(min(1, max(high, centre + reach)))
