import gc
import os

from hypothesis import settings

# Idle BLAS and OpenMP threads spin, on the core that the other worker needs. These make them sleep.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.fixtures.web",
    "tests.fixtures.database",
    "tests.fixtures.commands",
    "tests.fixtures.browser",
]


# The longest files go first, so that no worker is left alone with one at the end.
FIRST = (
    "tests/test_benchmarks.py",
    "tests/server/",
    "tests/store/test_server_",
    "tests/test_docs.py",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(FIRST))


def pytest_collection_finish():
    """Spares each garbage collection a walk through every module and test."""
    gc.freeze()
