"""What every benchmark needs: building programs, timing them, and printing a table."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]
Row = Sequence[str]

HELLO_C = '#include <stdio.h>\nint main(void) { puts("Hello"); }\n'


class Run(NamedTuple):
    """Seconds of processor time and of wall time, and what was printed."""

    cpu: float
    wall: float
    output: bytes


def processor_time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(
    command: Command,
    files: Mapping[str, bytes] | None = None,
    stdin: str = os.devnull,
    keep_output: bool = True,
) -> Run:
    """Run `command` in a new folder that holds only `files`, and is its home and cache too."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (files or {}).items():
            Path(folder, name).write_bytes(content)
        homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TMPDIR"), folder)
        env = os.environ | homes
        stdout = subprocess.PIPE if keep_output else subprocess.DEVNULL
        with Path(folder, stdin).open("rb") as text:
            cpu, wall = processor_time_of_children(), time.perf_counter()
            done = subprocess.run(
                command, cwd=folder, env=env, stdin=text, stdout=stdout, check=False
            )
            wall, cpu = time.perf_counter() - wall, processor_time_of_children() - cpu
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with status {done.returncode}")
    return Run(cpu, wall, done.stdout or b"")


@dataclass(frozen=True)
class Bench:
    """The binary to measure, what to measure with it, and a folder for what it builds."""

    qbide: Path
    runs: int
    only: Sequence[str]
    folder: Path

    def wants(self, name: str) -> bool:
        return not self.only or any(part in name for part in self.only)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text)
        return path

    def basic(self, name: str, source: str, *flags: str) -> Command:
        """Compile a BASIC program, and return the command that runs it."""
        path = self.write(f"{name}.bas", source)
        run([self.qbide, "build", path, *flags, "-o", self.folder / name])
        return [self.folder / name]

    def c(self, name: str, source: str) -> Command:
        """Compile a C program, and return the command that runs it."""
        run(["gcc", "-O2", "-w", self.write(f"{name}.c", source), "-o", self.folder / name, "-lm"])
        return [self.folder / name]

    def gcc_hello_world(self) -> Command:
        """The unit of latency: a C hello world compiled, linked and run."""
        return ["sh", "-c", 'gcc -O2 "$0" && ./a.out', self.write("unit.c", HELLO_C)]

    def race(
        self,
        *commands: Command,
        files: Mapping[str, bytes] | None = None,
        stdin: str = os.devnull,
        keep_output: bool = True,
    ) -> list[Run]:
        """The best times of each command. They take turns, so that noise falls on all alike."""
        rounds = [
            [run(command, files, stdin, keep_output) for command in commands]
            for _ in range(self.runs)
        ]
        return [
            Run(min(one.cpu for one in runs), min(one.wall for one in runs), runs[0].output)
            for runs in zip(*rounds, strict=True)
        ]


def expect(name: str, got: object, expected: object) -> None:
    """Stop at a wrong result, whose time would mean nothing."""
    if got != expected:
        sys.exit(f"{name} printed {got!r}, not {expected!r}")


def against(value: float, target: float) -> tuple[str, str]:
    """The cells of a figure and of the most that it should be. A miss is in bold."""
    return f"{value:.2f}" if value <= target else f"**{value:.2f}**", f"{target:g}"


def table(head: Row, rows: Iterable[Row]) -> None:
    """Print a Markdown table of names and figures, each row as soon as it is measured."""
    print("|", " | ".join(head), "|")
    print("|---|" + "--:|" * (len(head) - 1))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()
