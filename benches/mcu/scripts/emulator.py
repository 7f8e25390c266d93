"""Builds the benchmark's binaries and runs them under QEMU."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).resolve().parent.parent

M4F = "thumbv7em-none-eabihf"
TARGETS = (M4F, "thumbv6m-none-eabi", "riscv32imac-unknown-none-elf")
PROFILES = {"3": "release", "s": "small"}

# By default LLVM unrolls nalgebra's short inner loops twice over, which costs it up to 30%.
NALGEBRA_TUNING = f'target.{M4F}.rustflags = ["-C", "llvm-args=-unroll-count=4"]'

TIMEOUT_SECONDS = 120


class Row(NamedTuple):
    """One line of the CSV."""

    target: str
    operation: str
    n: int
    d: int
    implementation: str
    instructions: int
    stack_bytes: int


class Answer(NamedTuple):
    """One number that every implementation must reproduce."""

    label: str
    value: float


def build(binary, feature, target, opt_level):
    """Builds one binary and returns its path."""
    _cargo("build", binary, feature, target, opt_level)
    return PACKAGE / "target" / target / PROFILES[opt_level] / binary


def measure(implementation, target, opt_level):
    """Runs one implementation and returns its rows and its answers."""
    print(f"{implementation} on {target} at opt-level {opt_level}", file=sys.stderr)
    selection = (implementation, implementation, target, opt_level)
    # Building first keeps the compiler's time out of the limit.
    build(*selection)
    output = _cargo("run", *selection, timeout=TIMEOUT_SECONDS)

    rows, answers = [], []
    for line in output.splitlines():
        match line.split(","):
            case ["cost", operation, *numbers]:
                n, d, instructions, stack = map(int, numbers)
                rows.append(Row(target, operation, n, d, implementation, instructions, stack))
            case ["answer", label, n, d, value]:
                answers.append(Answer(f"{label} at n={n}, d={d}", float(value)))
            case _:
                print(line, file=sys.stderr)
    if not rows or not answers:
        sys.exit(f"{implementation} on {target} reported nothing")
    return rows, answers


def _cargo(verb, binary, feature, target, opt_level, timeout=None):
    command = ["cargo", verb, "--quiet", "--target", target, "--target-dir", "target"]
    command += ["--profile", PROFILES[opt_level], "--bin", binary]
    command += ["--no-default-features", "--features", feature]
    if (binary, opt_level) == ("nalgebra", "3"):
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
        sys.exit(f"cannot {verb} {binary} for {target}: {error}")
