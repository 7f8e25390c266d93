"""From arrays and data frames to named columns of floats."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native

Floats = NDArray[np.float64]
# An array, anything that NumPy makes one of, or a data frame.
Table = Any
Names = str | Sequence[str]


class Column(NamedTuple):
    name: str
    # The name as the user wrote it, such as "ln(ohms)", if the column has a transform.
    transformed: str | None
    values: list[float]
    # Whether the values were dates, and are now seconds since 1970-01-01 UTC.
    is_dated: bool = False


def is_frame(table: Table) -> bool:
    return hasattr(table, "columns")


def is_missing(value: object) -> bool:
    """Spots None, NaN, NaT and pandas' NA. The last three do not compare equal to themselves."""
    differs = value != value  # noqa: PLR0124
    return value is None or not isinstance(differs, bool | np.bool_) or bool(differs)


def floats(values: object, what: str) -> Floats:
    """Converts to floats, with NaN for a masked or missing value.

    Times and complex numbers are refused, since they would lose their meaning.
    """
    try:
        array = np.asanyarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it has the type {array.dtype}")
        if array.dtype.kind == "O":
            array = array.copy()
            array[np.vectorize(is_missing, otypes=[bool])(np.asarray(array))] = np.nan
        return np.asarray(np.ma.filled(array.astype(np.float64), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{what} must hold real numbers: {error}") from None


def vector(values: object, what: str) -> Floats:
    array = np.atleast_1d(floats(values, what))
    if array.ndim != 1:
        raise ValueError(f"{what} must be one column, and has the shape {array.shape}")
    return array


def matrix(values: object, what: str) -> Floats:
    """Converts to rows and columns of floats. A flat array is one column."""
    array = np.atleast_1d(floats(values, what))
    if array.ndim > 2:
        raise ValueError(f"{what} must have rows and columns, and has the shape {array.shape}")
    return array[:, np.newaxis] if array.ndim == 1 else array


def frame_names(frame: Table) -> list[str]:
    return [str(label) for label in frame.columns]


def frame_column(frame: Table, name: str) -> Any:
    names = frame_names(frame) if is_frame(frame) else []
    if names.count(name) != 1:
        raise ValueError(f"there must be one column {name!r}, and the names are {names}")
    return frame[list(frame.columns)[names.index(name)]]


def frame_vector(frame: Table, name: str) -> Floats:
    return vector(frame_column(frame, name), f"the column {name!r}")


def names_of(names: Names, option: str) -> list[str]:
    listed = [names] if isinstance(names, str) or not np.iterable(names) else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise ValueError(f"`{option}` must be a name or a list of names")
    return [str(name) for name in listed]


def has_names(table: Table) -> bool:
    """A pandas Series knows its name, as a frame knows those of its columns."""
    return is_frame(table) or isinstance(getattr(table, "name", None), str)


def named_apart(target: Column, frame: Table) -> Column:
    """Renames a target whose made-up name would be taken for another column of the frame."""
    name, names = target.name, frame_names(frame)
    if name in names and np.array_equal(frame_vector(frame, name), target.values, equal_nan=True):
        return target
    while name in names:
        name += "_"
    return target._replace(name=name)


def numbered(stem: str, count: int) -> list[str]:
    return [stem] if count == 1 else [f"{stem}{index}" for index in range(count)]


def columns(table: Table, wanted: Names | None, option: str, what: str) -> list[Column]:
    """`wanted` chooses among a frame's columns, or names an array's. Each may have a transform."""
    if is_frame(table):
        own = frame_names(table)
    else:
        array = matrix(table, what)
        own = [table.name] if has_names(table) else numbered(what.lower(), array.shape[1])
    texts = own if wanted is None else names_of(wanted, option)
    if not is_frame(table) and len(texts) != len(own):
        raise ValueError(f"`{option}` has {len(texts)} names, and {what} has {len(own)} columns")

    found = []
    for index, text in enumerate(texts):
        # A column that really has a name such as "ln(ohms)" wins over the transform.
        within = None if text in own else _native.split_transform(text)
        name = within or text
        values = frame_vector(table, name) if is_frame(table) else array[:, index]
        found.append(Column(name, text if within else None, values.tolist()))
    return found


def check_distinct(names: Sequence[str]) -> None:
    """Refuses a repeated name, since a model's columns are found by their names."""
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"{name!r} is the name of more than one input or target")
