"""The factorisations, and the options of `embed`."""

from dataclasses import dataclass, replace
from typing import Self

from rhg_graph.core import limits
from rhg_graph.core.kinds import NETWORK, Kind
from rhg_graph.core.options import Method, Options, between, option, summaries, whole
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError

DEFAULT_DIM = 200
LEAST_COLUMNS = 2
READOUTS = SVD, POLAR = "svd", "polar"


@dataclass(frozen=True)
class Factorisation(Method):
    """Its code is given the disc and the assignment if `of_assignment`, else the word graph.

    One that is `of_counts` reads how often the words of each edge met.
    """

    takes: tuple[str, ...] = ("dim", "power")
    seeded: bool = False
    of_assignment: bool = False
    of_counts: bool = False


FACTORISATIONS = {
    "rhg": Factorisation(
        "vectors.embedding:rhg_vectors", "is the SVD of the permuted RHG", of_assignment=True
    ),
    "ppmi": Factorisation("vectors.embedding:ppmi_vectors", "is that of the word graph's weights"),
    "bpmi": Factorisation("vectors.embedding:bpmi_vectors", "is that of its edges"),
    "logistic": Factorisation(
        "vectors.logistic:logistic_vectors",
        "fits its counts by word2vec's loss",
        ("dim",),
        seeded=True,
        of_counts=True,
    ),
    "nmf": Factorisation(
        "vectors.nmf:nmf_vectors", "gives its edges' non-negative factors", ("dim",), seeded=True
    ),
    "walks": Factorisation(
        "vectors.walks:walk_vectors",
        "factorises what short random walks visit, for a classifier of nodes",
        seeded=True,
    ),
}


@dataclass(frozen=True, kw_only=True)
class EmbedOptions(Options):
    method: str | None = option(
        None,
        f"{summaries(FACTORISATIONS)} Default: rhg, or walks for a network that is not matched.",
        choices=FACTORISATIONS,
    )
    dim: int | None = option(
        None,
        f"Dimensions. Default: {DEFAULT_DIM}, or {LEAST_COLUMNS} a disc if that is more.",
        whole(1, limits.MAX_DIMENSIONS),
    )
    power: float = option(0.5, "Vectors are U·S^power.", between(0, 2))

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_unused(self.method_name, FACTORISATIONS)

    @property
    def method_name(self) -> str:
        return self.method or "rhg"

    @property
    def of_assignment(self) -> bool:
        return FACTORISATIONS[self.method_name].of_assignment

    def unmatched(self, kind: Kind, otherwise: str | None = None) -> Self:
        """For a graph without an assignment. A network's default is then walks."""
        return replace(self, method=self.method or ("walks" if kind is NETWORK else otherwise))

    def check_suits(self, discs: int, readout: str) -> None:
        """Refuse what an assignment in these discs cannot give."""
        least = LEAST_COLUMNS * discs
        if discs > 1 and self.dim is not None and self.dim < least:
            raise InputError(
                f"{discs:,} discs need at least {least:,} dimensions, not {self.dim:,}. "
                f"Use {argument('dim', least)} or more, or match fewer discs."
            )
        if readout == POLAR and ("power" in self.changed() or self.dim not in (None, least)):
            raise InputError(
                f"The polar readout has no singular values, and {LEAST_COLUMNS} dimensions a disc. "
                f"Leave out {argument('power')} and {argument('dim')}, or match with "
                f"{argument('readout', SVD)}."
            )
