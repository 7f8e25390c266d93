"""The performance that picogp promises."""

from collections.abc import Iterator
from typing import NamedTuple

from emulator import M0, M4F, M55, RV32IMAC, TARGETS, Row
from footprint import Footprint

KB = 1000

# On the Cortex-M4F at opt-level 3: the best peer's cost over ours, at least. The cost is the high
# estimate of cycles, and also the instructions.
SPEEDUPS = {"fit": 2.5, "mean": 2.2, "predict": 1.8, "slide": 4.0}
SPEEDUP_SIZES = ((32, 3), (64, 3))

# At opt-level 3 and N = 32, or with three features: target, operation, inputs, quantity, most.
LIMITS = (
    (M4F, "fit", 3, "cycles_high", 47_300),
    (M4F, "mean", 3, "cycles_high", 1_400),
    (M4F, "predict", 3, "cycles_high", 4_400),
    (M4F, "slide", 3, "cycles_high", 13_300),
    (M4F, "linear_update", 1, "instructions", 170),
    (M4F, "linear_predict", 1, "instructions", 60),
    (M4F, "sparse_predict", 3, "instructions", 5_000),
    (M4F, "table_1d", 1, "instructions", 60),
    (M4F, "table_2d", 2, "instructions", 200),
    (M0, "fixed_mean", 3, "instructions", 5_000),
    (M0, "fixed_predict", 3, "instructions", 20_000),
    (RV32IMAC, "fixed_mean", 3, "instructions", 2_500),
    (RV32IMAC, "fixed_predict", 3, "instructions", 8_000),
    (M55, "predict", 3, "instructions", 1_800),
)

# On the Cortex-M4F at N = 64, d = 3.
STACK_BYTES = 1500
RAM_BYTES = 11 * KB
FLASH_BYTES = {"3": 14 * KB, "s": 6 * KB}

Size = tuple[int, int]


class Verdict(NamedTuple):
    passed: bool
    text: str


def verdicts(rows: dict[str, list[Row]], footprints: dict[str, Footprint]) -> Iterator[Verdict]:
    """Judges every bar. Both arguments are keyed by opt-level."""
    for operation, least in SPEEDUPS.items():
        for size in SPEEDUP_SIZES:
            yield _speedup(rows, "3", M4F, operation, size, least, "cycles_high")
            yield _speedup(rows, "3", M4F, operation, size, least)
    for target, operation, inputs, quantity, most in LIMITS:
        size = (3 if operation.startswith("linear") else 32, inputs)
        ours = _rows_for(rows["3"], target, operation, size)["picogp"]
        yield at_most(f"{operation} on {target}, {quantity}", getattr(ours, quantity), most)

    # Everywhere else it must beat the best peer.
    sizes = sorted({(row.n, row.d) for row in rows["3"] if row.operation in SPEEDUPS})
    for opt_level, its_rows in rows.items():
        measured = {row.target for row in its_rows}
        for target in (t for t in TARGETS if t in measured and (t, opt_level) != (M4F, "3")):
            for operation in SPEEDUPS:
                for size in sizes:
                    yield _speedup(rows, opt_level, target, operation, size, 1.0)

    for opt_level, (flash, ram, soft_f64, _) in footprints.items():
        at = f"at opt-level {opt_level}"
        largest = (_rows_for(rows[opt_level], M4F, op, (64, 3))["picogp"] for op in SPEEDUPS)
        yield at_most(f"stack bytes {at}", max(row.stack_bytes for row in largest), STACK_BYTES)
        yield at_most(f"RAM bytes {at}", ram, RAM_BYTES)
        yield at_most(f"flash bytes {at}", flash, FLASH_BYTES[opt_level])
        yield Verdict(not soft_f64, f"software f64 {at}: {', '.join(soft_f64) or 'none'}")


def exported_c(rows: list[Row]) -> Iterator[Verdict]:
    """An exported header is no slower than the peer on CMSIS-DSP."""
    for operation in ("mean", "predict"):
        found = _rows_for(rows, M4F, operation, (32, 3))
        for quantity in ("instructions", "cycles_high"):
            ours, peer = (getattr(found[name], quantity) for name in ("exported_c", "cmsis"))
            yield at_most(f"exported C's {operation} beside cmsis, {quantity}", ours, peer)


def _rows_for(rows: list[Row], target: str, operation: str, size: Size) -> dict[str, Row]:
    key = (target, operation, *size)
    return {row.implementation: row for row in rows if row[: len(key)] == key}


def _speedup(
    rows: dict[str, list[Row]],
    opt_level: str,
    target: str,
    operation: str,
    size: Size,
    least: float,
    quantity: str = "instructions",
) -> Verdict:
    peers = _rows_for(rows[opt_level], target, operation, size)
    costs = {name: getattr(row, quantity) for name, row in peers.items()}
    ours = costs.pop("picogp")
    best = min(costs, key=costs.__getitem__)
    ratio = costs[best] / ours
    return Verdict(
        ratio >= least,
        f"{operation} {size} on {target} at opt-level {opt_level}, {quantity}: "
        f"{best} {costs[best]} / picogp {ours} = {ratio:.2f}, at least {least}",
    )


def at_most(name: str, value: int, most: float) -> Verdict:
    return Verdict(value <= most, f"{name}: {value}, at most {int(most)}")
