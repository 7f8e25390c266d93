"""The units in C and in Rust give the same answers, whatever they are told."""

import math
import random

from bench import ABSURD, CASES, GOLDEN, NOT_FINITE, OK, SLIPPED, Fit, in_rust, obey

DATA = GOLDEN / "data.csv"
ANGLES = "--angle count=4096 --angle degrees=360"
FITS = [
    (DATA, "--target kPa", ""),
    (DATA, "--target ln(kPa) --polynomial 2", "--spread 0.2"),
    (DATA, "--target kPa --kernel 'se + linear' --points 12", "--f64"),
    (DATA, "--target kPa --kernel matern32", ""),
    (CASES / "fleet.csv", "--target kPa --group unit", ""),
    (CASES / "fleet.csv", "--target ln(kPa) --group unit --polynomial 3", ""),
    (CASES / "divider.csv", "--target celsius", ""),
    (CASES / "share-of-reading.csv", "--target lux", ""),
    (CASES / "range-step.csv", "--target mv", ""),
    (CASES / "encoder.csv", f"--target degrees {ANGLES}", ""),
]
WILD = [math.nan, math.inf, 3e38, -1e19, 0.0]


def random_fit(dice):
    """A bent sensor of one to three inputs, in any units."""
    inputs, unit, bend = dice.randint(1, 3), 10 ** dice.uniform(-3, 4), dice.gauss(0, 0.1)
    noise, rows = 10 ** dice.uniform(-4, -2), [[*"abc"[:inputs], "y"]]
    for _ in range(40):
        x = [dice.random() for _ in range(inputs)]
        y = x[0] + bend * math.sin(3 * sum(x)) + dice.gauss(0, noise)
        rows.append([*(100 * it for it in x), unit * y])
    return Fit(rows, f"--target y --inputs {','.join(rows[0][:-1])}")


def life(fit, dice):
    """The commands to a unit that is read at a few usual places and some others, moves, and is mistyped."""
    places = [[dice.uniform(*ends) for ends in fit.ranges] for _ in range(30)]
    factory = fit.obey(["p", *x] for x in places)
    means = [answer[1] for answer in factory]
    span, usual = max(means) - min(means), dice.randint(1, 4)
    offset, gain, bend = (dice.gauss(0, size) for size in (0.01 * span, 0.01, 0.002 * span))
    commands = [["i"]]
    for _ in range(40):
        index = dice.randrange(usual if dice.random() < 0.7 else len(places))
        _, mean, own, observed, *_ = factory[index]
        offset += dice.gauss(0, 0.01 * span) * (dice.random() < 0.1)
        y = mean * (1 + gain) + offset + bend * math.sin(3 * mean / span)
        reading = [*places[index], y + dice.gauss(0, math.sqrt(max(observed**2 - own**2, 0)))]
        if dice.random() < 0.15:
            cell = dice.randrange(len(reading))
            reading[cell] = dice.choice([10 * reading[cell], reading[cell] / 10, dice.choice(WILD)])
        commands += [["o", *reading], ["p", *dice.choice(places)]]
    return commands + [["p", *[x] * len(fit.ranges)] for x in WILD[:2]]


def check():
    dice = random.Random(5)
    fits = [Fit(*each) for each in FITS] + [random_fit(dice) for _ in range(6)]
    # f32 cannot hold this kernel, so the fit is exported as a table.
    precise = [[i / 4, i / 4 + i * i / 1600 + dice.gauss(0, 1e-4)] for i in range(40)]
    fits.append(Fit([["x", "y"], *precise], "--target y --kernel se"))
    worst, statuses = 0.0, set()
    for fit, rust in zip(fits, in_rust(fits), strict=True):
        commands = [command for _ in range(8) for command in life(fit, dice)]
        answers = zip(commands, fit.obey(commands), obey(rust, commands), strict=True)
        for command, (status, *ours), (their_status, *theirs) in answers:
            # Which step overflows first decides the cause that a huge number gets.
            is_huge = any(abs(number) > 1e18 for number in command[1:])
            assert status == their_status or (is_huge and status and their_status), (
                rust,
                command,
                status,
                their_status,
            )
            statuses.add(status)
            if theirs and math.isnan(theirs[0]):
                assert math.isnan(ours[0]) and math.isnan(ours[3]), (rust, command)
            elif theirs:
                gaps = [abs(a - b) / theirs[2] for a, b in zip(ours, theirs, strict=False)]
                assert all(gap < 0.05 for gap in gaps), (rust, command, ours, theirs)
                worst = max(worst, *gaps)
    assert statuses == {OK, NOT_FINITE, ABSURD, SLIPPED}
    print(f"C and Rust differ by at most {worst:.4f} deviations, over {len(fits)} fits")
