import inspect
import re
import subprocess
import sys

import pytest

import rhg_graph


def test_help_imports_nothing_heavy():
    code = "import sys, rhg_graph.cli.app; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"numpy", b"scipy", b"pandas", b"neo4j", b"numba"} & set(modules.split())


def callables(thing):
    if inspect.ismodule(thing):
        for name in thing.__all__:
            yield from callables(getattr(thing, name))
    elif inspect.isclass(thing) and not issubclass(thing, Exception):
        yield from [thing] if thing in (rhg_graph.Database, rhg_graph.DiscModel) else []
        for name, member in inspect.getmembers(thing, inspect.isroutine):
            yield from (
                []
                if name.startswith("_") or "rhg_graph" not in str(getattr(member, "__module__", ""))
                else [member]
            )
    elif inspect.isfunction(thing):
        yield thing


@pytest.mark.parametrize("function", list(callables(rhg_graph)), ids=lambda f: f.__qualname__)
def test_every_public_function_documents_its_parameters(function):
    arguments = inspect.getdoc(function).partition("Args:\n")[2]
    documented = re.findall(r"^    (\w+): \S", arguments, re.M)
    assert set(inspect.signature(function).parameters) - {"self"} <= set(documented)
