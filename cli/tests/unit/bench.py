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
# These are for the statistics: of a unit that gets many readings, and of many units that each get few.
QUICK_TO_RUN, QUICK_TO_BUILD = "-O1", "-O0"
OK, NOT_FINITE, ABSURD, SLIPPED, NO_RECORD, DAMAGED = range(6)
UNKNOWN_VERSION, OTHER_COLUMNS, OLDER, HELD_BACK = range(6, 10)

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
    """A table's model or a stored one, with its unit in C, which is compiled with these `flags`."""

    def __init__(self, table, options, export="", flags=SANITIZED):
        self.folder, self.export = Path(tempfile.mkdtemp(dir=scratch)), export
        if not isinstance(table, Path):
            rows = (",".join(map(str, row)) + "\n" for row in table)
            table = self.folder / "table.csv"
            table.write_text("".join(rows))
        if table.suffix == ".json":
            shutil.copy(table, self.folder / "model.json")
        else:
            self.picogp(f"fit {table} {options} -o model.json")
        self.picogp(f"export model.json --learnable {export} -o model.h")
        header = (self.folder / "model.h").read_text()
        ranges = re.findall(r"fitted from (\S+) to (\S+)", header)
        self.ranges = [tuple(map(float, ends)) for ends in ranges]
        self.is_a_tracker = "--time" in options
        self.real = real = "double" if "double mean" in header else "float"
        kind = f"{'-DINVERSE' * ('--inverse' in export)} {'-DTRACKER' * self.is_a_tracker}"
        source = f"-DREAL={real} {kind} -I. {HERE / 'driver.c'}"
        run(f"gcc -std=c99 {STRICT} {flags} {source} -lm -o unit", self.folder)
        if flags == SANITIZED:
            run(f"g++ -x c++ -std=c++11 {STRICT} -fsyntax-only {source}", self.folder)
        if flags == SANITIZED and real == "float":
            run(f"avr-gcc -std=c99 {STRICT} -mmcu=atmega328p -Os -c {source}", self.folder)

    def picogp(self, arguments):
        return run(f"{ROOT}/target/debug/picogp {arguments}", self.folder)

    def obey(self, commands):
        return obey(f"{self.folder}/unit", commands)

    def record(self, commands):
        return bytes(map(int, self.obey([*commands, ["s"]])[-1][1:]))


def load(record, verb="l"):
    return [verb, len(record), *record]


def in_rust(fits, flags=""):
    """For each fit, the command that runs its unit in Rust."""
    modules, cases = "", ""
    for index, fit in enumerate(fits):
        fit.picogp(f"export model.json --learnable {fit.export} -o model.rs")
        modules += f'#[path = "{fit.folder}/model.rs"] mod fit{index};\n'
        array = f"inputs::<_, {len(fit.ranges)}>"
        timed = f"(it[0] as u64, {array}(&it[1..]))" if fit.ranges else "it[0] as u64"
        at = f"|it: &[f64]| {timed}" if fit.is_a_tracker else array
        cases += f'Some("{index}") => obey!(fit{index}::unit(), {at}),\n'
    main = f"fn main() {{ match std::env::args().nth(1).as_deref() {{ {cases} _ => panic!() }} }}"
    (scratch / "main.rs").write_text((HERE / "driver.rs").read_text() + modules + main)
    library = f"--extern picogp={ROOT}/target/debug/libpicogp.rlib -L {ROOT}/target/debug/deps"
    compiler = f"rustc --edition 2024 -D warnings {flags} {library}"
    run(f"{compiler} {scratch}/main.rs -o {scratch}/units", ROOT)
    return [f"{scratch}/units {index}" for index in range(len(fits))]
