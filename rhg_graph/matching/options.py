"""The matchers, the guides and the controls, with their options.

A matcher is a function of the word graph, the disc and a random generator, and of the options that
it takes. It returns a point for each word or, if it takes `discs`, a whole `Assignment`.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rhg_graph.core import limits
from rhg_graph.core.folders import typed_path
from rhg_graph.core.options import Method, Options, between, method_option, option, summaries, whole
from rhg_graph.errors import InputError
from rhg_graph.vectors.options import DEFAULT_DIM, LEAST_COLUMNS, POLAR, READOUTS, SVD

# What a matcher or a guide that the user brings is recorded as.
CUSTOM = "custom"
DEGREE_TARGET = 0.53

MATCHERS = {
    "align": Method(
        "matching.align:align_discs",
        "gives similar words similar points",
        ("discs", "guide", "readout", "degree_target", "like"),
    ),
    "umeyama": Method("matching.umeyama:umeyama", "is the thesis's matcher", seeded=False),
    "faq": Method("matching.faq:faq", "maximises the shared edges"),
    "degree": Method("matching.baselines:by_degree", "pairs ranks of degree"),
    "random": Method("matching.baselines:at_random", "is the chance level", ("discs",)),
}
GUIDES = {
    "ppmi": Method("matching.guide:ppmi_guide", "is the SVD of the word graph's weights"),
    "logistic": Method("matching.guide:logistic_guide", "fits its counts by word2vec's loss"),
}
_OF_SPACE = "guide", "dim", "space_dim"
CONTROLS = {
    "plane": Method("matching.controls:in_space", "is a flat geometric graph", _OF_SPACE),
    "sphere": Method("matching.controls:in_space", "is one on a sphere", _OF_SPACE),
    "gaussian": Method(
        "matching.controls:on_planes",
        "is a Gaussian plane for each disc",
        ("guide", "discs", "readout"),
    ),
}
_GUIDE_HELP = f"What says which words are alike: {summaries(GUIDES)} Or anyone's vectors."


def readout_for(asked: str | None, discs: int) -> str:
    """One disc is always read by its SVD. polar loses less where a disc has two columns anyway."""
    if discs == 1:
        return SVD
    return asked or (POLAR if LEAST_COLUMNS * discs >= DEFAULT_DIM else SVD)


def _name_or_vectors(name: str, value: Any) -> Any:
    is_path = isinstance(value, str | os.PathLike) and value not in GUIDES
    if is_path and not os.path.lexists(typed_path(value)):
        raise InputError(
            f"{name} must be {', '.join(GUIDES)} or a vector file, and there is no file {value}."
        )
    return value


def _name_or_function(name: str, value: Any) -> Any:
    return value if callable(value) else limits.check_choice(name, value, MATCHERS)


@dataclass(frozen=True, kw_only=True)
class MatchOptions(Options):
    method: str | Callable[..., Any] = method_option("align", MATCHERS, _name_or_function)
    discs: int = option(
        1, "Independent discs. One makes a map; 100 make good vectors.", whole(1, limits.MAX_DISCS)
    )
    guide: Any = option("ppmi", _GUIDE_HELP, _name_or_vectors)
    readout: str | None = option(
        None,
        "How each of several discs gives its part of a vector: svd factorises its graph, and polar "
        "reads a point's coordinates. Default: polar from 100 discs on.",
        choices=READOUTS,
    )
    degree_target: float = option(
        DEGREE_TARGET,
        "align pulls hubs to the centre harder while the rank correlation of word and point "
        "degrees is below this.",
        between(0, 1),
    )
    like: Any = option(None, "Keep shared words in the sectors that they have in another map.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_unused(self.method_name, MATCHERS)

    @property
    def method_name(self) -> str:
        return self.method if isinstance(self.method, str) else CUSTOM

    def settings(self) -> dict[str, Any]:
        """The method and the options that it uses, as plain values."""
        taken = self.taken_by(MATCHERS[self.method]) if isinstance(self.method, str) else {}
        if "guide" in taken:
            is_named = isinstance(self.guide, str | os.PathLike)
            taken["guide"] = Path(self.guide).name if is_named else CUSTOM
        if taken.pop("like", None) is not None:
            taken["like"] = getattr(self.like, "name", self.like)
            taken["like_id"] = getattr(self.like, "stored_id", None)
        if "readout" in taken:
            taken["readout"] = readout_for(self.readout, self.discs)
        return {"method": self.method_name, "discs": self.discs, **taken}


@dataclass(frozen=True, kw_only=True)
class ControlOptions(Options):
    space: str = method_option("plane", CONTROLS)
    discs: int = option(1, "Gaussian planes, of two dimensions each.", whole(1, limits.MAX_DISCS))
    dim: int | None = option(
        None,
        f"Dimensions from a geometric graph. Default: {DEFAULT_DIM}.",
        whole(1, limits.MAX_DIMENSIONS),
    )
    space_dim: int = option(
        2,
        "The dimensions of the flat space, or of the sphere's surface.",
        whole(2, limits.MAX_SPACE_DIM),
    )
    guide: Any = option("ppmi", _GUIDE_HELP, _name_or_vectors)
    readout: str | None = option(
        None, "Deal the planes out as `match` does discs of this readout.", choices=READOUTS
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.refuse_unused(self.space, CONTROLS)
