import re
import shlex
import subprocess
from itertools import takewhile
from pathlib import Path

import pytest
import typer

from rhg_graph.cli.app import app
from rhg_graph.evaluation import pair_sets
from rhg_graph.store import scratch


def commands(group, prefix=""):
    for name, command in getattr(group, "commands", {}).items():
        yield prefix + name, command
        yield from commands(command, f"{prefix}{name} ")


ROOT = Path(__file__).parent.parent
PAGES = {
    str(page.relative_to(ROOT)): page
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
NOT_RUN = "# Not run by the tests: "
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


def examples_in(page):
    blocks = re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.S)
    return [x for x in blocks if x[0] != "text" and not x[1].startswith(NOT_RUN)]


def run_shell(code, cli):
    """Bash reads the block as typed, and hands each `rhg-graph` command's words to this process."""
    relay = 'rhg-graph() { printf "%s\\0" "$@" >&3; printf "\\1" >&3; read -r; }'
    script = f"set -e; exec 3>&1 1>&2; {relay}\n{code}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["bash", "-c", script], bufsize=0, **pipes) as bash:
        while words := b"".join(takewhile(b"\1".__ne__, iter(lambda: bash.stdout.read(1), b""))):
            cli(*words.decode().split("\0")[:-1])
            bash.stdin.write(b"\n")
    assert bash.returncode == 0, code


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if examples_in(page)])
def test_examples_run_as_typed(page, cli, cypher, connection, web_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BROWSER", "true")
    monkeypatch.setattr(pair_sets, "SOURCE_URL", web_server.url + "/")
    before, variables = {graph["name"] for graph in cli.json("list")}, {}
    try:
        for language, code in examples_in(PAGES[page]):
            if language == "python":
                exec(compile(code, page, "exec"), variables)
            elif language == "cypher":
                assert cypher(code)
            else:
                assert language == "sh"
                run_shell(code, cli)
    finally:
        for name in {graph["name"] for graph in cli.json("list")} - before:
            scratch.drop(connection, name)


@pytest.mark.parametrize("code", ["rhg-graph theory circle 1\nrhg-graph mtach", "false\ntrue"])
def test_a_failing_shell_example_is_caught(code, cli):
    with pytest.raises(AssertionError):
        run_shell(code, cli)


def test_the_pages_that_the_code_names_exist():
    files = [*ROOT.glob("rhg_graph/**/*.py"), *ROOT.glob("benchmarks/*.py"), *ROOT.glob("docker/*")]
    named = {x for file in files for x in re.findall(r"docs/[\w/-]+\.md", file.read_text())}
    assert named
    assert named <= set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_links_and_commands_exist(name):
    text = PAGES[name].read_text()
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        page = PAGES[name].parent / (target or PAGES[name].name)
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
