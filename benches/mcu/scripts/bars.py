"""The performance that picogp promises."""

from typing import NamedTuple

from emulator import M4F, TARGETS

KB = 1000

# On the Cortex-M4F at opt-level 3: the best peer's instructions over ours, at least.
SPEEDUPS = {"fit": 2.5, "mean": 2.2, "predict": 1.8, "slide": 4.0}
SPEEDUP_SIZES = ((32, 3), (64, 3))
LINEAR_INSTRUCTIONS = {"linear_update": 170, "linear_predict": 60}

# On the Cortex-M4F at N = 64, d = 3.
STACK_BYTES = 1500
RAM_BYTES = 11 * KB
FLASH_BYTES = {"3": 14 * KB, "s": 6 * KB}


class Verdict(NamedTuple):
    passed: bool
    text: str


def verdicts(rows, footprints):
    """Judges every bar. Both arguments are keyed by opt-level."""
    for operation, least in SPEEDUPS.items():
        for size in SPEEDUP_SIZES:
            yield _speedup(rows, "3", M4F, operation, size, least)
    for operation, most in LINEAR_INSTRUCTIONS.items():
        ours = _rows_for(rows["3"], M4F, operation, (3, 1))["picogp"]
        yield _at_most(f"{operation} instructions", ours.instructions, most)

    # Without an FPU, or at opt-level s, nalgebra is the only peer.
    sizes = sorted({(row.n, row.d) for row in rows["3"] if row.operation in SPEEDUPS})
    for opt_level, targets in (("3", [t for t in TARGETS if t != M4F]), ("s", TARGETS)):
        for target in targets:
            for operation in SPEEDUPS:
                for size in sizes:
                    yield _speedup(rows, opt_level, target, operation, size, 1.0)

    for opt_level, (flash, ram, soft_f64) in footprints.items():
        at = f"at opt-level {opt_level}"
        largest = (_rows_for(rows[opt_level], M4F, op, (64, 3))["picogp"] for op in SPEEDUPS)
        yield _at_most(f"stack bytes {at}", max(row.stack_bytes for row in largest), STACK_BYTES)
        yield _at_most(f"RAM bytes {at}", ram, RAM_BYTES)
        yield _at_most(f"flash bytes {at}", flash, FLASH_BYTES[opt_level])
        yield Verdict(not soft_f64, f"software f64 {at}: {', '.join(soft_f64) or 'none'}")


def _rows_for(rows, target, operation, size):
    key = (target, operation, *size)
    return {row.implementation: row for row in rows if row[: len(key)] == key}


def _speedup(rows, opt_level, target, operation, size, least):
    peers = _rows_for(rows[opt_level], target, operation, size)
    ours = peers.pop("picogp")
    best = min(peers.values(), key=lambda row: row.instructions)
    ratio = best.instructions / ours.instructions
    return Verdict(
        ratio >= least,
        f"{operation} {size} on {target} at opt-level {opt_level}: {best.implementation} "
        f"{best.instructions} / picogp {ours.instructions} = {ratio:.2f}, at least {least}",
    )


def _at_most(name, value, most):
    return Verdict(value <= most, f"{name}: {value}, at most {most}")
