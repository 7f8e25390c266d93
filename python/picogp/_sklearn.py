"""Importing a fitted Gaussian process from scikit-learn."""

from typing import Any

import numpy as np

from . import _native
from ._columns import Floats, Names, check_distinct, matrix, names_of, numbered
from ._model import Model
from ._sklearn_kernels import spelt, translate


def from_sklearn(
    estimator: Any, *, inputs: Names | None = None, target: Names | None = None
) -> Model:
    """Converts a fitted `GaussianProcessRegressor` to the same model, without fitting again.

    scikit-learn's deviation is the `observed_std_dev` if the kernel has a `WhiteKernel`.
    Otherwise it is the `std_dev`, and `observed_std_dev` adds `alpha`, or the mean of an array.

    Args:
        estimator: The regressor, or a `Pipeline` with a `StandardScaler` before it.
        inputs: The names of its inputs; by default those of the frame that it was fitted to.
        target: The name of its target, or of each.

    Raises:
        ValueError: With the name of whatever has no exact counterpart.
    """
    scalers, regressor = _steps(estimator)
    points, readings = matrix(regressor.X_train_, "X"), matrix(regressor.y_train_, "y")
    kernel = translate(regressor.kernel_, points.shape[1])
    if not kernel.terms:
        raise ValueError(f"the kernel {regressor.kernel_} is only noise, as a WhiteKernel is")

    center, scale = np.zeros(points.shape[1]), np.ones(points.shape[1])
    for scaler in scalers:
        center = center + scale * (scaler.mean_ if scaler.with_mean else 0.0)
        scale = scale * (scaler.scale_ if scaler.with_std else 1.0)
    if inputs is None:
        inputs = getattr([*scalers, regressor][0], "feature_names_in_", None)
    input_columns = _columns(points, center, scale, inputs, "inputs", "x")
    # `y_train_` is already normalised by these, which are 0 and 1 without `normalize_y`.
    level, spread = regressor._y_train_mean, regressor._y_train_std
    target_columns = _columns(readings, level, spread, target, "target", "y")
    check_distinct([column[0] for column in input_columns + target_columns])

    alpha = np.broadcast_to(np.asarray(regressor.alpha, dtype=np.float64), len(points))
    row_noises = (alpha + kernel.white).tolist()
    # The mean of equal numbers may differ from them in its last digit.
    typical_alpha = float(alpha[0] if np.ptp(alpha) == 0 else alpha.mean())
    expression, parameters = spelt(kernel.terms)
    return Model(
        _native.given(
            input_columns,
            target_columns,
            expression,
            parameters,
            row_noises,
            kernel.white or typical_alpha,
        )
    )


def _steps(estimator: Any) -> tuple[list[Any], Any]:
    """The scalers and the regressor, all fitted."""
    # Imported only here, so that the package does not need scikit-learn.
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    def flattened(step: Any) -> list[Any]:
        if type(step) is not Pipeline:
            return [step]
        inner = (each for _, each in step.steps if each not in (None, "passthrough"))
        return [leaf for each in inner for leaf in flattened(each)]

    *scalers, regressor = flattened(estimator) or [None]
    wanted = [(scaler, StandardScaler, "scale_") for scaler in scalers]
    for step, kind, fitted_attribute in [*wanted, (regressor, GaussianProcessRegressor, "L_")]:
        if type(step) is not kind:
            raise ValueError(
                f"{type(step).__name__} has no exact counterpart in picogp, which takes a "
                "GaussianProcessRegressor, alone or after a StandardScaler"
            )
        if not hasattr(step, fitted_attribute):
            raise ValueError(f"the {kind.__name__} is not fitted")
    return scalers, regressor


def _columns(
    values: Floats, center: Floats, scale: Floats, names: Names | None, option: str, stem: str
) -> list[tuple[str, list[float], float, float]]:
    count = values.shape[1]
    listed = numbered(stem, count) if names is None else names_of(names, option)
    if len(listed) != count:
        raise ValueError(f"`{option}` has {len(listed)} names, and the estimator has {count}")
    centers, scales = (np.broadcast_to(each, count).tolist() for each in (center, scale))
    return list(zip(listed, values.T.tolist(), centers, scales, strict=True))
