"""The settings of `match` and `embed`, refused before anything is read or replaced."""

from rhg_graph import limits
from rhg_graph.errors import InputError


def check_match(*, method: str, discs: int, seed: int | None = None) -> None:
    limits.check_integer("--discs", discs, 1, limits.MAX_DISCS)
    if seed is not None:
        limits.check_seed(seed)
    if discs > 1 and method in ("umeyama", "faq", "degree"):
        raise InputError(f"{method} matches one disc only. For {discs:,} discs, use align.")


def check_embed(*, method: str, dim: int | None, power: float = 0.5, discs: int = 1) -> None:
    limits.check_choice("The embedding method", method, ("rhg", "ppmi", "bpmi", "nmf"))
    limits.check_number("--power", power, 0, 2, allow_low=True)
    if method == "nmf" and power != 0.5:
        raise InputError("--power applies to singular values, and nmf has none. Leave it out.")
    if dim is not None:
        limits.check_integer("--dim", dim, 1, limits.MAX_DIMENSIONS)
        if method == "rhg" and discs > 1 and dim < 2 * discs:
            raise InputError(f"{discs:,} discs need --dim {2 * discs} or more: 2 for each.")
