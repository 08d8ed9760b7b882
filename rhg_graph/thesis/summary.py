"""The report's first paragraphs: what this run's verdicts come to, in plain sentences."""

from rhg_graph.thesis.findings import Findings
from rhg_graph.thesis.published import WS353, published
from rhg_graph.thesis.verdicts import deciding_sets, verdicts_by_key

# The thesis's corpus has 17 million.
_FEW_TOKENS = 5_000_000

# What to say of a claim that is supported, contradicted or undecided.
_SENTENCES = {
    "umeyama-above-chance": (
        "The thesis's matcher, umeyama, does better than chance.",
        "The thesis's matcher, umeyama, does worse than chance.",
        "The thesis's matcher, umeyama, cannot be told from chance.",
    ),
    "align-above-chance": (
        "With align, random hyperbolic points do become word vectors.",
        "Even align does worse than chance.",
        "Align cannot be told from chance.",
    ),
    "discs-beat-sgns": (
        "A hundred discs beat word2vec (SGNS).",
        "A hundred discs lag behind word2vec (SGNS).",
        "A hundred discs cannot be told from word2vec (SGNS).",
    ),
    "curvature-helps": (
        "A hyperbolic graph does better than a flat one, so the curvature helps.",
        "A flat graph does better than a hyperbolic one, so the curvature does not help.",
        "A hyperbolic graph cannot be told from a flat one, so nothing shows that curvature helps.",
    ),
    "scale-free": (
        "The word graph is scale-free, as the thesis assumes.",
        "The word graph is not scale-free, although the thesis assumes so.",
        "Whether the word graph is scale-free, as the thesis assumes, is left open.",
    ),
}
_OUTCOMES = "supported", "contradicted", "undecided"


def plain_summary(findings: Findings) -> list[str]:
    verdicts = verdicts_by_key(findings)
    found = [
        sentences[_OUTCOMES.index(verdicts[key].outcome)]
        for key, sentences in _SENTENCES.items()
        if verdicts[key].outcome in _OUTCOMES
    ]
    paragraphs = [
        " ".join(found) or "None of the main claims could be tested.",
        "Align is not the thesis's matcher: it is this project's own. Only the row umeyama repeats "
        f"the thesis, which reports {published('umeyama', WS353)} on WS353 for text8.",
    ]
    if (tokens := findings.settings["tokens"]) < _FEW_TOKENS:
        pairs = sum(each.used for each in deciding_sets(findings))
        undecided = sum(each.outcome in ("undecided", "not tested") for each in verdicts.values())
        paragraphs.append(
            f"{findings.corpus} is too small to decide the thesis. It has {tokens:,} tokens, where "
            f"text8 has 17 million, and {pairs:,} rated pairs count here. "
            f"Of {len(verdicts)} claims, {undecided} stay open, and the others may fall "
            "differently on a larger corpus."
        )
    return paragraphs
