"""Runs the implementations side by side and checks that their answers agree."""

import itertools
import sys
from collections.abc import Iterator, Sequence

from emulator import M4F, M55, TARGETS, Answer, Binary, Row

IMPLEMENTATIONS = ("picogp", "nalgebra", "cmsis", "eigen")

# What the tool writes for the same model, from raw inputs. Each checks its own answers.
EXPORTED = ("exported_rust", "exported_c")

# The C peers are built only for these, at -O3.
C_PEERS = {M4F: ("cmsis", "eigen"), M55: ("cmsis",)}

# The implementations sum in different orders, in f32. Means are of order 1; variances go down to
# 7e-4, and a slide changes the answers at the points it moves by far more than this.
TOLERANCES = {"mean": 1e-4, "variance": 1e-5}


def compare(
    opt_level: str,
    targets: Sequence[str] = TARGETS,
    wanted: Sequence[str] = IMPLEMENTATIONS,
    traced: Sequence[str] = IMPLEMENTATIONS,
) -> list[Row]:
    """Returns the rows of the wanted implementations, or exits if any two disagree."""
    rows: list[Row] = []
    for target in targets:
        available = IMPLEMENTATIONS[:2] + (C_PEERS.get(target, ()) if opt_level == "3" else ())
        names = [name for name in available if name in wanted]
        if not names:
            continue
        # nalgebra always runs, so that a lone implementation is checked too.
        results = {
            name: Binary(name, name, target, opt_level).measure(name in names and name in traced)
            for name in dict.fromkeys([*names, "nalgebra"])
        }
        for a, b in itertools.combinations(results, 2):
            if problems := list(disagreements(results[a][1], results[b][1])):
                sys.exit("\n  ".join([f"{a} and {b} disagree on {target}:", *problems]))
        # Every implementation reports in the same order; put each operation's rows together.
        columns = (results[name][0] for name in names)
        rows += itertools.chain.from_iterable(zip(*columns, strict=True))
        if "picogp" in names:
            # These have no peers, and check their own answers.
            rows += Binary("forms", "picogp", target, opt_level).measure("picogp" in traced)[0]
    return rows


def exported() -> list[Row]:
    return [row for name in EXPORTED for row in Binary("exported", name, M4F, "3").measure()[0]]


def disagreements(first: list[Answer], second: list[Answer]) -> Iterator[str]:
    if not first or [answer.label for answer in first] != [answer.label for answer in second]:
        yield "they answered different questions"
        return
    for a, b in zip(first, second, strict=True):
        tolerance = TOLERANCES["variance" if "variance" in a.label else "mean"]
        # Written so that NaN fails.
        if not abs(a.value - b.value) <= tolerance:
            yield f"{a.label}: {a.value} and {b.value}"
