"""The gradient of the logistic loss, for a block of words. Notation is that of `logistic`."""

import math

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.linalg.compiling import compiled

# So many contexts, with a block of words and its gradient, stay in a core's own cache.
_BAND = 256
# Its multiples, modulo 1, are spread as evenly as can be.
_GOLDEN = 0.6180339887498949


@compiled(fastmath=True, error_model="numpy")
def edges_in_turn(
    start: Integers,
    neighbour: Integers,
    count: Floats,
    noise: Floats,
    pace: Floats,
    low: int,
    high: int,
    step: int,
) -> tuple[Integers, Integers, Floats, Floats]:
    """The edges of these words whose turn it is: where each word's start, their contexts, and how
    often each pair met and would be drawn, both divided by the share of the steps that it has.

    That share is its count times its word's `pace`, or 1 if that is less.
    """
    most = start[high] - start[low] + 1
    starts, contexts = np.zeros(high - low + 1, np.int64), np.empty(most, np.int32)
    met, drawn = np.empty(most, np.float32), np.empty(most, np.float32)
    filled = np.uint64(0)
    for i in range(low, high):
        first = filled
        for edge in range(np.uint64(start[i]), np.uint64(start[i + 1])):
            share = min(count[edge] * pace[i], np.float32(1))
            phase = edge * _GOLDEN + step * share
            contexts[filled], met[filled], drawn[filled] = neighbour[edge], count[edge], share
            filled += np.uint64(phase - np.floor(phase) < share)
        for edge in range(first, filled):
            met[edge] /= drawn[edge]
            drawn[edge] = noise[i] * noise[np.uint64(contexts[edge])] / drawn[edge]
        starts[i - low + 1] = filled
    return starts, contexts, met, drawn


@compiled(fastmath=True, error_model="numpy")
def add_edges(
    start: Integers,
    neighbour: Integers,
    met: Floats,
    drawn: Floats,
    words: Floats,
    contexts: Floats,
    gradient: Floats,
) -> None:
    """Add to the `gradient` of these `words` what their `edges_in_turn` contribute.

    The time goes in waiting for memory. So all the words pass over one band of contexts before the
    next, and take four edges at a time. Unsigned indices spare numba the test for negative ones.
    """
    width, x = np.uint64(words.shape[1]), np.empty(4, np.float32)
    cursor = start[:-1].copy()
    # In a sparse block a band must still hold an edge a word, or the passes would outnumber them.
    band = max(_BAND, len(contexts) * len(gradient) // (start[-1] + 1))
    for end in range(band, len(contexts) + band, band):
        for position in range(len(gradient)):
            i = np.uint64(position)
            edge, last = cursor[i], start[position + 1] - 1
            while edge <= last and neighbour[edge] < end:
                a, b = np.uint64(neighbour[edge]), np.uint64(neighbour[min(edge + 1, last)])
                c = np.uint64(neighbour[min(edge + 2, last)])
                d = np.uint64(neighbour[min(edge + 3, last)])
                xa = xb = xc = xd = np.float32(0)
                for k in range(width):
                    xa += words[i, k] * contexts[a, k]
                    xb += words[i, k] * contexts[b, k]
                    xc += words[i, k] * contexts[c, k]
                    xd += words[i, k] * contexts[d, k]
                x[0], x[1], x[2], x[3] = xa, xb, xc, xd
                for n in range(4):
                    if edge + n > last:
                        x[n] = 0
                        continue
                    chance = np.float32(1) / (np.float32(1) + math.exp(min(-x[n], np.float32(30))))
                    x[n] = (met[edge + n] + drawn[edge + n]) * chance - met[edge + n]
                xa, xb, xc, xd = x[0], x[1], x[2], x[3]
                for k in range(width):
                    near = xa * contexts[a, k] + xb * contexts[b, k]
                    gradient[i, k] += near + xc * contexts[c, k] + xd * contexts[d, k]
                edge += 4
            cursor[i] = edge


@compiled(fastmath=True)
def slopes_of_non_edges(
    start: Integers,
    neighbour: Integers,
    rest: Floats,
    noise: Floats,
    low: int,
    sample: Integers,
    weight: Floats,
    tile: Floats,
) -> None:
    """Turn tanh(x/2), for the words from `low` on and the `sample`, into weighted ∂loss/∂x.

    Edges, and a word's pair with itself, get 0.
    """
    slot = np.full(len(rest), -1, np.int32)
    slot[sample] = np.arange(len(sample))
    half = np.float32(0.5)
    seen, drawn = half * rest[sample] * weight, half * noise[sample] * weight
    for row in range(len(tile)):
        i = low + row
        slopes = tile[row]
        for c in range(len(sample)):
            met, unmet = rest[i] * seen[c], noise[i] * drawn[c]
            slopes[c] = (met + unmet) * slopes[c] + (unmet - met)
        for edge in range(start[i], start[i + 1]):
            if slot[neighbour[edge]] >= 0:
                slopes[slot[neighbour[edge]]] = 0
        if slot[i] >= 0:
            slopes[slot[i]] = 0
