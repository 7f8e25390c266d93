"""Scores two common ways to calibrate on the tables of the fit's own suite.

The suite writes those tables first; docs/fitting.md has both commands, and the figures.
"""

import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t as student
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.preprocessing import PolynomialFeatures

Array = NDArray[np.float64]
# From the inputs and targets of a table, to the mean and the half width of the 95% band at fresh inputs.
Method = Callable[[Array, Array, Array], tuple[Array, Array]]

TABLES = Path(__file__).resolve().parents[2] / "target/tmp/situations"
HIGHEST_DEGREE = 8
NORMAL_95 = 1.96


def polynomial(x: Array, y: Array, fresh: Array) -> tuple[Array, Array]:
    """What `polyfit` gives for the degree with the least leave-one-out error, and the textbook band.

    It solves the least squares itself, since `polyfit` takes only one input.
    """
    fits = []
    for degree in range(1, HIGHEST_DEGREE + 1):
        terms = PolynomialFeatures(degree).fit(x)
        design, later = terms.transform(x), terms.transform(fresh)
        spare = len(y) - design.shape[1]
        if spare < 1:
            break
        solution = np.linalg.pinv(design)
        residuals = y - design @ solution @ y
        leverages = np.minimum(np.diag(design @ solution), 1 - 1e-12)
        gain = later @ solution
        deviation = np.sqrt(residuals @ residuals / spare * (1 + (gain**2).sum(axis=1)))
        left_out = np.mean((residuals / (1 - leverages)) ** 2)
        fits.append((left_out, gain @ y, student.ppf(0.975, spare) * deviation))
    _, mean, half_width = min(fits, key=lambda fit: fit[0])
    return mean, half_width


def gaussian_process(x: Array, y: Array, fresh: Array) -> tuple[Array, Array]:
    """The kernel of scikit-learn's own guide, with room for a precise sensor's noise."""
    kernel = ConstantKernel() * RBF(np.ones(x.shape[1])) + WhiteKernel(1e-2, (1e-10, 1.0))
    regressor = GaussianProcessRegressor(kernel, normalize_y=True, n_restarts_optimizer=2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        regressor.set_params(random_state=0).fit(x, y)
        mean, deviation = regressor.predict(fresh, return_std=True)
    return mean, NORMAL_95 * deviation


def score_seed(rows: Array, method: Method) -> tuple[float, float]:
    """The RMS error in deviations of the noise, and the coverage."""
    is_fresh = np.isfinite(rows[:, -1])
    inputs, (readings, truth, noise) = rows[:, :-3], rows[:, -3:].T
    scaled = (inputs - inputs[~is_fresh].mean(axis=0)) / inputs[~is_fresh].std(axis=0)
    mean, half_width = method(scaled[~is_fresh], readings[~is_fresh], scaled[is_fresh])
    error = np.sqrt(np.mean(((mean - truth[is_fresh]) / noise[is_fresh]) ** 2))
    return float(error), float(np.mean(abs(mean - readings[is_fresh]) <= half_width))


def score(table: Path) -> str:
    rows = np.loadtxt(table, delimiter=",", skiprows=1)
    line = f"{table.read_text().splitlines()[0]:30}"
    for name, method in (("polynomial", polynomial), ("scikit-learn", gaussian_process)):
        seeds = (rows[rows[:, 0] == seed, 1:] for seed in np.unique(rows[:, 0]))
        errors, coverages = zip(*(score_seed(own, method) for own in seeds), strict=True)
        line += f" {name}: error {np.median(errors):7.2f}, coverage {np.mean(coverages):.2f};"
    return line


if __name__ == "__main__":
    tables = sorted(TABLES.glob("*.csv")) or sys.exit(f"{TABLES} has no tables: run the suite")
    with ProcessPoolExecutor() as pool:
        print(*pool.map(score, tables), sep="\n")
