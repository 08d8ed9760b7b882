import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "rhg_graph"
MATHEMATICS = ("corpus", "evaluation", "files", "hyperbolic", "matching", "vectors")
FORBIDDEN = {
    **dict.fromkeys(MATHEMATICS, ("cli", "workflows", "store", "report", "neo4j")),
    "report": ("cli", "workflows", "store", "neo4j"),
    "store": ("cli", "workflows", "report"),
    "workflows": ("cli", "neo4j"),
    "cli": ("neo4j",),
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if hasattr(node, "module") else alias.name
                yield name.removeprefix("rhg_graph.").split(".")[0]


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_run_one_way(layer):
    files = list((PACKAGE / layer).rglob("*.py"))
    assert files
    assert [(f.name, name) for f in files for name in imported(f) if name in FORBIDDEN[layer]] == []
