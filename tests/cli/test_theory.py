import json
import math
import shlex

import pytest

from rhg_graph.cli.theory import app

GRAPH = ("--points", 10_000, "--radius", 16.55)


@pytest.mark.parametrize("command", app.registered_commands, ids=lambda c: c.callback.__name__)
def test_each_help_s_example_runs_as_text_and_as_json(cli, command):
    example = shlex.split(command.callback.__doc__.split("Example: rhg-graph")[1])
    assert example[1] == command.callback.__name__
    assert any(character.isdigit() for character in cli(*example).out)
    assert cli.json(*example)


def test_summary_solves_the_radius(cli):
    found = cli.json("theory", "summary", "--points", 3479, "--mean-degree", 610)
    assert found["mean_degree"] == pytest.approx(610, rel=1e-6)
    equation_5 = 8 / math.pi * 3479 * math.exp(-found["radius"] / 2)
    assert found["approximate_mean_degree"] == pytest.approx(equation_5)
    assert found["exponent"] == 3


def test_rows_follow_the_values_given(cli):
    (row,) = cli.json("theory", "circle", 1, "--zeta", 2)
    area, length = math.pi * (math.cosh(2) - 1) / 2, math.pi * math.sinh(2)
    assert row == pytest.approx({"r": 1, "area": area, "length": length})
    lines = cli("theory", "distribution", 10, 3, *GRAPH, "--csv").out.splitlines()
    assert [line.split(",")[0] for line in lines] == ["degree", "10", "3"]


def test_an_approximation_that_does_not_apply_is_left_out_with_the_reason(cli):
    outcome = cli("theory", "degree", 0, *GRAPH, "--alpha", 2, "--temperature", 0.1, "--json")
    (row,) = json.loads(outcome.out)
    assert row["approximate"] is None
    assert 5000 < row["exact"] < 9999
    assert "Equation 4 holds at temperature 0 only" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("summary", "--points", 100), "either --radius or --mean-degree"),
        (("summary", *GRAPH, "--mean-degree", 5), "not both"),
        (("summary", "--points", 100, "--mean-degree", 90), "The nearest is 58.06"),
        (("degree", 17, *GRAPH), "from 0 to 16.55"),
        (("circle", "nan"), "not nan"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    assert message in cli.error("theory", *arguments)
