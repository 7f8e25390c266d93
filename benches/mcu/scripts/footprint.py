"""What picogp adds to a binary."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from emulator import M4F, Binary

# Software f64 under its Arm names (__aeabi_dmul, __aeabi_f2d) and its generic ones (__muldf3).
SOFT_F64 = re.compile(r"\b__aeabi_(?:c?d\w+|\w+2d)\b|\b__[a-z]+df[a-z]*\d?\b")
SOFT_FLOAT = re.compile(r"__aeabi_(?:c?[df]\w+|\w+2[df])\b|__[a-z]+[sd]f[a-z]*\d")


class Footprint(NamedTuple):
    flash_bytes: int
    ram_bytes: int
    soft_f64_symbols: list[str]
    # What `Store::migrate` and `Store::save` add.
    store_flash_bytes: int


def footprint(opt_level: str) -> Footprint:
    """On a Cortex-M4F, to fit, predict and slide at N = 64, d = 3."""
    full, empty = (
        Binary(name, "picogp", M4F, opt_level).build() for name in ("footprint", "empty")
    )
    flash, ram = _sizes(full)
    empty_flash, _ = _sizes(empty)
    symbols = SOFT_F64.findall(_binutil("nm", "--demangle", full))
    stored_flash, _ = _sizes(Binary("footprint", "store", M4F, opt_level).build())
    return Footprint(flash - empty_flash, ram, sorted(set(symbols)), stored_flash - flash)


def exported_flash(implementation: str) -> int:
    """The code and the numbers of one exported form."""
    full, stub = (Binary("exported", name, M4F, "3") for name in (implementation, "exported"))
    return _sizes(full.build())[0] - _sizes(stub.build())[0]


def added_flash(binary: Binary) -> int:
    """What it takes beyond an empty program."""
    return _sizes(binary.build())[0] - _sizes(binary._replace(name="empty").build())[0]


def soft_floats(binary: Binary) -> list[str]:
    return sorted(set(SOFT_FLOAT.findall(_binutil("nm", binary.build()))))


def _sizes(elf: Path) -> tuple[int, int]:
    text, data, bss = map(int, _binutil("size", elf).splitlines()[1].split()[:3])
    # .data takes room in both: its initial values are copied from flash.
    return text + data, data + bss


def _binutil(tool: str, *arguments: str | Path) -> str:
    return subprocess.check_output([f"arm-none-eabi-{tool}", *arguments], text=True)
