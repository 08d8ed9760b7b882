"""The kinds of graph. A kind chooses the defaults, and the words that messages use."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Kind:
    """`node`, `edge` and `weight` are what people call those.

    `step` places the nodes unless another is asked for, and `fit_method` is how `fit` does. If
    `is_rated`, people's ratings of pairs score the result by default. If it `has_vectors`, those
    came first, and the edges join each to its nearest.
    """

    name: str
    node: str
    edge: str
    weight: str | None
    step: str
    fit_method: str
    is_rated: bool = False
    has_vectors: bool = False

    def nodes(self, count: int) -> str:
        """
        >>> NETWORK.nodes(1), WORDS.nodes(1200)
        ('1 node', '1,200 words')
        """
        return f"{count:,} {self.node}{'s' * (count != 1)}"

    def edges(self, count: int) -> str:
        return f"{count:,} {self.edge}{'s' * (count != 1)}"


WORDS = Kind("words", "word", "BPMI edge", "PMI", "match", "poincare", is_rated=True)
NETWORK = Kind("network", "node", "edge", "weight", "fit", "likelihood")
HIERARCHY = Kind("hierarchy", "term", "link", None, "fit", "poincare")
VECTORS = Kind("vectors", "node", "edge", "similarity", "fit", "likelihood", has_vectors=True)
DOCUMENTS = replace(VECTORS, name="documents", node="document")
KINDS = {kind.name: kind for kind in (WORDS, NETWORK, HIERARCHY, VECTORS, DOCUMENTS)}
