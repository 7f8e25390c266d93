"""Times the default fit of a release build, and fails if it is slower or larger than its bars."""

import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Sensor = Callable[[float, float], float]

# The number of inputs that each reads, and its curve.
SENSORS: dict[str, tuple[int, Sensor]] = {
    "a bent curve": (1, lambda a, _: math.tanh(2 * a - 1)),
    "a wavy curve": (1, lambda a, _: a + 0.1 * math.sin(40 * a)),
    "a gain that drifts": (2, lambda a, b: a * (1 + 0.1 * b) + 0.05 * a * a),
    "a wavy surface": (2, lambda a, b: math.sin(7 * a) * math.cos(5 * b)),
}
NOISE = 0.01
# For each number of rows, the most seconds.
BARS = {100: 2.0, 1_000_000: 40.0}
MOST_MEGABYTES = 1000
# A log of 10,000 rows has this many seconds, and a longer one as many for each row.
SECONDS_FOR_A_LOG = 20.0


def write(path: Path, inputs: int, sensor: Sensor, rows: int) -> None:
    dice = random.Random(0)
    with path.open("w") as file:
        print(*"ab"[:inputs], "y", sep=",", file=file)
        for _ in range(rows):
            x = [dice.random(), dice.random()]
            cells = [*x[:inputs], sensor(*x) + dice.gauss(0, NOISE)]
            print(*(f"{cell:.6f}" for cell in cells), sep=",", file=file)


def write_log(path: Path, inputs: int, rows: int) -> None:
    """A level that wanders, a disturbance, two cycles, and a bent effect of each input."""
    dice, level, disturbance, x = random.Random(0), 0.0, 0.0, [0.0] * inputs
    with path.open("w") as file:
        print("t", *"abcd"[:inputs], "y", sep=",", file=file)
        for row in range(rows):
            time, level = row + dice.random() / 2, level + dice.gauss(0, 0.1)
            disturbance = 0.9 * disturbance + dice.gauss(0, 1)
            x = [0.9 * it + dice.gauss(0, 1) for it in x]
            cycles = 9 * abs(math.sin(time / 46)) + 3 * math.sin(time / 2.1)
            y = level + disturbance + cycles + sum(it + 0.1 * it * it for it in x)
            cells = [time, *x, y + dice.gauss(0, 1)]
            print(*(f"{cell:.3f}" for cell in cells), sep=",", file=file)


def measure(table: Path, *options: str) -> tuple[float, float]:
    """The seconds of processor time, and the most megabytes in memory."""
    tool, model = ROOT / "target/release/picogp", table.with_suffix(".json")
    fit = subprocess.Popen(
        [tool, "fit", table, "--target", "y", *options, "-o", model], stdout=subprocess.PIPE
    )
    _, status, usage = os.wait4(fit.pid, 0)
    if status:
        sys.exit("the fit failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "-p", "picogp-cli"], cwd=ROOT, check=True)
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        for rows, most_seconds in BARS.items():
            for name, (inputs, sensor) in SENSORS.items():
                write(table, inputs, sensor, rows)
                seconds, megabytes = measure(table)
                print(f"{rows:>9,} rows of {name:20} {seconds:5.1f} s {megabytes:5.0f} MB")
                holds &= seconds <= most_seconds and megabytes <= MOST_MEGABYTES
        for inputs in (1, 4):
            for rows in (10_000, 100_000, 1_000_000):
                write_log(table, inputs, rows)
                seconds, megabytes = measure(table, "--time", "t")
                name = f"a log of {inputs} inputs"
                print(f"{rows:>9,} rows of {name:20} {seconds:5.1f} s {megabytes:5.0f} MB")
                holds &= seconds <= SECONDS_FOR_A_LOG * rows / 10_000
    sys.exit(0 if holds else "a fit is over its bar")


if __name__ == "__main__":
    main()
