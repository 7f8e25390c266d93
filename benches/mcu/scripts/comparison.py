"""Runs the implementations side by side and checks that their answers agree."""

import itertools
import sys

from emulator import M4F, TARGETS, measure

IMPLEMENTATIONS = ("picogp", "nalgebra", "cmsis", "eigen")

# The implementations sum in different orders, in f32. Means are of order 1; variances go down to
# 7e-4, and a slide changes the answers at the points it moves by far more than this.
TOLERANCES = {"mean": 1e-4, "variance": 1e-5}


def available(target, opt_level):
    """The C peers are built only for the Cortex-M4F, at -O3."""
    return IMPLEMENTATIONS if (target, opt_level) == (M4F, "3") else IMPLEMENTATIONS[:2]


def compare(opt_level, targets=TARGETS, wanted=IMPLEMENTATIONS):
    """Returns the rows of the wanted implementations, or exits if any two disagree."""
    rows = []
    for target in targets:
        names = [name for name in available(target, opt_level) if name in wanted]
        if not names:
            continue
        # nalgebra always runs, so that a lone implementation is checked too.
        names = dict.fromkeys([*names, "nalgebra"])
        results = {name: measure(name, target, opt_level) for name in names}
        for a, b in itertools.combinations(names, 2):
            if problems := list(disagreements(results[a][1], results[b][1])):
                sys.exit("\n  ".join([f"{a} and {b} disagree on {target}:", *problems]))
        # Every implementation reports in the same order; put each operation's rows together.
        columns = (results[name][0] for name in names if name in wanted)
        rows += itertools.chain.from_iterable(zip(*columns, strict=True))
    return rows


def disagreements(first, second):
    if [answer.label for answer in first] != [answer.label for answer in second]:
        yield "they answered different questions"
        return
    for a, b in zip(first, second):
        tolerance = TOLERANCES["variance" if "variance" in a.label else "mean"]
        # Written so that NaN fails.
        if not abs(a.value - b.value) <= tolerance:
            yield f"{a.label}: {a.value} and {b.value}"
