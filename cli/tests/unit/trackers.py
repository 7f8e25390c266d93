"""Exported trackers: C against Rust and the desktop, with a clock that jumps, and their records."""

import math
import random
import struct
import zlib

from bench import (
    ABSURD,
    DAMAGED,
    GOLDEN,
    HELD_BACK,
    NOT_FINITE,
    OK,
    OLDER,
    OTHER_COLUMNS,
    QUICK_TO_RUN,
    SANITIZED,
    SLIPPED,
    Fit,
    in_rust,
    load,
    obey,
)
from records import sealed

GAP, WRAP, FITTED = 10_000, 2**32, 600
# The terms that each sensor must be found to have, and what it is made of.
SENSORS = {
    "wanders, a curve, 1 cycle": {"walk": 0.2, "cycle": 20, "gain": -18, "level": 5000},
    "a trend, a disturbance that fades": {"rise": 0.02, "rough": 4, "gain": 0},
    "a disturbance that fades": {"smooth": 8, "level": 300},
    "a curve that ages": {"gain": 3, "ageing": 0.03, "level": -900},
    "a trend": {"bend": 0.02, "level": 1e8},
}


def readings(count, dice, **sensor):
    """Rows of the milliseconds, any temperature, and a reading with a noise of 1, at uneven times."""
    size = {"level": 0, "rise": 0} | sensor
    time, level, rise, gain = 0, size["level"], size["rise"], size.get("gain", 0)
    rough = inner = smooth = 0.0
    for step in range(1, count + 1):
        time = GAP * step + dice.randrange(GAP // 2)
        celsius = 20 + 5 * math.sin(step / 7) * math.sin(step / 31) + dice.gauss(0, 1)
        rise += dice.gauss(0, size.get("bend", 0))
        level += rise + dice.gauss(0, size.get("walk", 0))
        gain += dice.gauss(0, size.get("ageing", 0))
        rough = 0.7 * rough + dice.gauss(0, 0.7 * size.get("rough", 0))
        inner = 0.8 * inner + dice.gauss(0, size.get("smooth", 0))
        smooth = 0.8 * smooth + 0.2 * inner
        phase = math.tau * time / (47.3 * GAP)
        cycle = size.get("cycle", 0) * (math.sin(phase) + 0.4 * math.cos(2 * phase))
        value = level + gain * (celsius - 20) + rough + smooth + cycle + dice.gauss(0, 1)
        yield [time, *([round(celsius, 2)] if "gain" in sensor else []), round(value, 3)]


def fitted(sensor, seed=0, export="", flags=SANITIZED):
    header = ["millis", *(["celsius"] if "gain" in sensor else []), "grams"]
    rows = readings(FITTED, random.Random(seed), **sensor)
    return Fit([header, *rows], "--target grams --time millis", export, flags)


def rough_life(sensor, dice):
    """The commands to a unit that meets outliers, steps, wild numbers, pauses, and a clock that jumps."""
    commands, shift, step = [["i"]], WRAP - 50 * GAP, 0
    for time, *inputs, value in readings(300, dice, **sensor):
        if dice.random() < 0.02:
            shift = dice.choice([-time, shift - 2 * GAP, shift + 900 * GAP, dice.randrange(WRAP)])
        step += dice.gauss(0, 80) * (dice.random() < 0.02)
        cells = [*inputs, value + step]
        if dice.random() < 0.06:
            cell = dice.randrange(len(cells))
            cells[cell] = dice.choice([10 * cells[cell], cells[cell] + 50, math.nan, 1e7, 3e38])
        now = (time + shift) % WRAP
        commands += [["p", now, *inputs], ["o", now, *cells]]
    return commands


def check_agreement(fits, programs):
    dice, worst, statuses = random.Random(3), 0.0, set()
    for (terms, sensor), fit, rust in zip(SENSORS.items(), fits, programs, strict=True):
        assert terms in (fit.folder / "model.h").read_text(), terms
        assert fit.obey([["t"]]) == [[OK]], terms
        commands = [command for _ in range(8) for command in rough_life(sensor, dice)]
        answers = zip(commands, fit.obey(commands), obey(rust, commands), strict=True)
        for command, (status, *ours), (their_status, *theirs) in answers:
            # Which step overflows first decides the cause that a huge number gets.
            is_huge = 3e38 in command and {status, their_status} <= {NOT_FINITE, ABSURD}
            assert status == their_status or is_huge, (terms, command, status, their_status)
            statuses.add(status)
            gaps = [abs(a - b) / theirs[2] for a, b in zip(ours, theirs, strict=False)]
            assert all(gap < 0.05 for gap in gaps), (terms, command, ours, theirs)
            worst = max([worst, *gaps])
    assert statuses == {OK, NOT_FINITE, ABSURD, SLIPPED, HELD_BACK}
    print(f"trackers in C and Rust differ by at most {worst:.4f} deviations")


def check_a_million_steps(sensor, rust):
    """The device's clock wraps twice on the way, and the desktop's does not."""
    fit = fitted(sensor, flags=QUICK_TO_RUN)
    assert fit.real == "float"
    rows = list(readings(1_000_000, random.Random(1), **sensor))
    lines = "".join(f"{time},{celsius},{grams}\n" for time, celsius, grams in rows)
    (fit.folder / "later.csv").write_text("millis,celsius,grams\n" + lines)
    desktop = fit.picogp("predict model.json later.csv").splitlines()[1::100]
    commands = []
    for index, (time, *cells) in enumerate(rows):
        commands += [["p", time % WRAP, cells[0]]] * (index % 100 == 0)
        commands.append(["o", time % WRAP, *cells])
    for name, answers in [("C", fit.obey(commands)), ("Rust", obey(rust, commands))]:
        worst = 0.0
        for line, answer in zip(desktop, (it for it in answers if len(it) > 1), strict=True):
            expected = list(map(float, line.split(",")))
            gaps = (abs(a - b) / expected[2] for a, b in zip(answer[1:], expected, strict=False))
            worst = max(worst, *gaps)
        print(f"over a million steps, {name} is within {worst:.4f} deviations of the desktop")
        assert worst < 0.05


def check_records(sensor):
    """Never regenerate the golden model or its record: they stand for those that users hold."""
    fit = Fit(GOLDEN / "v3_tracker.json", "--time")
    *past, (time, celsius, grams) = readings(200, random.Random(4), **sensor)
    taught, ask = [["o", *row] for row in past], ["p", time, celsius]
    record, golden = fit.record(taught), (GOLDEN / "c1_tracker_f32.bin").read_bytes()
    names = b"".join(struct.pack("<I", len(it)) + it for it in (b"millis", b"celsius", b"grams"))
    head = b"pcgt" + struct.pack("<4B2I", 1, 4, 1, 0, zlib.crc32(names), len(past))
    assert golden.startswith(head) and golden[20:28] == struct.pack("<If", *past[-1][:2])
    assert golden.startswith(sealed(golden[:32])) and golden == sealed(golden[:-4])

    _, mean, _, deviation, *_ = fit.obey([*taught, ask])[-1]
    # The golden record is of a band that had not been widened.
    for stored, widening in (
        (record, 1),
        (golden, (1 + (record[6] + 256 * record[7] - 1) / 256) ** 0.5),
    ):
        loaded, answer = fit.obey([load(stored + b"\xff" * 9), ask])
        assert (
            loaded == [OK] and abs(answer[1] - mean) + abs(answer[3] * widening - deviation) < 0.01
        )
    # Another fit needs only the head, keeps the level, and doubts what it has lost.
    for other in (fitted(sensor, 1), fitted(sensor, 2, "--f64")):
        loaded, (_, kept, _, doubt, *_) = other.obey([load(golden[:36]), ask])
        assert loaded == [OK] and abs(kept - grams) < 3 * doubt < 30, (kept, grams, doubt)
    assert fitted({"walk": 1}).obey([load(golden)]) == [[OTHER_COLUMNS]]

    number, size = int.from_bytes(golden, "little"), len(golden)
    flipped = [(number ^ 1 << bit).to_bytes(size, "little") for bit in range(8 * size)]
    assert [OK] not in fit.obey(map(load, flipped + [golden[:end] for end in range(size)]))
    older, cleared = fit.record(taught[:9]), fit.record([*taught, ["c"]])
    slots = [older, golden[:50] + older[50:], golden, older, cleared]
    assert fit.obey(load(it, "n") for it in slots) == [[OK], [DAMAGED], [OK], [OLDER], [OK]]

    # An absurd input in the head of another fit's record must not leave states that have overflowed.
    absurd = sealed(golden[:16] + bytes(8) + struct.pack("<2f", -8.8e12, 0))
    assert fit.obey([load(fit.record([load(absurd), taught[-1]]))]) == [[OK]]

    # Nonsense behind right checksums must stay within bounds, which the sanitizers watch.
    dice, commands = random.Random(2), []
    for _ in range(3000):
        body = bytearray(golden)
        for _ in range(dice.randint(1, 4)):
            body[dice.randrange(4, size)] = dice.choice([0, 8, 127, 255, dice.randrange(256)])
        commands += [load(sealed(sealed(bytes(body[:32])) + body[36:-4])), taught[-1], ask]
    assert {DAMAGED, OK} <= {answer[0] for answer in fit.obey(commands)[::3]}
    print("a tracker's records: golden, damaged, in two slots, and under other fits")


def check():
    sensors = list(SENSORS.values())
    fits = [fitted(sensor) for sensor in sensors]
    assert [fit.real for fit in fits] == ["float"] * 4 + ["double"]
    programs = in_rust(fits, "-C opt-level=1")
    check_agreement(fits, programs)
    check_records(sensors[0])
    for index in (0, 1):
        check_a_million_steps(sensors[index], programs[index])
