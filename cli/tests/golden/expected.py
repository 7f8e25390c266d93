"""Writes the *_expected.csv files with NumPy, by the textbook formulas and docs/cli.md alone.

It takes the scaling, the hyperparameters and the inducing points from each model file, and solves
for everything else from data.csv, which is synthetic.
"""

import json
import re
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
JITTER = 3e-6


def kernel(stored, a, b):
    values = iter(value for _, value in stored["parameters"])
    difference = a[:, None] - b[None]

    def distance():
        return np.linalg.norm(difference / [next(values), next(values)], axis=2)

    def matern(order):
        s = np.sqrt(order) * distance()
        return {1: 1, 3: 1 + s, 5: 1 + s + s * s / 3}[order] * np.exp(-s)

    def se():
        return np.exp(-distance() ** 2 / 2)

    def rq():
        r, alpha = distance(), next(values)
        return (1 + r * r / (2 * alpha)) ** -alpha

    def periodic():
        lengthscale, period = next(values), next(values)
        return np.exp(-2 * (np.sin(np.pi * difference[..., 0] / period) / lengthscale) ** 2)

    def variance():
        return next(values)

    if stored["expression"] == "matern52":
        return variance() * matern(5)
    assert stored["expression"] == "se*periodic + rq + (matern12 + matern32)*linear + constant"
    return (
        variance() * se() * periodic()
        + variance() * rq()
        + (variance() * matern(1) + variance() * matern(3)) * (next(values) + a @ b.T)
        + variance()
    )


def exact(posterior, noise, x, y, queries):
    k = lambda a, b: kernel(posterior["kernel"], a, b)
    gain = np.linalg.solve(k(x, x) + noise * np.eye(len(x)), k(x, queries)).T
    return gain @ y, np.diag(k(queries, queries) - gain @ k(x, queries))


def sparse(posterior, noise, x, y, queries):
    k = lambda a, b: kernel(posterior["kernel"], a, b)
    z = np.array(posterior["points"])
    prior = k(z, z) * (1 + JITTER * np.eye(len(z)))
    q = lambda a, b: k(a, z) @ np.linalg.solve(prior, k(z, b))
    gain = np.linalg.solve(q(x, x) + noise * np.eye(len(x)), q(x, queries)).T
    return gain @ y, np.diag(k(queries, queries) - gain @ q(x, queries))


def polynomial(posterior, noise, x, y, queries):
    terms = lambda x: np.c_[np.ones(len(x)), x, x**2, x.prod(axis=1)]
    gain = terms(queries) @ np.linalg.pinv(terms(x))
    return gain @ y, noise * (gain**2).sum(axis=1)


data, queries = (np.loadtxt(HERE / f"{n}.csv", delimiter=",", skiprows=1) for n in ["data", "queries"])
for predict in [exact, sparse, polynomial]:
    text = (HERE / f"{predict.__name__}.json").read_bytes()
    file = json.loads(text)
    assert file["crc32"] == "%08x" % zlib.crc32(re.sub(rb"\s", b"", text.rpartition(b'"crc32"')[0]))

    model = file["model"]
    columns = model["inputs"] + [model["target"]]
    center, scale = (np.array([column[key] for column in columns]) for key in ["center", "scale"])
    rows, noise = (data - center) / scale, model["noise_variance"]
    scaled_queries = (queries - center[:2]) / scale[:2]
    mean, variance = predict(model["posterior"], noise, rows[:, :2], rows[:, 2], scaled_queries)
    table = np.c_[mean, np.sqrt(variance), np.sqrt(variance + noise)] * scale[2] + [center[2], 0, 0]
    path, header = HERE / f"{predict.__name__}_expected.csv", "mean,std_dev,observed_std_dev"
    np.savetxt(path, table, "%.12g", ",", header=header, comments="")
