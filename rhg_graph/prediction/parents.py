"""A term's likely parents, by logistic regression on the map, its siblings and the labels.

As for missing links, some links are hidden, the rest are fitted afresh, and the regression learns
to find the hidden ones.
"""

import re
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import expit

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Hierarchy
from rhg_graph.core.points import Points
from rhg_graph.errors import InputError
from rhg_graph.evaluation.maps import trial_map
from rhg_graph.fitting.links import direct_links, links_of, transitive_closure
from rhg_graph.fitting.options import FitOptions
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.linalg.regression import logistic_regression

SIGNALS = (
    *("nearness", "nearness_rank", "rise", "children", "is_leaf", "is_sibling", "is_uncle"),
    *("sibling_votes", "has_votes", "label_cosine", "label_within", "namesake_votes"),
)
_MOST_HIDDEN, _ENOUGH_SECOND_PARENTS = 600, 30
# For each hidden link: the candidates that lead on each signal, and others at random.
_LEADING, _OTHERS = 40, 200
_PENALTY = 1.0


class Candidates:
    """What speaks for each node as a further parent of a term."""

    weight_count = 1 + len(SIGNALS)

    def __init__(self, hierarchy: Hierarchy, points: Points) -> None:
        above = links_of(transitive_closure(hierarchy))
        self._points, self._above, self._below = points, above, above.T.tocsr()
        self._parents = direct_links(above)
        self._children = self._parents.T.tocsr()
        self._child_counts = np.diff(self._children.indptr)
        self._is_isolated = hierarchy.degrees() == 0
        self._tokens = _weighted_tokens(hierarchy)

    def of(self, term: int) -> tuple[Integers, Floats]:
        """The linked nodes neither above nor below `term`, and a column for each of SIGNALS."""
        is_parent, is_above, is_below = (
            rows[[term]].toarray()[0] > 0 for rows in (self._parents, self._above, self._below)
        )
        siblings = self._parents @ (is_parent / np.maximum(self._child_counts, 1))
        own = self._tokens[[term]]
        cosine = self._tokens @ own.toarray()[0]
        siblings[term] = cosine[term] = 0
        votes = self._children @ siblings
        lengths = distances(self._points[term], self._points)
        columns = {
            "nearness": -lengths,
            "nearness_rank": -np.log1p(lengths.argsort().argsort()),
            "rise": self._points.r[term] - self._points.r,
            "children": np.log1p(self._child_counts),
            "is_leaf": self._child_counts == 0,
            "is_sibling": siblings > 0,
            "is_uncle": self._parents @ is_above > 0,
            "sibling_votes": np.sqrt(votes),
            "has_votes": votes > 0,
            "label_cosine": cosine,
            "label_within": self._tokens.power(2) @ (own.toarray()[0] > 0),
            "namesake_votes": (self._children @ cosine**4) ** 0.25,
        }
        is_related = is_above | is_below
        is_related[term] = True
        [nodes] = np.nonzero(~(is_related | self._is_isolated))
        return nodes, np.column_stack([columns[name][nodes] for name in SIGNALS])

    def likeliest(
        self, weights: Floats, term: int | None, is_answer: np.ndarray, top: int
    ) -> tuple[Integers, Integers, Floats]:
        assert term is not None
        nodes, chances = self._chances(weights, term)
        best = np.argsort(-chances, kind="stable")
        best = best[is_answer[nodes[best]]][:top]
        return np.full(len(best), term), nodes[best], chances[best]

    def chances(self, weights: Floats, terms: Integers, parents: Integers) -> Floats:
        """1 for an ancestor, and 0 for a descendant."""
        found = np.empty(len(terms))
        for term in np.unique(terms):
            row, (nodes, chances) = (
                (self._above[[term]].toarray()[0] > 0) * 1.0,
                self._chances(weights, term),
            )
            row[nodes] = chances
            found[terms == term] = row[parents[terms == term]]
        return found

    def _chances(self, weights: Floats, term: int) -> tuple[Integers, Floats]:
        """They suppose that the term lacks one parent, so together they are at most 1."""
        nodes, features = self.of(term)
        chances = expit(weights[0] + features @ weights[1:])
        return nodes, chances / max(1, chances.sum())


def learn_parent_weights(hierarchy: Hierarchy, options: FitOptions) -> Floats:
    random = np.random.default_rng([options.seed, *b"parents"])
    seen, hidden = hide_parents(hierarchy, random)
    fitted = transitive_closure(seen) if options.closure else seen
    candidates, examples = Candidates(seen, trial_map(fitted, options, random)), []
    with progress.stage("Learning to propose parents", len(hidden)) as advance:
        for term, parent in hidden:
            nodes, features = candidates.of(term)
            is_sure = nodes == parent
            for name in ("nearness", "sibling_votes", "label_cosine", "namesake_votes"):
                is_sure[np.argsort(-features[:, SIGNALS.index(name)])[:_LEADING]] = True
            share = np.where(is_sure, 1, min(1, _OTHERS / len(nodes)))
            kept = random.random(len(nodes)) < share
            examples.append((features[kept], nodes[kept] == parent, 1 / share[kept]))
            advance(1)
        features, is_parent, weights = map(np.concatenate, zip(*examples, strict=True))
        if is_parent.all() or not is_parent.any():
            raise _too_small()
        return logistic_regression(features, is_parent, weights, penalty=_PENALTY)[0]


def hide_parents(hierarchy: Hierarchy, random: np.random.Generator) -> tuple[Hierarchy, Integers]:
    """The direct links less one each of some terms, and rows of each such term and its parent.

    Terms with several parents lose one. Where those are few, as in a tree, any term may, and one
    that has no other is filed under its grandparents.
    """
    parents = direct_links(links_of(transitive_closure(hierarchy))).tolil().rows
    terms = [term for term, own in enumerate(parents) if len(own) > 1]
    if len(terms) < _ENOUGH_SECOND_PARENTS:
        terms += [term for term, own in enumerate(parents) if len(own) == 1 and parents[own[0]]]
    if not terms:
        raise _too_small()
    hidden = []
    for term in random.permutation(terms)[: min(_MOST_HIDDEN, -(-len(terms) // 4))]:
        parent = parents[term].pop(random.integers(len(parents[term])))
        parents[term] = parents[term] or list(parents[parent])
        hidden.append((term, parent))
    child = np.repeat(np.arange(len(parents)), list(map(len, parents)))
    ancestor = np.array([parent for own in parents for parent in own])
    return replace(hierarchy, child=child, ancestor=ancestor), np.array(hidden)


def _too_small() -> InputError:
    return InputError("No link of this hierarchy can be hidden to learn from. Use a deeper one.")


def _weighted_tokens(hierarchy: Hierarchy) -> sparse.csr_array:
    """A unit row for each label, or else key, in which rarer words weigh more."""
    names = zip(hierarchy.labels or hierarchy.words, hierarchy.words, strict=True)
    tokens = [set(re.findall(r"[^\W_]+", (label or word).casefold())) for label, word in names]
    numbers = {token: at for at, token in enumerate(sorted(set().union(*tokens)))}
    row = np.repeat(np.arange(len(tokens)), list(map(len, tokens)))
    column = np.array([numbers[token] for own in tokens for token in sorted(own)], np.int64)
    weight = np.log((1 + len(tokens)) / np.bincount(column)[column])
    weight /= np.sqrt(np.bincount(row, weight**2))[row]
    return sparse.csr_array((weight, (row, column)), shape=(len(tokens), len(numbers)))
