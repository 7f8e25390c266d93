"""Builds the benchmark's binaries and runs them under QEMU."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import cycles
import tracing

PACKAGE = Path(__file__).resolve().parent.parent

M4F = "thumbv7em-none-eabihf"
M0 = "thumbv6m-none-eabi"
M55 = "thumbv8m.main-none-eabihf"
RV32IMAC = "riscv32imac-unknown-none-elf"
RV32IMAFC = "riscv32imafc-unknown-none-elf"
TARGETS = (M4F, M0, RV32IMAC, M55, RV32IMAFC)
PROFILES = {"3": "release", "s": "small"}

# The targets that have a model of cycles, with their machines in QEMU.
TRACED = {
    M4F: ("-M mps2-an386", cycles.m4),
    M0: ("-M microbit -global nrf51-soc.sram-size=262144", cycles.m0),
}

# By default LLVM unrolls nalgebra's short inner loops twice over, which costs it up to 30%.
NALGEBRA_TUNING = f'target.{M4F}.rustflags = ["-C", "llvm-args=-unroll-count=4"]'

TIMEOUT_SECONDS = 120


class Row(NamedTuple):
    """One line of the CSV. The cycles are estimates."""

    target: str
    operation: str
    n: int
    d: int
    implementation: str
    instructions: int
    stack_bytes: int
    cycles_low: int | None = None
    cycles_high: int | None = None


class Answer(NamedTuple):
    """One number that every implementation must reproduce."""

    label: str
    value: float


class Binary(NamedTuple):
    name: str
    # Also the name of its Cargo feature.
    implementation: str
    target: str
    opt_level: str

    def build(self) -> Path:
        self._cargo("build")
        return PACKAGE / "target" / self.target / PROFILES[self.opt_level] / self.name

    def run(self) -> str:
        # Building first keeps the compiler's time out of the limit.
        self.build()
        return self._cargo("run", TIMEOUT_SECONDS)

    def measure(self, with_cycles: bool = True) -> tuple[list[Row], list[Answer]]:
        print(f"{self.name} on {self.target} at opt-level {self.opt_level}", file=sys.stderr)
        rows, answers = [], []
        for line in self.run().splitlines():
            match line.split(","):
                case ["counter is exact", verdict]:
                    if verdict != "true":
                        sys.exit(f"the instruction counter of {self.target} is not exact")
                case ["cost", operation, *numbers]:
                    n, d, *costs = map(int, numbers)
                    rows.append(Row(self.target, operation, n, d, self.implementation, *costs))
                case ["answer", label, n, d, value]:
                    answers.append(Answer(f"{label} at n={n}, d={d}", float(value)))
                case _:
                    print(line, file=sys.stderr)
        if not rows:
            sys.exit(f"{self.name} on {self.target} reported nothing")
        if with_cycles and self.target in TRACED:
            rows = _add_cycles(rows, tracing.costs(self.build(), *TRACED[self.target]))
        return rows, answers

    def _cargo(self, verb: str, timeout: float | None = None) -> str:
        command = ["cargo", verb, "--quiet", "--target", self.target, "--target-dir", "target"]
        command += ["--profile", PROFILES[self.opt_level], "--bin", self.name]
        command += ["--no-default-features", "--features", self.implementation]
        if (self.name, self.opt_level) == ("nalgebra", "3"):
            command += ["--config", NALGEBRA_TUNING]
        # These would replace the link arguments in .cargo/config.toml, and change the counts.
        overrides = ("RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS")
        environment = {name: value for name, value in os.environ.items() if name not in overrides}
        try:
            return subprocess.run(
                command,
                cwd=PACKAGE,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                text=True,
                timeout=timeout,
                check=True,
            ).stdout
        except (OSError, subprocess.SubprocessError) as error:
            sys.exit(f"cannot {verb} {self.name} for {self.target}: {error}")


def _add_cycles(rows: list[Row], costs: list[tracing.Cost]) -> list[Row]:
    # The first regions are the test of the counter.
    pairs = list(zip(rows, costs[-len(rows) :], strict=True))
    for row, cost in pairs:
        if cost.instructions != row.instructions:
            sys.exit(f"the trace has {cost.instructions} instructions for {row}")
        if f"{row.operation},{row.n},{row.d}" in os.environ.get("PROFILE", "").split():
            print(row[:5], *cost.profile.most_common(8), sep="\n  ", file=sys.stderr)
    return [row._replace(cycles_low=low, cycles_high=high) for row, (_, low, high, _) in pairs]
