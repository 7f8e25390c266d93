"""The models that a device runs all day, and exported code, against their bars and their peers."""

import csv
from collections.abc import Iterator

from bars import KB, Verdict, at_most
from emulator import M0, M4F, Binary
from footprint import added_flash, soft_floats

# On the Cortex-M4F, by name and size: the most instructions to observe and to predict, on average.
LIMITS = {
    ("linear", 3): (150, 36),
    ("linear with forgetting", 3): (350, 36),
    ("robust linear", 3): (600, 60),
    ("dynamic: trend + Matérn + cycle", 8): (2_000, 450),
    ("dynamic: splines + walk", 13): (3_000, 800),
    ("dynamic: splines that drift", 12): (6_500, 1_100),
}
# The dense filter's instructions over ours, at least: to observe, and to predict.
SPEEDUPS = {
    ("trend + Matérn + cycle", 8): (1.6, 0.7),
    ("splines + walk", 13): (6.0, 1.5),
    ("splines that drift", 12): (2.3, 0.9),
}
# Uneven steps may cost this many times as much as even ones, and a mean this share of a prediction.
UNEVEN = 1.05
SHARE_OF_A_MEAN = 0.5
# The exported thermistor's mean, also as a multiple of the formula by hand.
THERMISTOR = 90
BESIDE_THE_FORMULA = 1.35
# On the Cortex-M0.
INTEGER_INSTRUCTIONS = 200
INTEGER_BYTES = 1 * KB
STORED_BYTES = 12 * KB


def of_models() -> Iterator[Verdict]:
    lines = Binary("costs", "picogp", M4F, "3").run().splitlines()
    print(*lines, sep="\n")
    rows = {(row["model"], int(row["size"])): row for row in csv.DictReader(lines)}
    for key, limits in LIMITS.items():
        for verb, most in zip(("observe", "predict"), limits, strict=True):
            yield at_most(f"{key[0]}, {verb}", int(rows[key][verb]), most)
    for (name, size), speedups in SPEEDUPS.items():
        ours, uneven, peer = (rows[f"{it}: {name}", size] for it in ("dynamic", "uneven", "kalman"))
        yield at_most(f"{name}, mean", int(ours["mean"]), SHARE_OF_A_MEAN * int(ours["predict"]))
        for verb, least in zip(("observe", "predict"), speedups, strict=True):
            cost = int(ours[verb])
            yield at_most(f"{name}, {verb} beside the dense filter", cost, int(peer[verb]) / least)
            yield at_most(f"{name}, {verb} at uneven steps", int(uneven[verb]), UNEVEN * cost)

    for opt_level in "3s":
        size = added_flash(Binary("filter", "picogp", M4F, opt_level))
        print(f"a dynamic model takes {size} bytes of flash at opt-level {opt_level}")
    small, whole = (added_flash(Binary("stored", it, M0, "s")) for it in ("store", "migration"))
    print(f"three features and a store that migrates take {whole} bytes of flash on {M0}")
    yield at_most(f"three features and a store on {M0}, flash bytes", small, STORED_BYTES)


def of_the_thermistor() -> Iterator[Verdict]:
    def instructions(target: str) -> dict[str, int]:
        rows, _ = Binary("thermistor", "exported", target, "3").measure(with_cycles=False)
        print(*(f"{row.operation} on {target}: {row.instructions}" for row in rows), sep="\n")
        return {row.operation: row.instructions for row in rows}

    with_fpu, without = instructions(M4F), instructions(M0)
    most = min(THERMISTOR, BESIDE_THE_FORMULA * with_fpu["steinhart_hart"])
    for language, feature in (("rust", "exported"), ("c", "exported_c")):
        yield at_most(f"thermistor in {language}", with_fpu[f"thermistor_{language}"], most)
        name, binary = f"integer_{language}", Binary("integer", feature, M0, "3")
        yield at_most(f"{name} on {M0}", without[name], INTEGER_INSTRUCTIONS)
        yield at_most(f"{name} on {M0}, flash bytes", added_flash(binary), INTEGER_BYTES)
        linked = soft_floats(binary)
        yield Verdict(not linked, f"{name} links software floats: {', '.join(linked) or 'none'}")
