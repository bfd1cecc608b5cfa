"""Times the compiled code of the programs in programs/, by processor time."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean

from bench import Bench, Command, Row, Run, against, expect, table

PROGRAMS = Path(__file__).with_name("programs")
# Averaged apart from the others, which show whether what is tuned on these holds in general.
CORE = (
    "life", "matmul", "nbody", "numfile", "queens", "recurse",
    "sieve", "sort", "strbuild", "strscan", "vm", "wordcount",
)  # fmt: skip
# Never profiled or tuned for, so that they stand for programs that the optimiser has not met.
HELD_BACK = ("anagram", "forest", "rays", "tour")
MEAN_TARGET, WORST_TARGET, HANDLER_TARGET, DEBUGGABLE_TARGET = 1.15, 2.0, 1.2, 1.5
GRAPHICS_TARGETS = {"pixels": 4.0, "shapes": 2.0}

FIRST_PROCEDURE = re.compile(r"^(?=SUB |FUNCTION )|\Z", re.MULTILINE)
NO_VARIABLES = re.compile(
    r'(?s:^TYPE .*?^END TYPE)|"[^"\n]*"|(?:\'|\b(?:REM|DATA|CONST|DECLARE|DEF)\b).*', re.MULTILINE
)
ASSIGNED = re.compile(r"(?:^\d*|:|\b(?:THEN|ELSE|FOR)\b) *([A-Za-z]\w*[%&!#$]?) =", re.MULTILINE)
DECLARED = re.compile(r"(\w+) AS (?:INTEGER|LONG|SINGLE|DOUBLE|STRING)\b")


def read(name: str, extension: str) -> str:
    return (PROGRAMS / f"{name}.{extension}").read_text()


def with_twins(bench: Bench) -> list[str]:
    return sorted(filter(bench.wants, (twin.stem for twin in PROGRAMS.glob("*.c"))))


def race(bench: Bench, name: str, *commands: Command) -> list[Run]:
    """Time commands that must all print NAME.out."""
    runs = bench.race(*commands)
    for run in runs:
        expect(name, run.output.decode(), read(name, "out"))
    return runs


def milliseconds(run: Run) -> str:
    return f"{run.cpu * 1000:.0f}"


def speed_rows(bench: Bench, names: list[str]) -> Iterator[Row]:
    ratios = []
    for name in names:
        commands = bench.basic(name, read(name, "bas")), bench.c("twin", read(name, "c"))
        ours, twin = race(bench, name, *commands)
        ratios.append(ours.cpu / twin.cpu)
        yield name, milliseconds(ours), milliseconds(twin), *against(ratios[-1], WORST_TARGET)
    yield "**Geometric mean**", "", "", *against(geometric_mean(ratios), MEAN_TARGET)


def speed(bench: Bench) -> None:
    """Run time against C"""
    further = [name for name in with_twins(bench) if name not in CORE + HELD_BACK]
    for title, group in ("Core", CORE), ("Further", further), ("Held-back", HELD_BACK):
        if names := list(filter(bench.wants, group)):
            head = f"{title} program", "qbide, ms", "C, ms", "Ratio", "Target"
            table(head, speed_rows(bench, names))


def with_handler(source: str) -> str:
    """Add an error handler that prints the module's scalar variables and ends in RESUME NEXT."""
    module, procedures = FIRST_PROCEDURE.split(source, maxsplit=1)
    code = NO_VARIABLES.sub("", module)
    variables = "; ".join(sorted({*ASSIGNED.findall(code), *DECLARED.findall(code)}))
    handler = f"60000 END\n60010 PRINT ERR; {variables}\n60020 RESUME NEXT\n"
    return f"1 ON ERROR GOTO 60010\n{module}{handler}{procedures}"


def cost_rows(bench: Bench, change: Callable[[str], Command], target: float) -> Iterator[Row]:
    """Time each program as `change` builds it from its source, against its plain build."""
    ratios = []
    for name in with_twins(bench):
        source = read(name, "bas")
        changed, plain = race(bench, name, change(source), bench.basic(name, source))
        ratios.append(changed.cpu / plain.cpu)
        yield name, milliseconds(changed), milliseconds(plain), *against(ratios[-1], target)
    if ratios:
        yield "**Geometric mean**", "", "", *against(geometric_mean(ratios), target)


def handler(bench: Bench) -> None:
    """The cost of an error handler"""
    rows = cost_rows(bench, lambda text: bench.basic("handled", with_handler(text)), HANDLER_TARGET)
    table(("Program", "With, ms", "Without, ms", "Ratio", "Target"), rows)


def debuggable(bench: Bench) -> None:
    """The code that F5 runs, against a built executable"""
    rows = cost_rows(bench, lambda text: bench.basic("f5", text, "--debuggable"), DEBUGGABLE_TARGET)
    table(("Program", "F5, ms", "Built, ms", "Ratio", "Target"), rows)


def graphics_rows(bench: Bench) -> Iterator[Row]:
    for name in filter(bench.wants, GRAPHICS_TARGETS):
        ours, unit = bench.race(bench.basic(name, read(name, "bas")), bench.gcc_hello_world())
        if (PROGRAMS / f"{name}.out").exists():
            expect(name, ours.output.decode(), read(name, "out"))
        units = ours.cpu / unit.cpu
        yield name, milliseconds(ours), milliseconds(unit), *against(units, GRAPHICS_TARGETS[name])


def graphics(bench: Bench) -> None:
    """Graphics, with no display"""
    table(("Program", "qbide, ms", "One unit, ms", "Units", "Target"), graphics_rows(bench))
