import subprocess
import sys

from tests.public_surface import pinned, surface


def test_nothing_released_has_gone_or_changed():
    assert sorted(pinned() - surface()) == []


def test_nothing_became_public_by_accident():
    assert sorted(surface() - pinned()) == [], "If meant, run: python -m tests.public_surface"


def test_help_imports_nothing_heavy():
    code = "import sys, rhg_graph.cli.app; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"numpy", b"scipy", b"pandas", b"neo4j", b"numba"} & set(modules.split())
