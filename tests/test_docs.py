import re
import shlex
from pathlib import Path

import pytest
import typer

from rhg_graph.cli.app import app
from tests.public_surface import commands

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = {
    f"{name}-{number}": code
    for name, page in PAGES.items()
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.S))
}
COMMANDS = dict(commands(typer.main.get_command(app)))


def assert_parses(line):
    words = shlex.split(line, comments=True)[1:]
    name = next(path for path in (" ".join(words[:2]), words[0]) if path in COMMANDS)
    known = {flag for p in COMMANDS[name].params for flag in (*p.opts, *p.secondary_opts)}
    assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


@pytest.mark.parametrize("example", EXAMPLES)
def test_python_examples_run(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(EXAMPLES[example], example, "exec"), {})


@pytest.mark.parametrize("name", PAGES)
def test_links_and_commands_exist(name):
    text = PAGES[name].read_text()
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (PAGES[name].parent / target).exists(), target
    for line in re.findall(r"^rhg-graph [a-z][^|>&\"\\\n]*", text, re.M):
        if "```" in text and line.split()[1] in COMMANDS:
            assert_parses(line)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_a_valid_example(cli, name):
    assert "Example" in cli(*name.split(), "--help").out
    assert_parses(re.search(r"Examples?:\s+(rhg-graph .*)", COMMANDS[name].help)[1])
