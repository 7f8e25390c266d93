"""Fits tables, exports their units, and runs those on the desktop."""

import atexit
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
GOLDEN, CASES = HERE.parent / "golden", HERE.parent / "cases"

STRICT = "-pedantic -Wall -Wextra -Wdouble-promotion -Wshadow -Wconversion -Werror"
SANITIZED = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
OK, NOT_FINITE, ABSURD, SLIPPED, NO_RECORD, DAMAGED, UNKNOWN_VERSION, OTHER_COLUMNS, OLDER = range(
    9
)

scratch = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, scratch)


def run(command, folder=scratch, given=""):
    done = subprocess.run(
        shlex.split(command), cwd=folder, input=given, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout[-500:]}{done.stderr}")
    return done.stdout


def obey(program, commands):
    """The numbers that a driver answers to each command, which is a letter and some numbers."""
    text = "".join(" ".join(map(str, command)) + "\n" for command in commands)
    return [list(map(float, line.split())) for line in run(program, given=text).splitlines()]


class Fit:
    """A model, with its unit compiled in C. Unless it is `checked`, that is without the sanitizers."""

    def __init__(self, table, options, export="", checked=True):
        self.folder, self.export = Path(tempfile.mkdtemp(dir=scratch)), export
        if not isinstance(table, Path):
            rows = (",".join(map(str, row)) + "\n" for row in table)
            table = self.folder / "table.csv"
            table.write_text("".join(rows))
        self.picogp(f"fit {table} {options} -o model.json")
        self.picogp(f"export model.json --learnable {export} -o model.h")
        header = (self.folder / "model.h").read_text()
        ranges = re.findall(r"fitted from (\S+) to (\S+)", header)
        self.ranges = [tuple(map(float, ends)) for ends in ranges]
        real = "double" if "const double inputs" in header else "float"
        source = f"-DREAL={real} {'-DINVERSE' * ('--inverse' in export)} -I. {HERE / 'driver.c'}"
        run(
            f"gcc -std=c99 {STRICT} {SANITIZED if checked else '-O1'} {source} -lm -o unit",
            self.folder,
        )
        if checked:
            run(f"g++ -x c++ -std=c++11 {STRICT} -fsyntax-only {source}", self.folder)
        if checked and real == "float":
            run(f"avr-gcc -std=c99 {STRICT} -mmcu=atmega328p -Os -c {source}", self.folder)

    def picogp(self, arguments):
        return run(f"{ROOT}/target/debug/picogp {arguments}", self.folder)

    def obey(self, commands):
        return obey(f"{self.folder}/unit", commands)

    def record(self, commands):
        return bytes(map(int, self.obey([*commands, ["s"]])[-1][1:]))


def load(record, verb="l"):
    return [verb, len(record), *record]


def in_rust(fits):
    """For each fit, the command that runs its unit in Rust."""
    modules, cases = "", ""
    for index, fit in enumerate(fits):
        fit.picogp(f"export model.json --learnable {fit.export} -o model.rs")
        modules += f'#[path = "{fit.folder}/model.rs"] mod fit{index};\n'
        cases += f'Some("{index}") => obey(fit{index}::unit()),\n'
    main = f"fn main() {{ match std::env::args().nth(1).as_deref() {{ {cases} _ => panic!() }} }}"
    (scratch / "main.rs").write_text((HERE / "driver.rs").read_text() + modules + main)
    library = f"--extern picogp={ROOT}/target/debug/libpicogp.rlib -L {ROOT}/target/debug/deps"
    run(f"rustc --edition 2024 -D warnings {library} {scratch}/main.rs -o {scratch}/units", ROOT)
    return [f"{scratch}/units {index}" for index in range(len(fits))]
