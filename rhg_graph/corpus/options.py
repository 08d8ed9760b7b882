"""How text becomes counts. Light to import, so that the command line can check flags first."""

import math
from dataclasses import dataclass

from rhg_graph import limits
from rhg_graph.errors import InputError
from rhg_graph.files.reading import codec_for

WEIGHTINGS = ("flat", "linear", "harmonic")
MAX_COUNT = 2**63 - 1

# Harmonic weights are multiples of 1/lcm(1 … window), which soon outgrows 64 bits.
_MAX_HARMONIC_WINDOW = 20


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    """The settings of tokenising and counting.

    Args:
        min_count: Keep the words that occur at least this often. None chooses a count that
            leaves a few thousand words.
        window: Two tokens on one line are a pair when at most this far apart.
        tokenised: Split on white space alone, keeping capitals and punctuation.
        encoding: The encoding of the files.
        seed: The seed of subsampling.
        subsample: Before windowing, keep a token of frequency f with probability
            sqrt(subsample / f). Usual values are 1e-5 to 1e-3; None keeps every token.
        drop_rare: Remove the words below `min_count` before windowing.
        weighting: The weight of a pair d apart: `flat` is 1, `linear` is in proportion to
            window − d + 1, and `harmonic` to 1/d.
        smoothing: The power of the context counts in PMI. 0.75 is usual; 1 is no smoothing.
        shift: The k of the edge test PMI > log k.
    """

    min_count: int | None = None
    window: int = 2
    tokenised: bool = False
    encoding: str = "utf-8"
    seed: int = 0
    subsample: float | None = None
    drop_rare: bool = False
    weighting: str = "flat"
    smoothing: float = 1.0
    shift: float = 1.0

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "window": limits.check_integer("The window", self.window, 1, limits.MAX_WINDOW),
            "tokenised": _check_switch("tokenised", self.tokenised),
            "seed": limits.check_seed(self.seed),
            "drop_rare": _check_switch("drop_rare", self.drop_rare),
            "smoothing": limits.check_number("The smoothing power", self.smoothing, 0, 1),
            "shift": limits.check_number("The shift k", self.shift, 0),
        }
        if self.min_count is not None:
            checked["min_count"] = limits.check_integer(
                "The minimum count", self.min_count, 1, MAX_COUNT
            )
        if self.subsample is not None:
            checked["subsample"] = limits.check_number(
                "The subsampling threshold", self.subsample, 0, 1
            )
        limits.check_choice("The weighting", self.weighting, WEIGHTINGS)
        if self.weighting == "harmonic":
            limits.check_integer("A harmonic window", self.window, 1, _MAX_HARMONIC_WINDOW)
        codec_for(str(self.encoding))
        # NumPy scalars become plain numbers, which Neo4j and JSON can hold.
        for name, value in checked.items():
            object.__setattr__(self, name, value)


def distance_weights(options: CorpusOptions) -> list[int]:
    """What a pair 1, 2, … `window` apart adds: whole numbers, since PMI ignores a common factor.

    >>> distance_weights(CorpusOptions(window=3, weighting="harmonic"))
    [6, 3, 2]
    """
    distances = range(1, options.window + 1)
    if options.weighting == "harmonic":
        return [math.lcm(*distances) // distance for distance in distances]
    return list(reversed(distances)) if options.weighting == "linear" else [1] * options.window


def _check_switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)
