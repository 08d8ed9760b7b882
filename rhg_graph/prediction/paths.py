"""The paths of two and three edges between pairs of nodes."""

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.fitting.links import kernel_rows
from rhg_graph.prediction._path_kernels import Steps, list_strong, weigh_paths

# Paths of two edges in all. Beyond this, those through the largest hubs, the lightest, are skipped.
_MOST_PATHS = 2e9


class Paths:
    """Paths whose three steps follow these matrices.

    A path weighs the product of its links, each over the sum of all that leave the node it leaves.
    The first link is not divided.
    """

    def __init__(self, *steps: sparse.sparray) -> None:
        out, on, last = (sparse.csr_array(each, dtype=np.float64) for each in steps)
        fan = np.diff(on.indptr)
        through = np.bincount(out.indices, minlength=len(fan)) * fan.astype(np.float64)
        order = np.argsort(fan)
        is_light = fan <= fan[order][np.cumsum(through[order]) <= _MOST_PATHS].max(initial=0)
        self.is_exact = bool(is_light.all())
        back, self._on = _divided(last).T.tocsr(), _steps(_divided(on))
        self._light = (
            _steps(out, is_light[out.indices]),
            self._on,
            _steps(back, is_light[back.indices]),
        )
        self._all = self._light if self.is_exact else (_steps(out), self._on, _steps(back))

    def between(self, first: Integers, second: Integers, *, exact: bool = False) -> Floats:
        """Rows for the weight and number of paths of two edges, the weight of those of three, and
        the number of last steps. It is quickest if pairs with the same `first` are together.
        """
        paths, ends = np.empty((4, len(first))), np.array([first, second], np.int64)
        weigh_paths(
            *(self._all if exact else self._light), ends[0], ends[1], *self._scratch(), paths
        )
        return paths

    def strong(self, nodes: Integers, least: float, room: int) -> Integers:
        """The pairs from `nodes` whose paths of two edges weigh at least so much."""
        pairs = np.empty((2, room), np.int64)
        return pairs[:, : list_strong(*self._light[:2], nodes, least, *self._scratch(), pairs)]

    def _scratch(self) -> tuple[Floats, Integers]:
        size = len(self._on.start)
        return np.zeros((size, 2)), np.empty(size, np.int32)


def _divided(links: sparse.csr_array) -> sparse.csr_array:
    totals = np.repeat(links.sum(axis=1), np.diff(links.indptr))
    return sparse.csr_array((links.data / totals, links.indices, links.indptr), links.shape)


def _steps(links: sparse.csr_array, is_taken: np.ndarray | bool = True) -> Steps:
    return Steps(*kernel_rows(links), links.data * is_taken)
