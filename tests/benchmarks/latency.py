"""Measures what it costs to get a program going: compile time, start-up time and memory."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import generate
from bench import HELLO_C, Bench, Command, Row, against, expect, run, table

HELLO = 'PRINT "Hello"; 42\n'
STARTS_PER_RUN = 100
START_TARGET = 2.0
HELLO_MEGABYTES, COMPILER_MEGABYTES = 4.0, 300.0
# A child's peak memory starts from its parent's, and Python's is more than hello world's.
# So this small program is the parent. It prints the peak of its command, in kilobytes.
PEAK_C = """#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int count, char **arguments) {
    int status;
    struct rusage usage;
    if (!fork()) return execv(arguments[1], arguments + 1);
    wait4(-1, &status, 0, &usage);
    printf("%ld\\n", usage.ru_maxrss);
    return status != 0;
}
"""


class Case(NamedTuple):
    """A program, the number that FreeBASIC makes it print, and its target in units."""

    style: str
    lines: int
    checksum: int
    target: float

    @property
    def name(self) -> str:
        return self.style if self.lines == 1 else f"{self.style}, {self.lines:,} lines"

    def command(self, bench: Bench) -> Command:
        source = HELLO if self.lines == 1 else generate.program(self.style, self.lines)
        return [bench.qbide, "run", bench.write("program.bas", source)]


LARGEST = (Case("structured", 50_000, 839862, 32), Case("classic", 50_000, 65843, 32))
CASES = (
    Case("hello", 1, 42, 0.25),
    Case("structured", 1_000, 65073, 1.25),
    Case("classic", 1_000, 60916, 1.25),
    Case("structured", 10_000, 342224, 6.5),
    Case("classic", 10_000, 14504, 6.5),
    *LARGEST,
)


def latency_rows(bench: Bench) -> Iterator[Row]:
    for case in CASES:
        if bench.wants(case.name):
            ours, unit = bench.race(case.command(bench), bench.gcc_hello_world())
            expect(case.name, ours.output.decode().split()[1:], [str(case.checksum)])
            times = (f"{one.wall * 1000:.1f}" for one in (ours, unit))
            yield case.name, *times, *against(ours.wall / unit.wall, case.target)


def latency(bench: Bench) -> None:
    """From source to exit, with no cache"""
    table(("Program", "qbide, ms", "One unit, ms", "Units", "Target"), latency_rows(bench))


def memory_rows(bench: Bench) -> Iterator[Row]:
    peak = bench.c("peak", PEAK_C)

    def megabytes(command: Command) -> float:
        return int(run([*peak, *command]).output.split()[-1]) / 1024

    yield "Running hello", *against(megabytes(bench.basic("hello", HELLO)), HELLO_MEGABYTES)
    for case in LARGEST:
        yield f"Compiling {case.name}", *against(megabytes(case.command(bench)), COMPILER_MEGABYTES)


def memory(bench: Bench) -> None:
    """Peak memory"""
    table(("Job", "Resident, MB", "Target"), memory_rows(bench))


def startup(bench: Bench) -> None:
    """Start-up of a compiled program"""
    often = replace(bench, runs=bench.runs * STARTS_PER_RUN)
    ours, twin = often.race(bench.basic("hello", HELLO), bench.c("twin", HELLO_C))
    times = (f"{one.wall * 1000:.2f}" for one in (ours, twin))
    row = ("hello", *times, *against(ours.wall / twin.wall, START_TARGET))
    table(("Program", "qbide, ms", "C, ms", "Ratio", "Target"), [row])
