"""Rows, as the DataFrames that Python's callers get."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def frame_of(rows: list[dict[str, Any]], columns: list[str] | None = None) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=columns)
    # Beside a null or a float, pandas makes floats of integers, which rounds those past 2⁵³.
    for name in frame.select_dtypes("float"):
        values = [row.get(name) for row in rows]
        if any(type(value) is int and float(value) != value for value in values):
            is_whole = all(value is None or type(value) is int for value in values)
            frame[name] = pd.Series(values, dtype="Int64" if is_whole else object)
    return frame
