"""A histogram of the distances between many pairs, without a logarithm for each."""

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled

# A key's bin is its exponent and the top 8 bits of its mantissa: at most 0.004 wide in distance.
DROPPED_BITS = 44
BINS = 1 << (63 - DROPPED_BITS)
FINITE_BINS = BINS - (1 << (52 - DROPPED_BITS))


@compiled(error_model="numpy")
def count_distances(
    starts: Floats,
    ends: Floats,
    runs: Integers,
    keys: Floats,
    bits: Integers,
    counts: Integers,
) -> None:
    """Bin the key ‖u − v‖²·scale[u]·scale[v] of the pairs in `runs`.

    A run (u, v, length, weight) is the pairs (u, v), (u + 1, v + 1), and so on. `starts` has a
    column for each u and `ends` for each v: its point, and last its scale. `keys` is scratch, and
    `bits` the same memory as integers.
    """
    for run in range(len(runs)):
        length, weight = runs[run, 2], runs[run, 3]
        for done in range(0, length, len(keys)):
            u, v, size = runs[run, 0] + done, runs[run, 1] + done, min(len(keys), length - done)
            for j in range(size):
                keys[j] = 0.0
            for k in range(len(starts) - 1):
                first, second = starts[k, u : u + size], ends[k, v : v + size]
                for j in range(size):
                    keys[j] += (first[j] - second[j]) ** 2
            first, second = starts[-1, u : u + size], ends[-1, v : v + size]
            for j in range(size):
                keys[j] *= first[j] * second[j]
            for j in range(size):
                counts[(bits[j] >> DROPPED_BITS) & (BINS - 1)] += weight
