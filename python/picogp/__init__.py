"""Sensor calibrations with honest error bars, for firmware in C or Rust.

>>> model = picogp.fit(counts, grams)
>>> model.predict([250.0]).mean
>>> model.export("load_cell.h")
"""

from ._fit import fit
from ._model import Check, Inverse, Model, Prediction, load
from ._notices import Notice
from ._sklearn import from_sklearn

__all__ = ["Check", "Inverse", "Model", "Notice", "Prediction", "fit", "from_sklearn", "load"]
