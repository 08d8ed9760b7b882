"""Counting on a dask.distributed cluster: passes for the words and phrases, then the pairs."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, pairwise
from operator import add
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.spelling import argument, current_spelling
from rhg_graph.corpus import shards as tasks
from rhg_graph.corpus.corpus import with_source_defaults
from rhg_graph.corpus.counts import Cooccurrences, cooccurrences, join
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.pair_tables import Table, merge
from rhg_graph.corpus.shards import Shard, plan_shards
from rhg_graph.corpus.sources import Source, as_sources, describe, find_files
from rhg_graph.corpus.spread import widespread
from rhg_graph.corpus.stop_words import StopWords
from rhg_graph.corpus.vocabulary import Vocabulary, select_vocabulary, speller
from rhg_graph.corpus.wording import Wording, learn_wording
from rhg_graph.errors import InputError, RhgError
from rhg_graph.io.opening import STANDARD_INPUT

try:
    import distributed
except ImportError as error:
    raise InputError(
        "Counting on a cluster needs dask. Install rhg-graph with its dask extra."
    ) from error


CONNECT_SECONDS = 10.0
WORKER_SECONDS = 60.0


def count_on_cluster(
    sources: Source | Sequence[Source], options: CorpusOptions, scheduler: str
) -> Cooccurrences:
    """Exactly what `count_pairs(read_corpus(…))` gives, from the workers of `scheduler`."""
    sources = as_sources(sources)
    if STANDARD_INPUT in sources:
        raise InputError(
            f"Workers cannot read standard input. Save it, or leave out {argument('scheduler')}."
        )
    options = with_source_defaults(sources, options)
    shards = plan_shards(find_files(sources), options)
    source, stop_words = describe(sources), StopWords(options.stop_words, options.encoding)
    with _quiet_client(), _connected(scheduler) as client:
        text, wording, dropped = _SharedText(client, shards, options), Wording(), None
        remarks = text.count_words(wording).remarks
        remarks.report(source, options)
        if stop_words or options.phrases or remarks.has_broken_words:
            wording, dropped = learn_wording(text, stop_words, options)
        words, counts = text.census(wording)
        vocabulary, _ = select_vocabulary(counts, speller(words), options, source, dropped)
        if options.widespread:
            title = "Finding the widespread words"
            spread = text.count(title, tasks.find_spread, add, vocabulary, wording)
            vocabulary, _ = widespread(vocabulary, spread)
        combine = partial(join, options=options)
        whole = text.count("Counting pairs", tasks.count_pairs, combine, vocabulary, wording)
    return cooccurrences(whole, vocabulary, source, options)


class _SharedText:
    """A `Text` that the workers read again for each question."""

    def __init__(
        self, client: distributed.Client, shards: list[Shard], options: CorpusOptions
    ) -> None:
        self._client, self._shards, self._options = client, shards, options
        self._latest: tuple[Wording, tasks.Census] | None = None

    def count_words(self, wording: Wording) -> tasks.Census:
        if self._latest is None or self._latest[0] != wording:
            found = self._ask("Counting words", tasks.count_words, tasks.join_censuses, wording)
            self._latest = wording, found
        return self._latest[1]

    def census(self, wording: Wording) -> tuple[list[str], Integers]:
        words = self.count_words(wording).words
        return list(words), np.fromiter(words.values(), np.int64, len(words))

    def neighbours(self, wording: Wording, words: list[str]) -> Table:
        return self._ask("Finding phrases", tasks.count_neighbours, merge, wording, words)

    def count(
        self, title: str, task: Any, combine: Any, vocabulary: Vocabulary, wording: Wording
    ) -> Any:
        """Run a task that needs the words' ranks, and where its shard lies in the text."""
        ends = accumulate(self.count_words(wording).tokens, initial=0)
        known = self._send((vocabulary, wording))
        places = zip(self._shards, pairwise(ends), strict=True)
        jobs = [(shard, known, range(*at), self._options) for shard, at in places]
        return _map_reduce(self._client, title, task, jobs, combine)

    def _ask(self, title: str, count: Callable[..., Any], combine: Any, *given: Any) -> Any:
        sent = list(map(self._send, given))
        jobs = [(shard, *sent, self._options) for shard in self._shards]
        return _map_reduce(self._client, title, count, jobs, combine)

    def _send(self, value: Any) -> distributed.Future:
        """Once, and not with every task. Unlike scattered data, it outlives its worker's death."""
        return self._client.submit(partial(tasks.identity, value), pure=False)


def _map_reduce(
    client: distributed.Client,
    title: str,
    count: Callable[..., Any],
    jobs: Sequence[tuple[Any, ...]],
    combine: Callable[[Any, Any], Any],
) -> Any:
    """Run `count` on each job, and combine neighbours in a binary tree."""
    finished = distributed.as_completed(loop=client.loop)
    submit = partial(client.submit, tasks.run, current_spelling(), pure=False)

    # Only the root's future is kept, and combining goes first, so that workers hold few results.
    def tree(start: int, stop: int) -> distributed.Future:
        if stop - start == 1:
            future = submit(count, *jobs[start])
        else:
            middle = (start + stop) // 2
            future = submit(combine, tree(start, middle), tree(middle, stop), priority=1)
        finished.add(future)
        return future

    with progress.stage(title, 2 * len(jobs) - 1) as advance:
        root = tree(0, len(jobs))
        for future in finished:
            if future.status in ("error", "cancelled"):
                future.result()
            advance(1)
        return root.result()


@contextmanager
def _quiet_client() -> Iterator[None]:
    """dask logs a traceback for each failure that is raised here as one line."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


@contextmanager
def _connected(address: str) -> Iterator[distributed.Client]:
    remedy = "Give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786."
    if not isinstance(address, str) or not address.strip():  # dask would start a cluster here.
        raise InputError(f"{address!r} is not a scheduler's address. {remedy}")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, OverflowError) as error:
        raise RhgError(f"No dask scheduler answers at {address}. {remedy}") from error
    try:
        with client:
            _check_workers(client, address)
            yield client
    except distributed.KilledWorker as error:
        raise RhgError(
            "One task killed several workers in turn, probably by filling their memory. "
            f"Raise their memory limit, or raise {argument('min_count')}."
        ) from error
    except (CancelledError, OSError) as error:
        raise RhgError(f"Lost the dask scheduler at {address}. Check it, and retry.") from error


def _check_workers(client: distributed.Client, address: str) -> None:
    if not client.nthreads():
        progress.note("Waiting for a worker to join the scheduler.")
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError as error:
        raise RhgError(
            f"The dask scheduler at {address} has no workers. Start one: dask worker {address}"
        ) from error
    ours = tasks.versions()
    try:
        theirs = {client.run_on_scheduler(tasks.versions), *client.run(tasks.versions).values()}
    except ImportError:
        theirs = set()
    if theirs != {ours}:
        raise RhgError(f"The cluster does not all run {ours}. Install those on every machine.")
