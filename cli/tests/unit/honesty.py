"""Simulated pressure sensors calibrate themselves, and are judged on fresh readings."""

import itertools
import math
import random

from bench import ABSURD, OK, QUICK_TO_BUILD, QUICK_TO_RUN, SLIPPED, Fit, load

NOISE = 0.05
HEADER = ["counts", "celsius", "kPa"]
LOW, HIGH = [400, 25], [3700, 25]
dice = random.Random(1)


def sensor(offset=0.0, gain=0.0, bend=0.0, per_degree=0.0, more_counts=0.0):
    """Gives the true kilopascals for the counts and the temperature."""

    def truth(counts, celsius):
        u, warmth = counts * (1 + more_counts) / 4095, celsius - 25
        nominal = 20 + 180 * u + 8 * u * (1 - u) + 0.04 * warmth * (1 + u)
        return nominal * (1 + gain) + offset + 4 * bend * u * (1 - u) + per_degree * warmth

    return truth


def read(truth, x):
    return [*x, truth(*x) + dice.gauss(0, NOISE)]


def table(truth):
    return [read(truth, x) for x in itertools.product(range(200, 4000, 500), range(-10, 71, 20))]


def bench(options=""):
    return Fit([HEADER, *table(sensor())], f"--target kPa {options}", flags=QUICK_TO_RUN)


def observe(truth, *places):
    return [["o", *read(truth, x)] for x in places]


def tares(truth, count):
    """Near the same pressure, and at any temperature indoors."""
    return observe(truth, *([dice.gauss(400, 3), dice.uniform(15, 35)] for _ in range(count)))


class Score:
    def __init__(self, name):
        self.name, self.squares, self.covered = name, [], []

    def add(self, fit, commands, truth):
        places = [[dice.uniform(200, 3700), dice.uniform(-10, 70)] for _ in range(40)]
        answers = fit.obey([*commands, *(["p", *x] for x in places)])
        assert all(answer[0] == OK for answer in answers), self.name
        for x, (_, mean, _, observed, _, factor) in zip(
            places, answers[len(commands) :], strict=True
        ):
            self.squares.append((mean - truth(*x)) ** 2)
            self.covered.append(abs(mean - read(truth, x)[-1]) <= factor * observed)

    def demand(self, most_error, least=0.92, most=0.98):
        error = math.sqrt(sum(self.squares) / len(self.squares)) / NOISE
        coverage = sum(self.covered) / len(self.covered)
        print(f"{self.name}: error {error:.2f} noises, coverage {coverage:.1%}")
        assert error < most_error and least <= coverage <= most
        return coverage


def check_two_points():
    scores = [
        Score("two points"),
        Score("the same after 1,000 tares and an update"),
        Score("two points, where the gain is that of the counts"),
        Score("a tare that has moved by 2 kPa"),
        Score("a tare that creeps by 1 kPa over 1,000"),
        Score("a gain that has changed by 1%, and two more points"),
        Score("a bend of 0.5 kPa, and five points"),
    ]
    for _ in range(10):
        fit, later = bench(), bench("--polynomial 3")
        for _ in range(20):
            offset, gain = dice.gauss(0, 1.5), dice.gauss(0, 0.02)
            truth, moved = sensor(offset, gain), sensor(offset + 2, gain)
            start = observe(truth, LOW, HIGH)
            scores[0].add(fit, start, truth)
            scores[1].add(later, [load(fit.record(start + tares(truth, 1000)))], truth)
            scaled = sensor(offset, more_counts=gain)
            scores[2].add(fit, observe(scaled, LOW, HIGH), scaled)
            scores[3].add(fit, start + tares(truth, 20) + tares(moved, 1), moved)
            creep = [tares(sensor(offset + step / 1000, gain), 1)[0] for step in range(1000)]
            scores[4].add(fit, start + creep, sensor(offset + 1, gain))
            aged, bent = sensor(offset, gain + 0.01), sensor(offset, gain, bend=0.5)
            scores[5].add(fit, start + observe(aged, LOW, HIGH), aged)
            scores[6].add(fit, observe(bent, *([it, 25] for it in range(400, 3701, 825))), bent)
    for score in scores[:2]:
        score.demand(2)
    for score in scores[2:]:
        score.demand(2, most=1)


def check_exact_references():
    """The same pressures are applied again and again, and the noise is in the counts."""
    fit, score = bench(), Score("two exact references, applied 100 times each")
    for _ in range(40):
        truth = sensor(dice.gauss(0, 1.5), dice.gauss(0, 0.02))
        cycles = [["o", dice.gauss(x[0], 1.1), x[1], truth(*x)] for x in [LOW, HIGH] * 100]
        score.add(fit, cycles, truth)
    score.demand(2, most=1)


def check_one_point_and_slips():
    fit, truth, middle = bench(), sensor(offset=1.5), [2000, 25]
    _, mean, *_ = fit.obey([*observe(truth, LOW), ["p", *HIGH]])[-1]
    assert abs(mean - truth(*HIGH)) < 3 * NOISE
    start = observe(truth, LOW, HIGH)
    for x, factor in itertools.product([LOW, middle, HIGH], [10, 0.1]):
        assert fit.obey([*start, ["o", *x, factor * truth(*x)]])[-1] == [SLIPPED]
    for commands in ([], start):
        assert fit.obey([*commands, ["o", *middle, truth(*middle) + 70]])[-1] == [ABSURD]
        assert fit.obey([*commands, ["o", 20000, 25, truth(*middle)]])[-1] == [ABSURD]
    assert fit.obey([*start, ["c"], ["p", *middle]])[-1] == fit.obey([["p", *middle]])[0]


def check_fleets():
    kinds = {"offset and gain": [1, 0.015, 0, 0], "four ways": [1, 0.015, 0.3, 0.006]}
    for (kind, sizes), units in itertools.product(kinds.items(), [4, 12]):
        plans = [[], [LOW], [LOW, HIGH], [LOW, HIGH, [2000, 25]]]
        scores = [Score(f"{units} units that differ in {kind}, {len(it)} points") for it in plans]

        def any_unit(sizes=sizes):
            return sensor(*(dice.gauss(0, size) for size in sizes))

        for _ in range(50 if units == 4 else 15):
            rows = [[unit, *row] for unit in range(units) for row in table(any_unit())]
            fit = Fit([["unit", *HEADER], *rows], "--target kPa --group unit", flags=QUICK_TO_BUILD)
            for score, plan in list(zip(scores, plans, strict=True)) * 15:
                truth = any_unit()
                score.add(fit, observe(truth, *plan), truth)
        # So few fleets leave each coverage uncertain by 2 or 3%.
        coverages = [score.demand(math.inf, 0.88, 1) for score in scores]
        assert 0.92 <= sum(coverages) / len(coverages) <= 0.98


def check():
    check_two_points()
    check_exact_references()
    check_one_point_and_slips()
    check_fleets()
