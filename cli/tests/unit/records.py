"""The record of a unit in C, against docs/formats.md, damage and power cuts."""

import random
import struct
import zlib

from bench import (
    CASES,
    DAMAGED,
    GOLDEN,
    NO_RECORD,
    OK,
    OLDER,
    OTHER_COLUMNS,
    UNKNOWN_VERSION,
    Fit,
    load,
)

FLEET, COLUMNS = CASES / "fleet.csv", [b"counts", b"celsius", b"kPa"]
# Of a unit that is 2 kPa high: two points, and then the first again after it has moved by 1 more.
READINGS = [[400, 25, 40.28], [3700, 25, 185.33], [400, 25, 41.28]]
TAUGHT = [["o", *reading] for reading in READINGS]
MIDDLE, EXPECTED = ["p", 2000, 25], 112.91


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def by_the_manual(scalar):
    columns = zlib.crc32(b"".join(struct.pack("<I", len(name)) + name for name in COLUMNS))
    header = b"pcgu" + struct.pack("<4B2I", 1, struct.calcsize(scalar), 3, 2, columns, 3)
    return sealed(header + b"".join(struct.pack(f"<3{scalar}B", *it, 1) for it in READINGS))


def check_versions(fits):
    """Never regenerate the golden records: they stand for those that devices hold."""
    for writer, scalar, name in zip(
        fits, "fd", ["c1_unit_f32.bin", "c1_unit_f64.bin"], strict=False
    ):
        golden = (GOLDEN / name).read_bytes()
        assert writer.record(TAUGHT) == golden == by_the_manual(scalar)
        for reader in fits:
            loaded, (_, mean, *_) = reader.obey([load(golden + b"\xff" * 50), MIDDLE])
            assert loaded == [OK] and abs(mean - EXPECTED) < 0.2, mean


def check_damage(fit):
    """The driver fails if a refusal changes the unit."""
    dice, record = random.Random(2), by_the_manual("f")
    number = int.from_bytes(record, "little")
    flipped = [
        (number ^ 1 << bit).to_bytes(len(record), "little") for bit in range(8 * len(record))
    ]
    cut = [record[:size] for size in range(len(record))]
    assert [OK] not in fit.obey([TAUGHT[0], *map(load, flipped + cut)])[1:]
    newer = sealed(record[:4] + b"\2" + record[5:-4])
    statuses = fit.obey(map(load, [b"\xff" * 255, record[:-1], newer]))
    assert statuses == [[NO_RECORD], [DAMAGED], [UNKNOWN_VERSION]]

    # Nonsense behind a right checksum must leave a unit that works.
    commands = []
    for _ in range(3000):
        body = bytearray(by_the_manual(dice.choice("fd"))[:-4])
        for _ in range(dice.randint(1, 4)):
            body[dice.randrange(4, len(body))] = dice.choice(
                [0, 4, 8, 127, 255, dice.randrange(256)]
            )
        commands += [load(sealed(bytes(body))), TAUGHT[1], MIDDLE]
    assert all(abs(answer[1]) < 1e9 for answer in fit.obey(commands)[2::3])


def check_power_cuts(fit):
    """The third save, which clears the unit, goes over the first and is cut off after each byte."""
    first, second = (fit.record(TAUGHT[:count]).ljust(124, b"\xff") for count in (1, 2))
    third = fit.record([*TAUGHT[:2], ["c"]])
    for written in range(len(third) + 1):
        slots = [third[:written] + first[written:], second]
        for order in (slots, slots[::-1]):
            found = fit.record(load(slot, "n") for slot in order)
            assert found == third if written == len(third) else second.startswith(found)
    assert fit.obey([load(second, "n"), load(first, "n")]) == [[OK], [OLDER]]


def check():
    fits = [
        Fit(FLEET, "--target kPa --group unit", "--inverse"),
        Fit(FLEET, "--target kPa --group unit", "--f64"),
        Fit(FLEET, "--target kPa --inputs sqrt(counts),celsius --group unit --polynomial 4"),
    ]
    check_versions(fits)
    check_damage(fits[0])
    check_power_cuts(fits[0])
    assert abs(fits[0].obey([*TAUGHT, ["v", EXPECTED, 25]])[-1][1] - 2000) < 3
    swapped = Fit(FLEET, "--target kPa --inputs celsius,counts --group unit")
    assert swapped.obey([load(by_the_manual("f"))]) == [[OTHER_COLUMNS]]
    print("records: golden, damaged, cut off, and under other fits")
