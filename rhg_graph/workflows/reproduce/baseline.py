"""SGNS on a thread of its own.

gensim repeats a result only with one worker, so the other cores go on with the rest of the run.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile

from rhg_graph.arrays import Floats, Integers
from rhg_graph.corpus.corpus import Corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.report.thesis.methods import DIMENSIONS
from rhg_graph.vectors.sgns import sgns_vectors
from rhg_graph.workflows.reproduce.parts import Parts


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class _StoppableCorpus(Corpus):
    stopped: threading.Event

    def batches(self, size: int) -> Iterator[Integers]:
        return takewhile(lambda _: not self.stopped.is_set(), super().batches(size))


@contextmanager
def training_sgns(
    corpus: Corpus, options: CorpusOptions, parts: Parts
) -> Iterator[Future[Floats | None]]:
    """Train during the block. Leaving it early, as on an interrupt, ends the training."""
    text = _StoppableCorpus(**vars(corpus), stopped=threading.Event())

    def train() -> Floats | None:
        with parts.optional("sgns"):
            return sgns_vectors(text, options, dim=DIMENSIONS, threads=1).matrix
        return None

    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(train)
        finally:
            text.stopped.set()
