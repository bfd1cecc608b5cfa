#!/usr/bin/env python3
"""Runs generated programs in qbide and in PC-BASIC (`pip install pcbasic`), and compares the files that they write."""

import argparse
import gc
import hashlib
import importlib
import json
import logging
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from program_generator import Program, generate_program

TIMEOUT_SECONDS = 20
NUMBER = re.compile(r"(\d*\.?\d+(?:[ED][-+]\d+)?) *")
# Cases in which PC-BASIC is not evidence of what GW-BASIC did. Each pattern is searched in the case, its input file
# and PC-BASIC's results. A program that matches is counted apart, whether or not the results agree.
REFERENCE_QUIRKS = {
    "a zero with an exponent is not zero": r"1\.46936\d*[ED]-\d",
    "a second point does not end a number": r"1\.2\.3",
    "a sign, NUL, tab or point is not read with a radix": r'(VAL\(" ?[-+]?&|&H1F[\t\0]|&17[\t\0]|E5\t)',
    "$ displaces a leading zero": r"\$\.\d*[^#]",
    "FIELD may exceed the record": r"FIELD #?3,(8|10|25|26|40|80|255|1\.5D2|&HFF) AS",
    "a negative TAB or SPC is unsigned": r"(TAB|SPC)\(-",
    "an error of READ has another line": r" 2  65535 |DATA.*(1E99|40000)",
    "a width of 0 is not unlimited": r"WIDTH#1,0\b",
}
# File contents by name, decoded as Latin-1.
Files = dict[str, str]


def run_in_directory(program: Program, directory: Path, run: Callable[[], bool]) -> Files | None:
    """Returns the files that `run` left changed, or None if it crashed or timed out."""
    initial_files = program.get_files()
    for name, text in initial_files.items():
        (directory / name).write_bytes(text.encode("latin-1"))
    has_finished = run()
    files: Files = dict.fromkeys(initial_files, "(deleted)")
    for path in directory.iterdir():
        if path.is_dir():
            files[path.name.upper()] = "(directory)"
            path.rmdir()
        else:
            files[path.name.upper()] = path.read_bytes().decode("latin-1")
            path.unlink()
    return {name: text for name, text in files.items() if text != initial_files.get(name)} if has_finished else None


class Reference:
    """One PC-BASIC session, forked for each program. Results are cached by the program's files."""

    def __init__(self, directory: Path, cache_directory: Path) -> None:
        logging.disable()
        self.directory, self.cache_directory = directory, cache_directory
        cache_directory.mkdir(parents=True, exist_ok=True)
        # qbide behaves as GW-BASIC does with /F and /S at their maximum.
        self.session = importlib.import_module("pcbasic").Session(
            devices={"C": str(directory)},
            current_device="C",
            video="vga",
            soft_linefeed=True,
            max_files=9,
            max_reclen=1024,
            input_streams=None,
            output_streams=None,
            peek_values={},
        )
        self.session.start()
        gc.freeze()

    def run_forked(self) -> bool:
        if (process_id := os.fork()) == 0:
            status = 1
            try:
                signal.alarm(TIMEOUT_SECONDS)
                with mock.patch("time.sleep", id), self.session:
                    self.session.execute('RUN "TEST.BAS"')
                status = 0
            finally:
                os._exit(status)
        return os.waitpid(process_id, 0)[1] == 0

    def run_program(self, program: Program) -> Files | None:
        path = self.cache_directory / hashlib.sha256(repr(program.get_files()).encode()).hexdigest()
        if not path.exists():
            path.write_text(json.dumps(run_in_directory(program, self.directory, self.run_forked)))
        files: Files | None = json.loads(path.read_text())
        return files


def run_qbide(executable: Path, directory: Path) -> bool:
    command = [str(executable), "run", "--dialect", "gw", "TEST.BAS"]
    try:
        result = subprocess.run(
            command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return False
    return result.returncode in (0, 1)


def differs_in_last_digit(expected: str, actual: str) -> bool:
    """Whether the texts are equal but for fractions that Microsoft Binary Format and IEEE 754 round differently."""

    def is_close(left: str, right: str) -> bool:
        values = [float(text.replace("D", "E")) for text in (left, right)]
        return left == right or "." in left + right and math.isclose(*values, rel_tol=1e-6)

    left, right = NUMBER.split(expected), NUMBER.split(actual)
    return left[::2] == right[::2] and all(map(is_close, left[1::2], right[1::2]))


def classify_result(expected: Files | None, actual: Files | None) -> str:
    if actual is None:
        return "qbide crashed"
    if expected is None:
        return "PC-BASIC crashed"
    if expected == actual:
        return "identical"
    if expected.keys() == actual.keys() and all(differs_in_last_digit(expected[name], actual[name]) for name in actual):
        return "last digit"
    return "different"


def has_reference_quirk(program: Program, expected: Files | None) -> bool:
    text = "\n".join([*program.case_lines, program.input_text, *(expected or {}).values()])
    return expected is None or any(re.search(pattern, text) for pattern in REFERENCE_QUIRKS.values())


def print_difference(seed: int, program: Program, expected: Files, actual: Files) -> None:
    print(seed, " | ".join(program.case_lines), repr(program.input_text) if program.family == "input" else "")
    for name in sorted(expected.keys() | actual.keys()):
        if expected.get(name) != actual.get(name):
            print(f"    {name}: expected {expected.get(name)!r:.150}, actual {actual.get(name)!r:.150}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("qbide", type=Path, help="the executable to test")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seeds", type=int, nargs="+", help="instead of a range")
    parser.add_argument("--cache", type=Path, default=Path("target/differential"), help="for PC-BASIC's results")
    arguments = parser.parse_args()
    executable = arguments.qbide.resolve()
    totals: Counter[str] = Counter()
    quirk_totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        reference = Reference(directory, arguments.cache)
        for seed in arguments.seeds or range(arguments.first_seed, arguments.first_seed + arguments.count):
            program = generate_program(seed)
            expected = reference.run_program(program)
            actual = run_in_directory(program, directory, lambda: run_qbide(executable, directory))
            verdict, has_quirk = classify_result(expected, actual), has_reference_quirk(program, expected)
            (quirk_totals if has_quirk else totals)[verdict] += 1
            if verdict == "qbide crashed" or (verdict == "different" and not has_quirk):
                print_difference(seed, program, expected or {}, actual or {})
    for title, counts in [("Compared", totals), ("With a quirk of PC-BASIC", quirk_totals)]:
        print(
            f"{title}: {counts.total()};", ", ".join(f"{verdict}: {count}" for verdict, count in counts.most_common())
        )
    return int((totals + quirk_totals)["qbide crashed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
