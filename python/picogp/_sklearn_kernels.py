"""scikit-learn's kernels as picogp's expressions."""

import math
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

MATERN = {0.5: "matern12", 1.5: "matern32", 2.5: "matern52", math.inf: "se"}

# An expression names at most this many kernels, so it cannot hold a higher power.
HIGHEST_POWER = 8


@dataclass(frozen=True)
class Named:
    name: str
    parameters: list[float]


@dataclass(frozen=True)
class Product:
    variance: float
    # A list is a sum of at least two products.
    factors: list["Named | list[Product]"]


@dataclass(frozen=True)
class Kernel:
    """A sum of products, and apart from it the variance that WhiteKernels add to each reading."""

    terms: list[Product]
    white: float = 0.0


def translate(kernel: Any, inputs: int) -> Kernel:
    """Translates a kernel. Types must match exactly, since a subclass may compute anything."""
    from sklearn.gaussian_process import kernels

    def named(name: str, *parameters: float) -> Kernel:
        return Kernel([Product(1.0, [Named(name, list(parameters))])])

    def lengthscales() -> list[float]:
        return [float(each) for each in np.broadcast_to(np.ravel(kernel.length_scale), inputs)]

    match type(kernel):
        case kernels.Sum:
            left, right = translate(kernel.k1, inputs), translate(kernel.k2, inputs)
            return Kernel(left.terms + right.terms, left.white + right.white)
        case kernels.Product:
            return _times(translate(kernel.k1, inputs), translate(kernel.k2, inputs))
        case kernels.Exponentiation if kernel.exponent in range(1, HIGHEST_POWER + 1):
            return reduce(_times, [translate(kernel.kernel, inputs)] * int(kernel.exponent))
        case kernels.WhiteKernel:
            return Kernel([], float(kernel.noise_level))
        case kernels.ConstantKernel:
            value = float(kernel.constant_value)
            return Kernel([Product(value, [])] if value else [])
        case kernels.RBF:
            return named("se", *lengthscales())
        case kernels.Matern if kernel.nu in MATERN:
            return named(MATERN[kernel.nu], *lengthscales())
        case kernels.RationalQuadratic:
            return named("rq", *lengthscales(), float(kernel.alpha))
        case kernels.ExpSineSquared if inputs == 1:
            return named("periodic", *lengthscales(), float(kernel.periodicity))
        case kernels.DotProduct:
            return named("linear", float(kernel.sigma_0) ** 2)

    reasons = {
        kernels.Exponentiation: f": its exponent must be a whole number up to {HIGHEST_POWER}",
        kernels.Matern: ": nu must be 0.5, 1.5, 2.5 or infinity",
        kernels.ExpSineSquared: ": it must have one input",
    }
    raise ValueError(
        f"the {type(kernel).__name__} kernel {kernel} has no exact counterpart in picogp"
        + reasons.get(type(kernel), "")
    )


def _times(left: Kernel, right: Kernel) -> Kernel:
    # White noise is zero off the diagonal, so only the other factor's diagonal matters to it.
    white = left.white * right.white
    for noise, other in ((left.white, right), (right.white, left)):
        white += noise * _diagonal(other.terms) if noise else 0.0
    if not (left.terms and right.terms):
        return Kernel([], white)

    first, second = (
        terms[0] if len(terms) == 1 else Product(1.0, [terms])
        for terms in (left.terms, right.terms)
    )
    variance, factors = first.variance * second.variance, first.factors + second.factors
    if len(factors) == 1 and isinstance(factors[0], list):
        return Kernel(_scaled(factors[0], variance), white)
    return Kernel([Product(variance, factors)], white)


def _scaled(terms: list[Product], factor: float) -> list[Product]:
    return [replace(term, variance=term.variance * factor) for term in terms]


def _diagonal(terms: list[Product]) -> float:
    """k(x, x), which must be the same for every x."""

    def of(factor: Named | list[Product]) -> float:
        if isinstance(factor, list):
            return _diagonal(factor)
        if factor.name == "linear":
            raise ValueError("a WhiteKernel times a DotProduct has no exact counterpart in picogp")
        return 1.0

    return sum(term.variance * math.prod(map(of, term.factors)) for term in terms)


def spelt(terms: list[Product]) -> tuple[str, list[float]]:
    """The expression, and its parameters from left to right."""
    texts, parameters = [], []
    for term in terms:
        # A product with a sum has no variance of its own, so its first sum takes that.
        variance = term.variance
        if not any(isinstance(factor, list) for factor in term.factors):
            parameters.append(variance)
        names = []
        for factor in term.factors:
            if isinstance(factor, list):
                text, own = spelt(_scaled(factor, variance))
                names.append(f"({text})")
                parameters += own
                variance = 1.0
            else:
                names.append(factor.name)
                parameters += factor.parameters
        texts.append("*".join(names) or "constant")
    return " + ".join(texts), parameters
