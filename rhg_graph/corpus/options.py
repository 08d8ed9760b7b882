"""How text becomes counts. Light to import, so that the command line can check flags first."""

from dataclasses import dataclass

from rhg_graph import limits
from rhg_graph.errors import InputError
from rhg_graph.files.reading import codec_for

_MAX_COUNT = 2**63 - 1


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    """The settings of tokenising and counting.

    Args:
        min_count: Keep the words that occur at least this often. None chooses a count that
            leaves a few thousand words.
        window: Two tokens on one line are a pair when at most this far apart.
        tokenised: Split on white space alone, keeping capitals and punctuation.
        encoding: The encoding of the files.
        seed: The seed of any random choice.
    """

    min_count: int | None = None
    window: int = 2
    tokenised: bool = False
    encoding: str = "utf-8"
    seed: int = 0

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "window": limits.check_integer("The window", self.window, 1, limits.MAX_WINDOW),
            "tokenised": _check_switch("tokenised", self.tokenised),
            "seed": limits.check_seed(self.seed),
        }
        if self.min_count is not None:
            checked["min_count"] = limits.check_integer(
                "The minimum count", self.min_count, 1, _MAX_COUNT
            )
        codec_for(str(self.encoding))
        # NumPy scalars become plain numbers, which Neo4j and JSON can hold.
        for name, value in checked.items():
            object.__setattr__(self, name, value)


def _check_switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)
