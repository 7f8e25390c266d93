"""picogp's last accepted figures, which nothing may exceed."""

import csv

from emulator import M4F, PACKAGE

PATH = PACKAGE / "baseline.csv"
HEADER = ("opt_level", "target", "operation", "n", "d", "quantity", "value")

# The checkout's path changes the order of functions, and so the padding between them.
FLASH_SLACK = 16


def figures(rows, footprints):
    """Maps every column but the last to the value. Both arguments are keyed by opt-level."""
    result = {}
    for opt_level, footprint in footprints.items():
        for row in rows[opt_level]:
            if row.implementation == "picogp":
                key = (opt_level, row.target, row.operation, str(row.n), str(row.d))
                result[(*key, "instructions")] = row.instructions
                result[(*key, "stack_bytes")] = row.stack_bytes
                if row.cycles_high is not None:
                    result[(*key, "cycles_high")] = row.cycles_high
        key = (opt_level, M4F, "footprint", "64", "3")
        result[(*key, "flash_bytes")] = footprint.flash_bytes
        result[(*key, "ram_bytes")] = footprint.ram_bytes
        result[(opt_level, M4F, "store", "64", "3", "flash_bytes")] = footprint.store_flash_bytes
    return result


def write(current):
    with PATH.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(HEADER)
        writer.writerows((*key, value) for key, value in current.items())


def changes(current):
    """Returns the regressions and the improvements, as text."""
    if not PATH.exists():
        return [f"{PATH.name} is missing"], []
    with PATH.open(newline="") as file:
        _header, *lines = csv.reader(file)
    accepted = {tuple(key): int(value) for *key, value in lines}

    regressions, improvements = [], []
    for key in accepted | current:
        old, new = accepted.get(key), current.get(key)
        text = f"{','.join(key)}: {old} -> {new}"
        slack = FLASH_SLACK if key[-1] == "flash_bytes" else 0
        if old is None or new is None or new > old + slack:
            regressions.append(text)
        elif new < old - slack:
            improvements.append(text)
    return regressions, improvements
