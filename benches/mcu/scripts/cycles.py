"""Estimates of a Cortex-M's cycles, from the instructions that it executes.

`low` and `high` bracket what the manuals leave open. Both assume memory without wait states, and
neither has been checked on a chip.

Cortex-M4 (Arm DDI 0439D, sections 3.3 and 7.2):

                                             low                  high
  ALU, MUL, MLA, SMLAL, VADD, VMUL, VCVT     1                    1
  VMLA, VFMA and their kin                   3, see below         3
  VDIV, VSQRT                                14, see below        14
  SDIV, UDIV                                 2                    12
  LDR, VLDR                                  2; 1 after a load    2; LDR 1 after an LDR
  STR / VSTR                                 1 / 1                2; 1 with an offset / 2
  LDM, STM, VLDM, VSTM, PUSH, POP, LDRD      1 + words            1 + words
  VMOV of two core registers                 2                    2
  LDR, VLDR of a literal                     as above             +1
  address that was just computed             +1                   +1
  taken branch                               2                    4
  TBB, TBH / LDR into the PC                 6 / 5                6 / 5
  IT                                         0 after 16 bits      1
  float result used by the next instruction  +1                   +1

A multiply-accumulate never stalls for its addend. In `low`, integer instructions overlap the later
cycles of VMLA, VDIV and VSQRT, as in GCC's cortex-m4-fpu.md. A trace cannot show what an IT block
skips, so a conditional load, store or long float operation is 1 in `low` and in full in `high`.

Cortex-M0 (Arm DDI 0432): loads and stores 2, taken branches 3, BL 4, LDM/STM/PUSH/POP 1 + N, POP
with PC 4 + N, all else 1. MULS is 1 in `low`, and 32 in `high`, the small option. An M0+, as in an
RP2040, takes one cycle less for each jump.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

MULTIPLY_ACCUMULATE = re.compile(r"v(n?ml[as]|fn?m[as])")
FLOAT_ARITHMETIC = re.compile(r"v(add|sub|n?mul|div|sqrt|cvt|n?ml[as]|fn?m[as])")
MULTIPLE = re.compile(r"v?(ldm|stm|push|pop)")
ACCESSES = re.compile(r"v?(ldr|str|ldm|stm)")
COMPUTES = re.compile(
    r"ad[dcr]|sub|sbc|rsb|mov|mvn|mul|ml[as]|and|bic|orr|eor|ls[lr]|asr|[su]xt|ubfx"
)
CONDITIONAL = re.compile(
    r"v?(ldr[bh]?|str[bh]?|n?ml[as]|div)(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)$"
)


class Instruction(NamedTuple):
    function: str
    size: int
    mnemonic: str
    operands: str


class Pipeline(NamedTuple):
    """What the cost of the next instruction depends on."""

    before: Instruction = Instruction("", 4, "nop", "")
    # The cycles of a long float operation that integer instructions can still hide in.
    shadow: int = 0


# From the pipeline, an instruction, whether it jumped, and whether the estimate is the high one.
Model = Callable[[Pipeline, Instruction, bool, bool], tuple[int, Pipeline]]


def m4(pipeline: Pipeline, now: Instruction, jumped: bool, high: bool) -> tuple[int, Pipeline]:
    before, shadow = pipeline
    cycles = _m4_issue(before, now, high)
    is_float = now.mnemonic.startswith("v")
    if is_float:
        is_division = cycles == 14 and "{" not in now.operands
        is_long = is_division or MULTIPLY_ACCUMULATE.match(now.mnemonic)
        shadow = cycles - 1 if is_long and not high else 0
        cycles += _stalls(before, now)
    cycles += _waits_for_an_address(before, now)
    cycles += high and now.mnemonic.startswith(("ldr", "vldr")) and "[pc" in now.operands
    # A jump through memory cannot be fetched ahead.
    is_loaded = now.mnemonic.startswith(("tbb", "tbh", "ldr"))
    cycles += jumped * (3 if high or is_loaded else 1)
    hidden = 0 if is_float else min(shadow, cycles)
    return cycles - hidden, Pipeline(now, shadow - hidden)


def m0(pipeline: Pipeline, now: Instruction, jumped: bool, high: bool) -> tuple[int, Pipeline]:
    if MULTIPLE.match(now.mnemonic):
        cycles = 1 + _words(now.operands) + 3 * ("pc" in now.operands)
    elif now.mnemonic == "muls":
        cycles = 32 if high else 1
    elif now.mnemonic == "bl":
        cycles = 4
    else:
        cycles = 3 if jumped else 1 + (now.mnemonic[:3] in ("ldr", "str"))
    return cycles, pipeline


def _m4_issue(before: Instruction, now: Instruction, high: bool) -> int:
    """The cycles of one instruction, without stalls and refills."""
    name, operands = now.mnemonic, now.operands
    if not high and CONDITIONAL.match(name):
        return 1
    if MULTIPLE.match(name):
        return 1 + _words(operands)
    is_double = name.startswith(("vldr", "vstr")) and operands[0] == "d"
    if is_double or name.startswith(("ldrd", "strd")):
        return 3
    if name.startswith(("ldr", "vldr")):
        follows = before.mnemonic.startswith("ldr" if high else ("ldr", "vldr"))
        feeds = re.search(rf"\[.*\b{re.escape(before.operands.split(',')[0])}\b", operands)
        return 1 if follows and not feeds and not (high and name[0] == "v") else 2
    if name.startswith(("str", "vstr")):
        return 2 if high and (name[0] == "v" or re.search(r"\[\w+, [a-z]", operands)) else 1
    if MULTIPLY_ACCUMULATE.match(name):
        return 3
    if name.startswith(("vdiv", "vsqrt")):
        return 14
    if name.startswith(("sdiv", "udiv")):
        return 12 if high else 2
    if name.startswith(("tbb", "tbh")):
        return 3
    if name.startswith("vmov") and operands.count(",") > 1:
        return 2
    if re.fullmatch("it[te]*", name):
        return 1 if high or before.size == 4 else 0
    return 1


def _waits_for_an_address(before: Instruction, now: Instruction) -> bool:
    """Whether `now` reads or writes memory where the instruction before it has just computed."""
    if not COMPUTES.match(before.mnemonic) or not ACCESSES.match(now.mnemonic):
        return False
    address = now.operands.partition("[")[2] or now.operands.split(",")[0]
    return before.operands.split(",")[0] in re.findall(r"\w+", address)


def _stalls(before: Instruction, now: Instruction) -> bool:
    """Whether the float instruction `now` waits for the result of the one before it."""
    if not FLOAT_ARITHMETIC.match(before.mnemonic):
        return False
    registers = re.findall(r"\bs\d+", now.operands)
    reads_first = now.mnemonic.startswith(("vstr", "vcmp")) or not now.operands.startswith("s")
    return before.operands.split(",")[0] in registers[0 if reads_first else 1 :]


def _words(operands: str) -> int:
    """The number of 32-bit words in a register list."""
    total = 0
    for item in operands[operands.index("{") + 1 : operands.index("}")].split(", "):
        ends = re.findall(r"\d+", item)
        count = int(ends[1]) - int(ends[0]) + 1 if "-" in item else 1
        total += count * (2 if item.startswith("d") else 1)
    return total
