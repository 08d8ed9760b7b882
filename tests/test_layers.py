import ast
import re
from pathlib import Path

import pytest

import rhg_graph

PACKAGE = Path(rhg_graph.__file__).parent
# A package may import only those on later lines, so no two can import each other.
LAYERS = [
    ["cli"],
    ["api"],
    ["thesis"],
    ["maps"],
    ["store", "plotting"],
    ["server"],
    ["neighbours"],
    ["prediction", "sectors", "documents"],
    ["evaluation"],
    ["matching", "fitting"],
    ["vectors", "theory"],
    ["corpus", "hyperbolic"],
    ["io"],
    ["linalg"],
    ["core"],
    ["errors"],
]
DEPTH = {package: depth for depth, line in enumerate(LAYERS) for package in line}
# Besides the API, the command line needs the steps' options, and has commands of its own for these.
OPEN_TO_THE_COMMAND_LINE = (
    "cli",
    "api",
    "core",
    "errors",
    "io",
    "server",
    "theory",
    "corpus.samples",
    "hyperbolic.model",
    "evaluation.benchmarks",
    "store.catalogue",
    "store.migrations",
)


def modules(package):
    files = [*PACKAGE.glob(f"{package}/**/*.py"), *PACKAGE.glob(f"{package}.py")]
    assert files
    return {file.name: ast.parse(file.read_text()) for file in files}


def imported(package):
    """Every import, those inside functions and for type checking too, as (file, dotted name)."""
    for file, tree in modules(package).items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.Constant) and re.fullmatch(r"\w+\.\w+:\w+", str(node.value)):
                yield file, f"rhg_graph.{node.value}"  # A line in a table of methods.


def ours(package):
    for file, name in imported(package):
        if name == "rhg_graph":
            yield file, "api"  # The package's own names are the public ones.
        elif name.split(".")[0] == "rhg_graph":
            yield file, name.removeprefix("rhg_graph.")


def test_every_package_has_a_layer():
    found = {file.relative_to(PACKAGE).parts[0] for file in PACKAGE.rglob("*.py")}
    assert {name.removesuffix(".py") for name in found} - {"__init__", "__main__"} == set(DEPTH)


@pytest.mark.parametrize("package", DEPTH)
def test_imports_run_one_way(package):
    allowed = {package, *(other for other in DEPTH if DEPTH[other] > DEPTH[package])}
    assert [each for each in ours(package) if each[1].split(".")[0] not in allowed] == []


def test_the_command_line_does_its_work_through_the_api():
    others = [each for each in ours("cli") if not each[1].startswith(OPEN_TO_THE_COMMAND_LINE)]
    assert [each for each in others if each[1].split(".")[1] != "options"] == []


@pytest.mark.parametrize("package", sorted(set(DEPTH) - {"store", "server"}))
def test_the_driver_stays_in_the_store_and_the_server(package):
    assert [each for each in imported(package) if each[1].startswith("neo4j")] == []


@pytest.mark.parametrize("package", sorted(set(DEPTH) - {"cli", "server"}))
def test_only_the_command_line_spells_flags(package):
    """The server's flags are Java's and Maven's."""
    for file, tree in modules(package).items():
        texts = [str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        assert [text for text in texts if re.search(r"(^|\s)--[a-z]", text)] == [], file


def test_no_package_can_shadow_a_public_name():
    assert set(rhg_graph.__all__) & set(DEPTH) == {"theory"}
