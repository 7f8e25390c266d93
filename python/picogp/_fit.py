"""Fitting a model to arrays or data frames."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._columns import (
    Column,
    Names,
    Table,
    check_distinct,
    columns,
    frame_column,
    frame_names,
    has_names,
    is_frame,
    is_missing,
    named_apart,
    vector,
)
from ._model import Model
from ._notices import checked_options, warn
from ._times import time_column


def fit(
    X: Table,
    y: Table,
    *,
    inputs: Names | None = None,
    target: Names | None = None,
    kernel: str | None = None,
    polynomial: int | None = None,
    monotone: bool = False,
    form: Literal["thermistor"] | None = None,
    angle: Mapping[str, float] | None = None,
    noise: float | None = None,
    noise_column: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    time: str | ArrayLike | None = None,
    keep_outliers: bool = False,
    robust: bool = False,
    compare: bool = False,
    points: int | None = None,
) -> Model:
    """Fits a model of `y` from `X`, as `picogp fit` does. By default it averages many forms.

    Args:
        X: A row for each reading and a column for each input. A row with NaN is left out.
        y: The target, or a column for each of several. Rows go with those of `X` by position.
        inputs: Chooses among a frame's columns, or names an array's. A name may be within
            `ln()`, `sqrt()` or `1/`.
        target: Chooses among or names the columns of `y`, as `inputs` does for `X`.
        kernel: A Gaussian process with this kernel, such as "matern52 + linear".
        polynomial: Least squares, of this degree.
        monotone: A curve of one input that never turns back.
        form: "thermistor" for Steinhart and Hart's equation, from ohms to °C or kelvins.
        angle: The full turn of each input or target that wraps, by its name.
        noise: The standard deviation of a reading's noise, if it is known.
        noise_column: The standard deviation of each row's noise, or the name of the column of `X`
            that has them.
        group: For a fleet, each row's unit, or the name of the column of `X` that has them.
        time: For a log, each row's time, or the name of the column of `X` that has them. It may
            be numbers in any unit, or dates. The model is then a tracker, and `X` may be `None`.
        keep_outliers: Keep every row, even a typo or an error code.
        robust: Also leave out rows that are only likely to be outliers.
        compare: Add the forms that were averaged to the report.
        points: The most points that a Gaussian process keeps; by default 64.

    Raises:
        ValueError: With what is wrong with the data or the options.
    """
    if np.ndim(noise) > 0:  # type: ignore[arg-type]
        raise ValueError("`noise` is one number: give one for each row as `noise_column`")
    if form not in (None, "thermistor"):
        raise ValueError(f'`form` must be "thermistor", and is {form!r}')
    targets = columns(y, target, "target", "y")
    if target is None and not has_names(y) and is_frame(X):
        targets = [named_apart(column, X) for column in targets]
    times = None if time is None else _times(X, time)
    is_every_column = inputs is None and is_frame(X)
    if is_every_column:
        taken = [
            name for name in (noise_column, group, times and times.name) if isinstance(name, str)
        ]
        taken += [column.name for column in targets]
        inputs = [name for name in frame_names(X) if name not in taken]
    chosen = [] if X is None and times else columns(X, inputs, "inputs", "X")
    names = [column.name for column in ([times] if times else []) + chosen]
    check_distinct(names + [column.name for column in targets])
    for name in angle or {}:
        if all(column.name != name for column in chosen + targets):
            raise ValueError(f"`angle` names {name!r}, which is no input and no target")
    if isinstance(noise_column, str):
        noise_column = frame_column(X, noise_column)
    if isinstance(group, str):
        group = frame_column(X, group)

    settings = {
        "kernel": kernel,
        "polynomial": polynomial,
        "monotone": monotone,
        "noise": noise,
        "noise_column": None,
        "group": None if group is None else _unit_numbers(group),
        "time": times,
        "is_a_thermistor": form is not None,
        "angle": list((angle or {}).items()),
        "keep_outliers": keep_outliers,
        "robust": robust,
        "compare": compare,
        "points": points,
        "guess_inputs": is_every_column,
    }
    if noise_column is not None:
        settings["noise_column"] = vector(noise_column, "`noise_column`").tolist()
    with checked_options():
        native, report, notices, left_out = _native.fit(chosen, targets, settings)
    warn(notices)
    return Model(native, report, names, dict(left_out))


def _times(X: Table, time: str | ArrayLike) -> Column:
    if isinstance(time, str):
        return time_column(time, frame_column(X, time))
    name = getattr(time, "name", None)
    return time_column(name if isinstance(name, str) else "time", time)


def _unit_numbers(group: ArrayLike) -> list[int]:
    """Numbers the units as they first appear."""
    labels = np.asarray(group, dtype=object)
    if labels.ndim != 1:
        raise ValueError(f"`group` must be one column, and has the shape {labels.shape}")
    numbers: dict[str, int] = {}
    for row, label in enumerate(labels):
        if is_missing(label) or str(label) in ("", "None", "nan", "NaT", "<NA>"):
            raise ValueError(f"`group` has no unit for row {row}")
        numbers.setdefault(str(label), len(numbers))
    return [numbers[str(label)] for label in labels]
