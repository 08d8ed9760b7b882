"""`where` keeps the same rows in every format, by the type of the whole column."""

import pandas as pd
import pytest

import rhg_graph as rg

WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
}


def kept(path, cells, where):
    frame = pd.DataFrame({"text": [f"row{at} here{at}" for at in range(len(cells))], "x": cells})
    WRITERS[path.name](frame, path)
    words = rg.word_graph(path, text_field="text", where=where, min_count=1).words
    return sorted(int(word[3:]) for word in words if word.startswith("row"))


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("cells", "where", "rows"),
    [
        ([1990, 1999, 2021], {"x": [1990, 2021]}, [0, 2]),
        ([987, 1999, 2021], ["x>=1000", "x < 2021"], [1]),
        (["Hardy", "Eliot", None], "x<F", [1]),
        (["12/31/2019", "1/15/2021", "3/2/2018"], "x>=2020-01-01", [1]),
        (["31.12.2019", "2.3.2021", "3.2.2021"], "x>=2021-03", [1]),
        (["1/15/2021 11:00 PM", "1/15/2021 9:05 AM"], "x>2021-01-15 12:00", [0]),
        (["Mar 2, 2018", "Jan 15, 2021"], "x<2019", [0]),
        (["2020-12-31T23:00:00Z", "2021-01-01T00:00:00Z"], "x<=2020", [0]),
        (pd.to_datetime(["2020-05-01", None, "2019-01-01"]).date, "x=2020", [0]),
        (["5", "NA", "3"], "x>=4", [0]),
        (["4,5", "n/a", "3"], "x>=4.2", [0]),
        (["1,200", "1,000,000", "90"], "x>=500", [0, 1]),
        ([2020.0, None, 2021.0], "x!=2020", [1, 2]),
        ([True, False], "x!=true", [1]),
        (["TRUE", "FALSE"], "x=true", [0]),
        (["t", "f", "?"], "x!=true", [1, 2]),
        (["2020.0", "unknown"], "x!=2020", [1]),
        (["1/15/2021 1:00 pm", "1/15/2021 12:30 am"], "x>2021-01-15T12:00:00Z", [0]),
        (["1/2/20", "3/4/21"], "x=3/4/21", [1]),
        (["007", "7"], "x=007", [0]),
        (["1.1", "1.10", "1.2.3"], "x=1.1", [0]),
        (["NA", "EU"], "x=NA", [0]),
    ],
)
def test_a_condition_uses_its_columns_type(tmp_path, name, cells, where, rows):
    if name == "a.jsonl" and not isinstance(cells, list):
        cells = list(map(str, cells))  # pandas would write milliseconds.
    assert kept(tmp_path / name, cells, where) == rows


def test_thousands_among_whole_numbers_where_commas_part_the_cells(tmp_path):
    assert kept(tmp_path / "a.csv", ["1,200", "90"], "x>=500") == [0]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
@pytest.mark.parametrize(
    ("cells", "where", "cause"),
    [
        (["1/2/2020", "3/4/2020"], "x>=2020-02", "'1/2/2020' may mean 2020-02-01 or 2020-01-02"),
        (["1,200", "2,500"], "x>=500", "'1,200' may mean 1.2 or 1200"),
        (["5", "lots"], "x>=4", "'lots' in 'x' cannot be compared with '4'"),
        (["1/2/20", "3/4/21"], "x>=2021-01-01", "'1/2/20' in 'x' has a year of two digits"),
        (["02-Jan-20", "04-Mar-21"], "x!=2020", "two digits"),
        (["2020-01-02", "3/4/21 9:05"], "x=2021-03-04", "two digits"),
        (["5", "3"], "x>=four", "'5' in 'x' cannot be compared"),
        (["$5", "$100"], "x>=$20", "a plain number"),
        (["2020-01-01"], "x>=1/2/2020", "as in 2020-12-31"),
    ],
)
def test_a_comparison_in_doubt_is_refused(tmp_path, name, cells, where, cause):
    with pytest.raises(rg.InputError, match=cause):
        kept(tmp_path / name, cells, where)


@pytest.mark.parametrize(("last", "rows"), [("13/1/2020", range(300)), ("2/13/2020", [300])])
def test_a_late_row_settles_the_dates_before_it(tmp_path, last, rows):
    assert kept(tmp_path / "a.jsonl", ["1/2/2020"] * 300 + [last], "x>=2020-02") == list(rows)
