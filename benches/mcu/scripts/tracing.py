"""Follows a binary through QEMU's log, and prices each measured region with a model of cycles."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from cycles import Instruction, Model, Pipeline

# The addresses of instructions that QEMU runs in one go.
Block = tuple[int, ...]

# `board::instructions` calls these around a region, and then around an empty one.
START, STOP = "board::counter::start", "board::counter::stop"


class Cost(NamedTuple):
    instructions: int
    cycles_low: int
    cycles_high: int
    # The high estimate by function.
    profile: Counter[str]


def costs(elf: Path, machine: str, model: Model) -> list[Cost]:
    """The cost of each call of `board::instructions`, in order."""
    program = _disassemble(elf)

    @cache
    def run(pipeline: Pipeline, block: Block, jumps: bool, high: bool) -> tuple[int, Pipeline]:
        total = 0
        for address in block:
            cycles, pipeline = model(
                pipeline, program[address], jumps and address == block[-1], high
            )
            total += cycles
        return total, pipeline

    def price(region: list[Block]) -> Cost:
        instructions, low, profile = 0, 0, Counter[str]()
        quick = slow = Pipeline()
        for block, following in pairwise(region):
            jumps = following[0] != block[-1] + program[block[-1]].size
            least, quick = run(quick, block, jumps, False)
            most, slow = run(slow, block, jumps, True)
            instructions, low = instructions + len(block), low + least
            profile[program[block[0]].function] += most
        return Cost(instructions, low, profile.total(), profile)

    priced = [price(region) for region in _regions(elf, machine, program)]
    return [
        Cost(*(whole - empty for whole, empty in zip(work[:3], overhead[:3])), work.profile)
        for work, overhead in zip(priced[::2], priced[1::2], strict=True)
    ]


def _disassemble(elf: Path) -> dict[int, Instruction]:
    listing = subprocess.check_output(["arm-none-eabi-objdump", "-dC", elf], text=True)
    program, function = {}, ""
    for line in listing.splitlines():
        if label := re.match(r"[0-9a-f]+ <(.*)>:", line):
            function = label[1]
        elif row := re.match(r"\s*([0-9a-f]+):\s+([0-9a-f ]+?)\s*\t(\S*)\s*([^@;]*)", line):
            size = len(row[2].replace(" ", "")) // 2
            program[int(row[1], 16)] = Instruction(function, size, row[3].split(".")[0], row[4])
    return program


def _regions(elf: Path, machine: str, program: dict[int, Instruction]) -> Iterator[list[Block]]:
    """The blocks from the end of each START to the first of the STOP after it."""
    region = None
    for block in _executed(elf, machine):
        function = program[block[0]].function
        if function == START:
            region = []
        elif region is not None:
            region.append(block)
            if function == STOP:
                yield region
                region = None


def _executed(elf: Path, machine: str) -> Iterator[Block]:
    """QEMU lists a block's instructions when it translates it, and names it each time that it runs."""
    command = ["qemu-system-arm", *machine.split(), "-kernel", str(elf)]
    command += ["-display", "none", "-monitor", "none", "-serial", "none", "-semihosting"]
    blocks: dict[bytes, Block] = {}
    translated: list[int] = []
    # QEMU writes each line on its own, which is much slower into a pipe than into a file.
    with tempfile.NamedTemporaryFile() as log:
        command += ["-d", "in_asm,exec,nochain", "-D", log.name]
        qemu = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if qemu.returncode:
            sys.exit(f"QEMU exited with {qemu.returncode} while tracing {elf.name}")
        for line in log:
            if line.startswith(b"Trace"):
                if translated:
                    blocks[line], translated = tuple(translated), []
                yield blocks[line]
            elif line.startswith(b"0x"):
                translated.append(int(line.partition(b":")[0], 16))
