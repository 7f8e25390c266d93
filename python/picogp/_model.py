"""A fitted model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._columns import Floats, Table, frame_column, frame_vector, is_frame, matrix, vector
from ._notices import checked_options, warn
from ._times import time_column


@dataclass(frozen=True, eq=False)
class Prediction:
    """Each array has a value for each row, or with several targets a column for each."""

    mean: Floats
    """The expected value; for a transformed target, the median."""
    std_dev: Floats
    """The standard deviation of the curve itself, which says how well the function is known."""
    observed_std_dev: Floats
    """The standard deviation of a new reading, which includes the noise."""
    low: Floats
    """95% of new readings lie between this and `high`."""
    high: Floats


@dataclass(frozen=True, eq=False)
class Inverse:
    """The input that each reading stands for, with its deviation and its 95% interval."""

    value: Floats
    std_dev: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Check:
    """How a model did on readings that it was not fitted to."""

    rmse: float
    bias: float
    """The mean of predicted - measured."""
    coverage: float
    """The share of the readings that lay within the 95% band."""
    has_failed: bool
    """Whether the coverage is clearly too small, or readings lie far outside the band."""
    report: str
    """What `picogp check` would print."""


class Model:
    """A fitted model, from `fit`, `load` or `from_sklearn`. It can be pickled."""

    report: str
    """What `picogp fit` would print. A model that was loaded or imported has only its summary."""

    left_out: dict[int, str]
    """Why `fit` left out each bad row, by the row's position."""

    def __init__(
        self,
        native: _native.Model,
        report: str = "",
        columns: Sequence[str] = (),
        left_out: Mapping[int, str] | None = None,
    ):
        self.left_out = dict(left_out or {})
        self._native = native
        self.report = report or "\n".join(native.summaries())
        # A fit may leave an input out, and an array like the fitted one should still do.
        self._fitted_columns = list(columns)

    def __repr__(self) -> str:
        return f"<picogp.Model: {'; '.join(self._native.summaries())}>"

    @property
    def inputs(self) -> list[str]:
        """The inputs' names, in the order of an array's columns and of the exported functions."""
        return self._native.inputs()

    @property
    def targets(self) -> list[str]:
        """The targets' names, in the order of a prediction's columns."""
        return self._native.targets()

    def predict(self, X: Table, y: Table = None) -> Prediction:
        """Predicts each row of an array, or of a frame that has the inputs by name.

        A row that has no answer gets NaN. There is a warning for that, and for rows outside the
        fitted range.

        A tracker's first input is its time. It forecasts from the end of the fitted log, and
        learns each reading in `y` after it has predicted that row. In `y`, NaN marks a row
        without a reading.

        Raises:
            ValueError: If `X` does not have the model's inputs.
        """
        rows = self._table(X, y, self.targets)
        flat, notices = self._native.predict(rows.tolist())
        figures = np.array(flat).reshape(len(self.targets), len(rows), 5).T
        unanswered = np.flatnonzero(np.isnan(figures[0]).any(axis=1))
        if len(unanswered):
            notices.append(
                f"the result is NaN for {len(unanswered)} of the rows, "
                f"the first on row {unanswered[0]}"
            )
        warn(notices)
        return Prediction(*(figures[:, :, 0] if len(self.targets) == 1 else figures))

    def check(self, X: Table, y: Table, *, target: str | None = None) -> Check:
        """Scores the model on other readings, as `picogp check` does. A tracker replays them.

        Raises:
            ValueError: If `X` does not have the model's inputs, or `y` a reading for each row.
        """
        native = self._only(target)
        figures, notices = native.check(self._table(X, y, native.targets()).tolist())
        if np.isnan(figures[0]):
            raise ValueError("the model has no answer for any row that has a reading")
        warn(notices)
        return Check(*figures)

    def plot(
        self, X: Table, y: Table, path: str | PathLike[str], *, target: str | None = None
    ) -> None:
        """Draws the model against these readings into an SVG file, as `picogp plot` does.

        Raises:
            ValueError: As for `check`, or if the path does not end in .svg.
        """
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"cannot plot to {path}: its name must end in .svg")
        native = self._only(target)
        _native.write(Path(path), native.plot(self._table(X, y, native.targets()).tolist()))

    def invert(
        self,
        readings: ArrayLike,
        X: Table = None,
        *,
        input: str | None = None,
        target: str | None = None,
    ) -> Inverse:
        """Finds the input that gives each reading of the target, as `picogp invert` does.

        Args:
            readings: Values of the target. One that has no answer gets NaN, and a warning.
            X: For each reading, the model's other inputs, if it has any.
            input: The input to find; by default the first.
            target: The target that was read, if the model has several.

        Raises:
            ValueError: If a name is unknown, or `X` does not have the other inputs.
        """
        values = vector(readings, "readings")
        index = 0 if input is None else _position("input", self.inputs, input)
        held = self.inputs[:index] + self.inputs[index + 1 :]
        others = _rows(np.empty((len(values), 0)) if X is None else X, held)
        if len(others) != len(values):
            raise ValueError(f"there are {len(values)} readings, and X has {len(others)} rows")
        flat, notices = self._only(target).invert(index, values.tolist(), others.tolist())
        warn(notices)
        return Inverse(*np.array(flat).reshape(-1, 4).T)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model file that `load` and the `picogp` tool read, whole or not at all."""
        _native.write(Path(path), self._native.text())

    def export(
        self,
        path: str | PathLike[str],
        *,
        mean_only: bool = False,
        f64: bool = False,
        clamp: bool = False,
        inverse: bool = False,
        input: str | None = None,
        target: str | None = None,
        learnable: bool = False,
        spread: float | None = None,
        table: bool = False,
        tolerance: float | None = None,
        fixed_point: bool = False,
        integer: float | None = None,
    ) -> str:
        """Writes source for firmware, as `picogp export` does, and returns its report.

        Args:
            path: Its ending chooses a C header (.h or .hpp), Rust (.rs), an Arduino library (.zip)
                or an ESPHome package (.yaml).
            mean_only: Leave out the error bars, for a much smaller and faster model.
            f64: Compute in double precision, even if single would do.
            clamp: Hold each input to the range that was fitted, and widen the band by that.
            inverse: Add a function from a reading back to an input.
            input: The input that the inverse finds; by default the first.
            target: Export only this one of the model's targets.
            learnable: Add a unit, which calibrates itself on the device.
            spread: How far a unit's offset and gain may differ from the fit's, as a share of the
                span; by default 0.05.
            table: Write a table of cubics, which predicts in constant time.
            tolerance: How far the table may be off; by default a twentieth of the noise.
            fixed_point: Compute in integers, for a chip without an FPU.
            integer: Add a function from whole counts to a whole number of this unit of the
                target, such as 0.001.

        Raises:
            ValueError: For another ending, or if the model has no such form.
            OSError: If the write fails. After any error the file is as it was.
        """
        if input is not None and not inverse:
            raise ValueError("`input` needs `inverse`")
        if tolerance is not None and not table:
            raise ValueError("`tolerance` needs `table`")
        index = 0 if input is None else _position("input", self.inputs, input)
        settings = {
            "mean_only": mean_only,
            "f64": f64,
            "clamp": clamp,
            "inverse": index if inverse else None,
            "learnable": learnable,
            "spread": spread,
            "table": table,
            "tolerance": tolerance,
            "fixed_point": fixed_point,
            "integer": integer,
        }
        with checked_options():
            report, notices = self._only(target).export(Path(path), settings)
        warn(notices)
        return report

    def _table(self, X: Table, y: Table, targets: list[str]) -> Floats:
        """Rows of the inputs, and then of any readings."""
        names = self.inputs
        if self._native.has_a_time() and is_frame(X):
            times = time_column(names[0], frame_column(X, names[0])).values
            rows = np.column_stack([times, _rows(X, names[1:])])
        elif self._native.has_a_time() and np.ndim(X) <= 1:
            rows = _rows(time_column(names[0], X).values, names)
        else:
            rows = _rows(X, names, self._fitted_columns)
        if y is None:
            return rows
        readings = _rows(y, targets, what="y")
        if len(readings) != len(rows):
            raise ValueError(f"X has {len(rows)} rows, and y has {len(readings)}")
        return np.hstack([rows, readings])

    def _only(self, target: str | None) -> _native.Model:
        if target is None:
            return self._native
        return self._native.only(_position("target", self.targets, target))


def load(path: str | PathLike[str]) -> Model:
    """Reads a model file from `Model.save` or `picogp fit`.

    Raises:
        ValueError: If the file is no model, is damaged, or is from a newer picogp.
    """
    try:
        return Model(_native.Model(Path(path).read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _position(kind: str, names: list[str], name: str) -> int:
    if name not in names:
        raise ValueError(f"{name!r} is no {kind} of the model, which has {names}")
    return names.index(name)


def _rows(X: Table, names: list[str], wider: Sequence[str] = (), what: str = "X") -> Floats:
    """Takes the named columns from a frame or an array. An array may have the `wider` columns."""
    if is_frame(X):
        return np.array([frame_vector(X, name) for name in names]).reshape(len(names), len(X)).T
    array = matrix(X, what)
    if array.shape[1] == len(names):
        return array
    if wider and array.shape[1] == len(wider):
        return array[:, [wider.index(name) for name in names]]
    raise ValueError(f"{what} must have a column for each of {names}, and has {array.shape[1]}")
