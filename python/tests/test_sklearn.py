"""An imported model against scikit-learn's own predictions."""

import numpy as np
import pandas as pd
import picogp
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as k
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

pytestmark = pytest.mark.filterwarnings("ignore::picogp.Notice")

TOLERANCE = 1e-8


def readings(rng, inputs, rows=25):
    X = rng.uniform(-2, 2, (rows, inputs))
    return X, 3 + np.sin(2 * X).sum(axis=1) + 0.05 * rng.normal(size=rows)


def random_kernel(rng, inputs, depth=0):
    def size():
        return rng.uniform(0.5, 2)

    if depth < 3 and rng.random() > 0.25 * depth:
        left, right = (random_kernel(rng, inputs, depth + 1) for _ in range(2))
        return left + right if rng.random() < 0.5 else left * right
    lengths = size() if rng.random() < 0.5 else rng.uniform(0.5, 2, inputs)
    choices = [
        k.ConstantKernel(size()),
        k.RBF(lengths),
        k.Matern(lengths, nu=rng.choice([0.5, 1.5, 2.5, np.inf])),
        k.RationalQuadratic(size(), size()),
        k.DotProduct(size()),
        *[k.ExpSineSquared(size(), size())] * (inputs == 1),
    ]
    return choices[rng.integers(len(choices))]


def assert_agrees(estimator, X, deviation):
    mean, std_dev = estimator.predict(X, return_std=True)
    prediction = picogp.from_sklearn(estimator).predict(X)
    np.testing.assert_allclose(prediction.mean, mean, rtol=0, atol=TOLERANCE)
    np.testing.assert_allclose(getattr(prediction, deviation), std_dev, rtol=0, atol=TOLERANCE)


@pytest.mark.parametrize("seed", range(300))
def test_random_kernels(seed):
    rng = np.random.default_rng(seed)
    inputs, is_white, is_scaled = int(rng.integers(1, 4)), seed % 2, seed % 3 > 0
    X, y = readings(rng, inputs)
    kernel = random_kernel(rng, inputs)
    regressor = GaussianProcessRegressor(
        kernel + k.WhiteKernel(0.05) if is_white else kernel,
        alpha=rng.uniform(0.01, 0.1, len(y)) if seed % 5 == 0 else 0.02,
        normalize_y=seed % 7 < 4,
        optimizer=None,
    )
    scaler = StandardScaler(with_mean=seed % 11 > 1, with_std=seed % 13 > 1)
    estimator = make_pipeline(scaler, regressor) if is_scaled else regressor
    y = np.c_[y, 5 - y**2] if seed % 17 == 0 else y
    queries = rng.uniform(-2.5, 2.5, (20, inputs))
    assert_agrees(estimator.fit(X, y), queries, "observed_std_dev" if is_white else "std_dev")


@pytest.mark.parametrize(
    ("kernel", "deviation"),
    [
        (2.0 * (k.RBF(0.7) + k.WhiteKernel(0.1)), "observed_std_dev"),
        ((k.RBF() + k.WhiteKernel(0.1)) * (3.0 + k.Matern()), "observed_std_dev"),
        ((k.RBF() + k.WhiteKernel(0.1)) ** 2, "observed_std_dev"),
        (k.DotProduct(0.0) ** 3 + k.ConstantKernel(0.0), "std_dev"),
    ],
)
def test_white_noise_within_products_and_powers(kernel, deviation):
    X, y = readings(np.random.default_rng(1), 2)
    regressor = GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None)
    assert_agrees(regressor.fit(X, y), X + 0.1, deviation)


def test_a_tuned_pipeline_keeps_its_names_and_survives_a_file(tmp_path):
    X, y = readings(np.random.default_rng(2), 2, rows=60)
    frame = pd.DataFrame(X * [1000, 10] + [5000, 25], columns=["counts", "celsius"])
    regressor = GaussianProcessRegressor(1.0 * k.RBF([1, 1]) + k.WhiteKernel(), normalize_y=True)
    pipeline = make_pipeline(StandardScaler(), "passthrough", regressor).fit(frame, y)
    assert_agrees(pipeline, frame + 1, "observed_std_dev")

    picogp.from_sklearn(pipeline, target="kPa").save(tmp_path / "model")
    model = picogp.load(tmp_path / "model")
    assert (model.inputs, model.targets) == (["counts", "celsius"], ["kPa"])
    np.testing.assert_allclose(model.predict(frame).mean, pipeline.predict(frame), atol=TOLERANCE)
    assert "in the mean" in model.export(tmp_path / "pressure.h")


@pytest.mark.parametrize("alpha", [1e-10, 0.0])
def test_next_to_no_noise(alpha):
    X = np.linspace(0, 6, 7)[:, np.newaxis]
    regressor = GaussianProcessRegressor(alpha=alpha).fit(X, np.sin(X[:, 0]))
    assert_agrees(regressor, X + 0.4, "std_dev")


class Own(k.RBF):
    pass


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([k.Matern(nu=1.0)], "Matern.*nu must be"),
        ([k.RBF() ** 0.5], "Exponentiation"),
        ([k.RBF() + k.PairwiseKernel()], "PairwiseKernel"),
        ([k.ExpSineSquared(9, 99)], "ExpSineSquared.*one input"),
        ([Own()], "the Own kernel"),
        ([k.RBF() + k.WhiteKernel() * k.DotProduct()], "WhiteKernel times a DotProduct"),
        ([k.WhiteKernel()], "only noise"),
        ([k.RBF() ** 5 + k.RBF() ** 4], "limit of 8"),
        ([MinMaxScaler(), k.RBF()], "MinMaxScaler"),
    ],
)
def test_what_has_no_counterpart_is_refused_by_name(steps, words):
    regressor = GaussianProcessRegressor(steps[-1], alpha=0.1, optimizer=None)
    pipeline = make_pipeline(*steps[:-1], regressor).fit(*readings(np.random.default_rng(3), 2))
    with pytest.raises(ValueError, match=words):
        picogp.from_sklearn(pipeline)


def test_other_estimators_are_refused():
    large = GaussianProcessRegressor(alpha=0.1, optimizer=None)
    for estimator, words in [
        (GaussianProcessRegressor(), "not fitted"),
        (Ridge(), "Ridge"),
        (None, "NoneType"),
        (large.fit(*readings(np.random.default_rng(4), 1, rows=1025)), "limit is 1024"),
    ]:
        with pytest.raises(ValueError, match=words):
            picogp.from_sklearn(estimator)
