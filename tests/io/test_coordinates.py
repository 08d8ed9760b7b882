import numpy as np
import pandas as pd
import pytest
from pytest import approx

from rhg_graph.core.points import Points
from rhg_graph.errors import InputError
from rhg_graph.io.coordinates import coordinates_from
from rhg_graph.io.table_writers import write_table

AWKWARD = ["=1+1", "#tag", "new york, ny", "007", "null", 'a "b"', "word", "two\nlines"]


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="map.txt"):
        (tmp_path / name).write_text(text)
        return coordinates_from(tmp_path / name)

    return from_text


def in_mercators_layout(titles, rows):
    """Padded columns between two blocks of comments, with the titles in a comment too."""
    lines = ["".join(f"{cell:>15} " for cell in row) for row in (titles, *rows)]
    top = ["# =~=~=", "# Edgelist file: net.edge", "#", "#   - beta:   1.8", "# =~=~="]
    return "\n".join([*top, f"#{lines[0][1:]}", *lines[1:], "#", "#     SEED     7", ""])


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".parquet"])
@pytest.mark.parametrize("dim", [2, 4])
def test_a_polar_export_reads_back_exactly(tmp_path, extension, dim):
    random = np.random.default_rng(0)
    bearing = random.normal(size=(len(AWKWARD), dim))
    bearing = bearing[:, 0] if dim == 2 else bearing / np.linalg.norm(bearing, axis=1)[:, None]
    points = Points(random.uniform(0, 250, len(AWKWARD)), bearing)
    write_table({"word": AWKWARD, **points.flat_columns()}, tmp_path / f"map{extension}")
    words, found = coordinates_from(tmp_path / f"map{extension}")
    assert words == AWKWARD
    assert np.array_equal(found.r, points.r) and np.array_equal(found.bearing, bearing)


def test_mercator_puts_the_angle_first_and_may_give_a_negative_radius(read):
    titles = ["Vertex", "Inf.Kappa", "Inf.Theta", "Inf.Hyp.Rad."]
    rows = [["a,b,c", 3.5, 0.25, 12.5], ["#2", 900, 1, -0.5], ['"q', 1, "1e-05", 20]]
    words, points = read(in_mercators_layout(titles, rows), "net.inf_coord")
    assert words == ["a,b,c", "#2", '"q']
    assert points.r == approx([12.5, 0.5, 20])
    assert points.theta == approx([0.25, 1 + np.pi, 1e-5])


def test_d_mercator_gives_places_on_a_sphere(read):
    titles = ["Vertex", "Inf.Kappa", "Inf.Hyp.Rad", "Inf.Pos.1", "Inf.Pos.2", "Inf.Pos.3"]
    _, points = read(in_mercators_layout(titles, [[1, 2.5, 9, 0, 30, -40]]), "net.inf_coord")
    assert (points.r[0], *points.bearing[0]) == approx((9, 0, 0.6, -0.8))


@pytest.mark.parametrize(
    "text",
    [
        "7\t3\t1.5\n8\t4\t2.5\n",
        "# made by hand\n7 3 1.5\n\n8 4 2.5",
        "# id theta r\n7 1.5 3\n8 2.5 4\n",
        "Theta;Node;R\n1,5;7;3\n2,5;8;4\n",
        ",airport,r,theta\n0,7,3,1.5\n1,8,4,2.5\n",
        ",word,point,r,theta\n0,7,1,3,1.5\n1,8,0,4,2.5\n",
    ],
)
def test_other_tables(read, text):
    words, points = read(text)
    assert (words, points.r.tolist(), points.theta.tolist()) == (["7", "8"], [3, 4], [1.5, 2.5])


def test_rows_of_the_ball(read):
    frame = pd.DataFrame([[0.5, 0.25]], pd.Index(["a"], name="word"))
    for words, rows in (
        coordinates_from(frame),
        read(frame.to_csv()),
        read("word,d0,d1\na,0.5,0.25"),
        read("1 2\na 0.5 0.25\n", "map.vec"),
    ):
        assert (words, rows.tolist()) == (["a"], [[0.5, 0.25]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "has no rows"),
        ("word,r,theta\n", "has no rows"),
        ("a b\nb c\n", "not a table of coordinates"),
        ("r,theta\n1,2\n", "not a table of coordinates"),
        ("a 1 2 3\n", "not a table of coordinates"),
        ("a 1 2\nb 1\n", "line 2: expected 3 cells"),
        ("a 1 2\nb nan 2\n", "line 2: 'nan' is not a number"),
        ("a 1 2\nb 1 2\na 3 4\n", "line 3: 'a' was placed above"),
        ("a 1 10\nb 1 350\n", "up to 350, which may be degrees"),
        ("a 1e9 2\n", "line 1: a radius may be at most"),
        ("word,r,d0,d1,d2\na,1,0,0,0\n", "line 2: the direction is zero"),
        ("word,d0,d1\na,1,1e300\n", "outside the Poincaré ball"),
    ],
)
def test_bad_files_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
