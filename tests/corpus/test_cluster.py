import gzip
import json
import socket
import subprocess
import sys
import textwrap
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial, reduce
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhg_graph.core import progress
from rhg_graph.corpus import cluster, shards
from rhg_graph.corpus import shards as tasks
from rhg_graph.corpus.bpmi import word_graph_from_sources
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.counts import cooccurrences, count_pairs, join
from rhg_graph.corpus.options import WEIGHTINGS, CorpusOptions
from rhg_graph.corpus.sources import find_files
from rhg_graph.corpus.wording import Wording
from rhg_graph.errors import InputError, RhgError, RhgWarning
from tests.corpus.oracle import contents, order_of, zipf_lines
from tests.corpus.test_boilerplate import FOOTER, HEADER
from tests.fixtures.waiting import wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
EVERY_OPTION = CorpusOptions(
    min_count=4,
    window=7,
    tokenised=True,
    seed=5,
    subsample=0.003,
    drop_rare=True,
    weighting="harmonic",
    smoothing=0.75,
    shift=1.5,
    word_order=True,
)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler process. `.workers(n)` leaves it with n worker processes, and returns them."""
    folder = tmp_path_factory.mktemp("dask")
    processes = []

    def start(program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments]
        with (folder / f"{len(processes)}.log").open("w") as log:
            processes.append(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))
        return processes[-1]

    def workers(count):
        while len(running := [p for p in processes[1:] if p.poll() is None]) < count:
            start("worker", address, "--no-nanny", "--nthreads=1", f"--local-directory={folder}")
        with cluster.distributed.Client(address, set_as_default=False) as client:
            if count:
                client.wait_for_workers(count, timeout=120)
            for extra in running[count:]:
                extra.kill()
                extra.wait()
            wait_until(lambda: len(client.nthreads()) <= count)
        return running[:count]

    try:
        start("scheduler", "--port=0", "--scheduler-file=scheduler.json")
        address = wait_for_address(folder / "scheduler.json", processes[0])
        yield SimpleNamespace(address=address, workers=workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def wait_for_address(path, scheduler):
    def address():
        assert scheduler.poll() is None, "The scheduler did not start."
        with suppress(FileNotFoundError, json.JSONDecodeError):
            return json.loads(path.read_text())["address"]

    return wait_until(address)


@pytest.fixture
def texts(tmp_path, monkeypatch):
    """One long line, many short ones, a compressed file and an empty one: about 25 shards."""
    monkeypatch.setattr(shards, "SHARD_BYTES", 5000)
    folder = tmp_path / "texts"
    folder.mkdir()
    short_lines = "\r\n".join(map(" ".join, zipf_lines(300, 9))).encode()
    (folder / "a.txt").write_bytes(" ".join(*zipf_lines(1, 10_000)).encode())
    (folder / "b.txt").write_bytes(short_lines)
    (folder / "c.txt.gz").write_bytes(gzip.compress(short_lines, 0))
    (folder / "d.txt").touch()
    return folder


def assert_same(found, expected):
    assert contents(found) == contents(expected)
    assert order_of(found) == order_of(expected)
    assert np.array_equal(found.pmi, expected.pmi)
    assert found.settings == expected.settings


def test_a_scheduler_without_workers(dask, texts, monkeypatch):
    dask.workers(0)
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.1)
    with pytest.raises(RhgError, match=f"Start one: dask worker {dask.address}"):
        word_graph_from_sources([texts], CorpusOptions(), scheduler=dask.address)


@pytest.mark.parametrize("options", [CorpusOptions(), EVERY_OPTION])
def test_a_cluster_gives_the_single_machine_graph(dask, texts, options):
    dask.workers(2)
    found = word_graph_from_sources([f"file://{texts}"], options, scheduler=dask.address)
    assert_same(found, word_graph_from_sources([texts], options))
    assert found.edge_count > 100


def test_a_workers_complaint_reaches_the_user(dask, texts):
    dask.workers(2)
    (texts / "b.txt").write_bytes(b"fine\n" * 2000 + b"caf\xe9 au lait")
    with pytest.raises(InputError, match=r"b\.txt, line 2,?001, is not utf-8"):
        word_graph_from_sources([texts], CorpusOptions(), scheduler=dask.address)


def test_a_complaint_past_a_files_start_counts_lines_from_its_shard(tmp_path):
    (file := tmp_path / "b.txt").write_bytes(b"fine " * 300_000 + b"caf\xe9 au lait")
    piece = *find_files([file]), range(1_400_000, 1_500_012)
    with pytest.raises(InputError, match=r"b\.txt after byte 1,400,000, line 1, is not utf-8"):
        tasks.count_words([piece], Wording(), CorpusOptions())


def test_a_worker_killed_midway_changes_nothing(dask, texts):
    victim = dask.workers(2)[0]
    steps = []

    @contextmanager
    def stage(title, total):
        def advance(amount):
            steps.append(title)
            if steps.count("Counting pairs") == 6:
                victim.kill()

        yield advance

    with progress.listening(SimpleNamespace(stage=stage, note=str)):
        found = word_graph_from_sources([texts], EVERY_OPTION, scheduler=dask.address)
    assert victim.wait(timeout=60) != 0
    assert_same(found, word_graph_from_sources([texts], EVERY_OPTION))


def test_no_scheduler_at_the_address(texts, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(RhgError, match=f"No dask scheduler answers at {address}"):
            word_graph_from_sources([texts], CorpusOptions(), scheduler=address)
        with pytest.raises(InputError, match="standard input"):
            word_graph_from_sources(["-"], CorpusOptions(), scheduler=address)
    with pytest.raises(InputError, match="not a scheduler's address"):
        word_graph_from_sources([texts], CorpusOptions(), scheduler="")


def test_a_file_that_is_not_the_same_for_a_worker_is_refused(texts):
    options = CorpusOptions()
    shard = shards.plan_shards(find_files([texts / "a.txt"]), options)[0]
    known = read_corpus(texts, options).vocabulary, Wording()
    with pytest.raises(InputError, match="changed while"):
        tasks.count_pairs(shard, known, range(3), options)
    (texts / "a.txt").write_text("shorter")
    with pytest.raises(InputError, match="differs on a worker"):
        tasks.count_words(shard, Wording(), options)
    (texts / "a.txt").unlink()
    with pytest.raises(InputError, match="worker cannot see"):
        tasks.count_words(shard, Wording(), options)


@given(
    st.lists(st.text("aé語Σ.'    \r\n", max_size=50), min_size=1, max_size=3),
    st.integers(1, 12),
    st.integers(1, 6),
    st.sampled_from(WEIGHTINGS),
    st.booleans(),
    st.booleans(),
)
def test_shards_of_any_size_join_exactly(
    tmp_path_factory, files, size, window, weighting, thin, paragraphs
):
    folder = tmp_path_factory.mktemp("shards")
    for number, text in enumerate(["a a a", *files]):
        (folder / f"{number}.txt").write_bytes(text.encode())
    options = CorpusOptions(min_count=2, window=window, weighting=weighting, paragraphs=paragraphs)
    options = replace(options, subsample=0.1, drop_rare=True) if thin else options
    corpus = read_corpus(folder, options)
    with patch.object(shards, "SHARD_BYTES", size):
        plan = shards.plan_shards(find_files([folder]), options)
    known, tallies, positions = (corpus.vocabulary, Wording()), [], range(0)
    for shard in plan:
        [tokens] = tasks.count_words(shard, Wording(), options).tokens
        positions = range(positions.stop, positions.stop + tokens)
        tallies.append(tasks.count_pairs(shard, known, positions, options))
    whole = reduce(partial(join, options=options), tallies)
    found, expected = (
        cooccurrences(whole, corpus.vocabulary, "", options),
        count_pairs(corpus, options),
    )
    assert positions.stop == corpus.vocabulary.tokens
    for field in ("row", "column", "counts"):
        assert np.array_equal(getattr(found, field), getattr(expected, field))


@pytest.mark.filterwarnings("ignore:Files without fields")
def test_a_cluster_reads_rows_paragraphs_and_phrases_as_one_machine_does(dask, texts):
    dask.workers(2)
    # Each shard is read some thirty times here.
    (texts / "a.txt").write_bytes(" ".join(*zipf_lines(1, 2_000)).encode())
    (texts / "b.txt").unlink()
    lines = [f"The {' '.join(line)}, in new york" for line in zipf_lines(300, 9)]
    lines[101] += ", zorp, blip" * 20
    rows = (json.dumps({"odd": number % 2, "text": line}) for number, line in enumerate(lines))
    (texts / "e.jsonl").write_text("\n".join(rows))
    (texts / "f.txt").write_text(
        "\n\n".join(textwrap.fill(" ".join(lines[:9]), 50) for _ in lines[:20])
    )
    chosen = {"stop_words": "en", "phrases": True, "subsample": 0.01}
    for more in ({"unwrap": True}, {"where": "odd=1"}):
        options = CorpusOptions(text_field="text", min_count=3, **chosen, **more)
        found = word_graph_from_sources([texts], options, scheduler=dask.address)
        expected = word_graph_from_sources([texts], options)
        assert_same(found, expected)
        assert "new_york" in found.words and "the" not in found.words
        options = replace(options, widespread=True)
        found = word_graph_from_sources([texts], options, scheduler=dask.address)
        assert_same(found, word_graph_from_sources([texts], options))
        assert "zorp" in expected.words and "zorp" not in found.words
    with pytest.warns(RhgWarning, match="from its field 'text'"):
        word_graph_from_sources([texts / "e.jsonl"], CorpusOptions(), scheduler=dask.address)


@pytest.mark.filterwarnings("ignore:Files without fields")
def test_a_cluster_cleans_and_mends_words_as_one_machine_does(dask, tmp_path, monkeypatch):
    dask.workers(2)
    monkeypatch.setattr(shards, "SHARD_BYTES", 30_000)
    lines = "".join(f"{' '.join(x)} l'eau em-\nbank @cow\n" for x in zipf_lines(3_000, 6))
    (tmp_path / "a.txt").write_text(HEADER + lines + FOOTER + "more licence\n" * 2_000)
    turkish = ["ışık ılık " * 20] * 150 + ["IŞIK " * 20] * 300  # The last shard has only capitals.
    (tmp_path / "b.jsonl").write_text("\n".join(json.dumps({"text": x}) for x in turkish))
    options = CorpusOptions(text_field="text", only_prose=True, unwrap=True, stop_words="fr")
    found = word_graph_from_sources([tmp_path], options, scheduler=dask.address)
    assert_same(found, word_graph_from_sources([tmp_path], options))
    assert {x for x in found.words if "wörd" not in x} == {"eau", "embank", "ışık", "ılık"}
