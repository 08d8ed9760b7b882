"""The settings of `match` and `embed`, refused before anything is read or replaced."""

from rhg_graph import limits
from rhg_graph.errors import InputError


def check_step(
    *, discs: int = 1, dim: int | None = None, power: float = 0.5, seed: int | None = None
) -> None:
    limits.check_integer("--discs", discs, 1, limits.MAX_DISCS)
    limits.check_number("--power", power, 0, 2, allow_low=True)
    if seed is not None:
        limits.check_seed(seed)
    if dim is not None:
        limits.check_integer("--dim", dim, 1, limits.MAX_DIMENSIONS)
        if discs > 1 and dim < 2 * discs:
            raise InputError(f"{discs:,} discs need --dim {2 * discs} or more: 2 for each.")
