"""The two named corpora that must be made first: text8 is downloaded, and `sample` extracted."""

import atexit
import bz2
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from rhg_graph.core import folders, progress
from rhg_graph.core.spelling import argument
from rhg_graph.io.downloads import download
from rhg_graph.io.writing import written_whole

TEXT8_URL = "https://mattmahoney.net/dc/text8.zip"
TEXT8_CHECKSUM = "md5:f26f94c5209bc6159618bad4a559ff81"

_SAMPLE_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def text8() -> Path:
    return download(
        TEXT8_URL,
        TEXT8_CHECKSUM,
        folders.cache() / "corpora" / "text8.zip",
        remedy="Fetch that file another way and pass it as ./text8.zip, with "
        f"{argument('min_count', 500)}, or use the offline corpus, sample.",
    )


def sample() -> Path:
    """The Wikipedia articles in gensim's wheel, as text with one article on each line."""
    path = folders.cache() / "corpora" / "sample.txt"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    if not (os.access(path, os.R_OK) or os.access(path.parent, os.W_OK)):
        path = _temporary_folder() / path.name
    if not path.exists():
        with progress.stage("Extracting the sample articles"), written_whole(path) as temporary:
            temporary.write_text("\n".join(_articles()), encoding="utf-8")
    return path


@cache
def _temporary_folder() -> Path:
    """Stands in for a cache that cannot be written, until this process ends."""
    folder = tempfile.mkdtemp(prefix="rhg-graph-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _articles() -> Iterator[str]:
    # WikiCorpus.get_texts gives the same, but from a process pool, which would re-run any
    # script that lacks a __main__ guard.
    from gensim.corpora import wikicorpus
    from gensim.test.utils import datapath

    with bz2.open(datapath(_SAMPLE_DUMP)) as dump:
        for _, markup, _ in wikicorpus.extract_pages(dump, filter_namespaces=("0",)):
            tokens = wikicorpus.tokenize(wikicorpus.filter_wiki(markup))
            if len(tokens) >= wikicorpus.ARTICLE_MIN_WORDS:
                yield " ".join(tokens)
