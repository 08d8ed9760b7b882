import re
import shlex
from pathlib import Path

import pytest
import typer

from rhg_graph.cli.app import app


def commands(group, prefix=""):
    for name, command in getattr(group, "commands", {}).items():
        yield prefix + name, command
        yield from commands(command, f"{prefix}{name} ")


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
    if words[0] in ("--install-completion", "--version", "COMMAND"):
        return
    group = getattr(COMMANDS.get(words[0]), "commands", None)
    name = " ".join(words[:2] if group and words[1:] and words[1][0] != "-" else words[:1])
    assert name in COMMANDS, line
    known = {flag for p in COMMANDS[name].params for flag in (*p.opts, *p.secondary_opts)}
    assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


def commands_in(text):
    """The commands in a page's code, fenced or inline, each up to its first quote or operator."""
    for fenced, inline in re.findall(r"```sh\n(.*?)```|```.*?```|`([^`]+)`", text, re.S):
        code = fenced.replace("\\\n", " ") or inline.replace("\n", " ")
        yield from re.findall(r"(?:^|(?<=\s))rhg-graph +[^\s|>&\"'][^|>&\"'\n]*", code)


@pytest.mark.parametrize("example", EXAMPLES)
def test_python_examples_run(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(EXAMPLES[example], example, "exec"), {})


@pytest.mark.parametrize("name", PAGES)
def test_links_and_commands_exist(name):
    text = PAGES[name].read_text()
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        page = PAGES[name].parent / (target or name)
        assert page.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", page.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], anchor
    for line in commands_in(text):
        assert_parses(line)


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nrhg-graph mtach sample\n```",
        "```sh\nNEO4J_URI=bolt://host rhg-graph match sample \\\n    --dicss 2\n```",
        "Run `rhg-graph db\nrestart`.",
    ],
)
def test_a_wrong_command_in_a_page_is_caught(text):
    [line] = commands_in(text)
    with pytest.raises(AssertionError):
        assert_parses(line)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_a_valid_example(cli, name):
    assert "Example" in cli(*name.split(), "--help").out
    assert_parses(re.search(r"Examples?:\s+(rhg-graph .*)", COMMANDS[name].help)[1])
