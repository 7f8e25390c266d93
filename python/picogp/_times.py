"""From numbers, dates and durations to a tracker's time."""

from datetime import date, datetime, timedelta, timezone

import numpy as np

from ._columns import Column, is_missing, vector

_SECOND = np.timedelta64(1, "s")


def time_column(name: str, values: object) -> Column:
    """Numbers stay as they are. Dates and durations become seconds."""
    array = np.atleast_1d(np.asanyarray(values))
    if array.dtype.kind == "O" and any(isinstance(cell, timedelta) for cell in array.flat):
        array = array.astype("timedelta64[us]")
    is_dated = array.dtype.kind in "MU" or (
        array.dtype.kind == "O" and any(isinstance(cell, str | date) for cell in array.flat)
    )
    if array.dtype.kind == "M":
        array = array - np.datetime64("1970-01-01")
    if array.dtype.kind == "m":
        array = array / _SECOND
    elif is_dated:
        array = np.vectorize(_seconds, otypes=[float])(array)
    return Column(name, None, vector(array, f"the time {name!r}").tolist(), is_dated)


def _seconds(cell: object) -> float:
    """A date without a zone is in UTC, as it is for the tool."""
    if is_missing(cell):
        return np.nan
    try:
        # Before Python 3.11, `fromisoformat` does not know the Z.
        moment = datetime.fromisoformat(str(cell).replace("Z", "+00:00"))
    except ValueError:
        raise ValueError(f"the time {cell!r} is no number and no date of ISO 8601") from None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
