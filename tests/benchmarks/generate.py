"""Generates QuickBASIC programs of a given length, for timing the compiler.

The program is the same for the same arguments, never overflows, ends in a
fraction of a second and prints one checksum. Every routine in it is reached
and feeds that checksum, so a compiler cannot discard any of them.

Styles:
  structured  TYPEs, SUBs and FUNCTIONs, in the manner of QuickBASIC 4.5.
  classic     One line-numbered main program with GOSUB, GOTO and an
              ON ERROR GOTO handler that ends in RESUME NEXT.

Large programs keep to the language but not to the memory limits of DOS.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

NOUNS = (
    "Stock", "Order", "Route", "Score", "Cargo", "Track", "Wage", "Tariff",
    "Sprite", "Level", "Sample", "Ticket", "Parcel", "Budget", "Roster", "Crop",
)  # fmt: skip
WORDS = (
    "north", "copper", "winter", "harbour", "signal", "meadow", "rocket", "amber",
    "valley", "engine", "lantern", "orchard", "pebble", "summit", "timber", "willow",
)  # fmt: skip
MAX_LINE_NUMBER = 65529


class Dice:
    """Random choices built on `random.random`, whose sequence Python keeps stable."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def between(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, inclusive."""
        return low + int(self._random.random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        """Return one of `items`."""
        return items[self.between(0, len(items) - 1)]


def indent(lines: Sequence[str]) -> list[str]:
    """Indent `lines` by one level, leaving blank ones blank."""
    return [f"    {line}" if line else "" for line in lines]


# --- Structured style ---------------------------------------------------------------------------


@dataclass(frozen=True)
class Unit:
    """One part of a structured program: a record type and the procedures that work on it."""

    name: str
    size: int

    @property
    def table(self) -> str:
        """The name of the unit's shared array of records."""
        return f"all{self.name}"


class Structured:
    """Builds a program out of units.

    Each statement pattern takes `total` in the range 0 to 99999 and leaves it there.
    """

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.declares: list[str] = ["DECLARE SUB Mix (amount AS LONG)"]
        self.types: list[str] = []
        self.shared: list[str] = ["DIM SHARED checksum AS LONG"]
        self.calls: list[str] = []
        self.procedures: list[str] = [
            "SUB Mix (amount AS LONG)",
            "    checksum = (checksum * 31 + amount) MOD 1000003",
            "END SUB",
        ]

    def generate(self, lines: int) -> list[str]:
        """Return a program of about `lines` lines."""
        frame = len(self.assemble()) - self.count()
        while (room := lines - frame - self.count()) >= 30 or not self.calls:
            name = f"{self.dice.pick(NOUNS)}{len(self.calls) + 1}"
            self.add_unit(Unit(name, self.dice.between(8, 24)), min(room, 300))
        return self.assemble()

    def count(self) -> int:
        """Return the number of lines made so far."""
        parts = (self.declares, self.types, self.shared, self.calls, self.procedures)
        return sum(map(len, parts))

    def assemble(self) -> list[str]:
        """Put the parts in program order."""
        return [
            "' A generated program, structured style.",
            *self.declares,
            *self.types,
            "",
            *self.shared,
            "",
            *self.calls,
            'PRINT "checksum"; checksum',
            "END",
            "",
            *self.procedures,
        ]

    def add_procedure(self, header: str, body: Sequence[str]) -> None:
        """Add a SUB or FUNCTION, and its DECLARE."""
        self.declares.append(f"DECLARE {header}")
        opening, closing = header.removesuffix(" ()"), f"END {header.split()[0]}"
        self.procedures += ["", opening, *indent(body), closing]

    def add_unit(self, unit: Unit, room: int) -> None:
        """Add a unit of about `room` lines."""
        end = self.count() + room
        fields = ["id AS INTEGER", "amount AS LONG", "rate AS DOUBLE", "label AS STRING * 8"]
        self.types += ["", f"TYPE {unit.name}Rec", *indent(fields), "END TYPE"]
        self.shared.append(f"DIM SHARED {unit.table}(1 TO {unit.size}) AS {unit.name}Rec")
        self.calls.append(f"Process{unit.name}")
        driver = [
            "DIM i AS INTEGER, total AS LONG",
            f"FOR i = 1 TO {unit.size}",
            f"    {unit.table}(i).id = i",
            f"    {unit.table}(i).amount = (checksum + i * {self.dice.between(3, 999)}) MOD 10000",
            f"    {unit.table}(i).rate = i / 4",
            f'    {unit.table}(i).label = "{self.dice.pick(WORDS)}"',
            "NEXT i",
            "total = checksum MOD 100000",
        ]
        number = 0
        while number == 0 or end - self.count() - len(driver) >= 20:
            number += 1
            driver += self.add_worker(unit, number)
        self.add_procedure(f"SUB Process{unit.name} ()", driver)

    def add_worker(self, unit: Unit, number: int) -> list[str]:
        """Add one SUB or FUNCTION to `unit` and return the statements that call it."""
        patterns: list[Callable[[Unit], list[str]]] = [
            self.sum_records, self.choose_case, self.branch, self.scan_text,
            self.sort_pass, self.reduce, self.accrue, self.format_number,
        ]  # fmt: skip
        body = ["DIM i AS INTEGER, n AS LONG, x AS DOUBLE, text AS STRING"]
        for _ in range(self.dice.between(2, 4)):
            body += self.dice.pick(patterns)(unit)
        verb = self.dice.pick(("Audit", "Adjust", "Rank", "Merge", "Review", "Settle"))
        name = f"{verb}{unit.name}Part{number}"
        if self.dice.between(0, 1):
            self.add_procedure(f"SUB {name} (total AS LONG)", body)
            return [f"{name} total", "Mix total"]
        body = ["DIM total AS LONG", body[0], "total = start", *body[1:], f"{name}& = total"]
        self.add_procedure(f"FUNCTION {name}& (start AS LONG)", body)
        return [f"total = {name}&(total)", "Mix total"]

    def fold(self, term: str) -> str:
        """Return a statement that folds the non-negative `term` into `total`."""
        modulus = self.dice.between(90000, 99999)
        return f"total = (total * {self.dice.between(2, 97)} + {term}) MOD {modulus}"

    def sum_records(self, unit: Unit) -> list[str]:
        return [
            "' Add up the larger entries.",
            f"FOR i = 1 TO {unit.size}",
            f"    IF {unit.table}(i).amount > {self.dice.between(500, 8000)} THEN",
            f"        {self.fold(f'{unit.table}(i).amount')}",
            "    ELSE",
            f"        {unit.table}(i).amount = {unit.table}(i).amount + {unit.table}(i).id",
            "    END IF",
            "NEXT i",
        ]

    def choose_case(self, unit: Unit) -> list[str]:
        return [
            f"SELECT CASE total MOD {self.dice.between(8, 14)}",
            "    CASE 0, 1",
            f"        {self.fold(str(self.dice.between(1, 999)))}",
            f"    CASE 2 TO {self.dice.between(3, 5)}",
            f"        {self.fold(f'{unit.table}({self.dice.between(1, unit.size)}).amount')}",
            "    CASE IS > 6",
            f"        total = total \\ {self.dice.between(2, 9)}",
            "    CASE ELSE",
            f"        {self.fold(f'LEN(RTRIM$({unit.table}(1).label))')}",
            "END SELECT",
        ]

    def branch(self, unit: Unit) -> list[str]:
        return [
            f"i = total MOD {unit.size} + 1",
            f"IF total > {self.dice.between(40000, 80000)} AND {unit.table}(i).id <> 3 THEN",
            f"    total = total - {self.dice.between(1, 30000)}",
            f"ELSEIF (total AND {self.dice.pick((1, 3, 7))}) = 0 OR i = 1 THEN",
            f"    {self.fold(f'{unit.table}(i).id')}",
            "ELSE",
            f"    {unit.table}(i).amount = total MOD 10000",
            "END IF",
        ]

    def scan_text(self, unit: Unit) -> list[str]:
        return [
            f'text = "{self.dice.pick(WORDS)} " + RTRIM$({unit.table}(2).label)',
            f'IF INSTR(text, "{self.dice.pick("aeiou")}") > 2 THEN text = UCASE$(text)',
            "FOR i = 1 TO LEN(text)",
            f"    {self.fold('ASC(MID$(text, i, 1))')}",
            "NEXT i",
        ]

    def sort_pass(self, unit: Unit) -> list[str]:
        here, after = f"{unit.table}(i)", f"{unit.table}(i + 1)"
        return [
            "' Move one entry towards its place.",
            f"FOR i = 1 TO {unit.size - 1}",
            f"    IF {here}.amount {self.dice.pick('<>')} {after}.amount THEN",
            f"        SWAP {here}.amount, {after}.amount",
            "    END IF",
            "NEXT i",
            self.fold(f"{unit.table}({unit.size}).amount"),
        ]

    def reduce(self, unit: Unit) -> list[str]:
        base = self.dice.between(3, 16)
        return [
            f"n = total + {unit.table}(1).amount",
            "DO WHILE n > 0",
            f"    {self.fold(f'n MOD {base}')}",
            f"    n = n \\ {base}",
            "LOOP",
        ]

    def accrue(self, unit: Unit) -> list[str]:
        return [
            "x = 0",
            f"FOR i = {unit.size} TO 1 STEP -{self.dice.between(1, 3)}",
            f"    x = x + {unit.table}(i).rate * {self.dice.between(2, 40)} + .5",
            "NEXT i",
            self.fold("CLNG(INT(x))"),
        ]

    def format_number(self, unit: Unit) -> list[str]:
        return [
            f'text = RIGHT$("00000" + LTRIM$(STR$(total + {unit.table}(3).id)), 6)',
            self.fold(f"CLNG(VAL(MID$(text, {self.dice.between(1, 4)}, 3)))"),
        ]


# --- Classic style ------------------------------------------------------------------------------


class Classic:
    """Builds a line-numbered program.

    All its numbers are whole and below 2^24, so SINGLE holds them exactly: `T` stays below
    8192 and `C` below 65536. In a pattern, `@n` stands for the number of its line n, counted
    from 0; one past the end is the line that follows it.
    """

    HEAD = (
        "REM A GENERATED PROGRAM, CLASSIC STYLE",
        "DIM A(20), B(8, 8), N$(7)",
        "T = 1: C = 0: E = 0",
        "FOR I = 0 TO 7: READ N$(I): NEXT I",
        "DATA " + ",".join(word.upper() for word in WORDS[:8]),
    )
    TAIL = (
        'PRINT "CHECKSUM"; C + E',
        "END",
        "E = E + ERR",
        "RESUME NEXT",
        "C = C * 31 + T: C = C - INT(C / 65536) * 65536",
        "RETURN",
    )

    def __init__(self, dice: Dice) -> None:
        self.dice = dice

    def generate(self, lines: int) -> list[str]:
        """Return a program of about `lines` lines."""
        routines: list[list[list[str]]] = []
        used = len(self.HEAD) + 1 + len(self.TAIL)
        while used + 8 < lines:
            routines.append(self.routine(len(routines) + 1))
            used += 1 + sum(map(len, routines[-1]))

        step = next(n for n in (10, 5, 2, 1) if used * n <= MAX_LINE_NUMBER)
        tail = len(self.HEAD) + 1 + len(routines)
        handler, mixer = (tail + 3) * step, (tail + 5) * step
        calls: list[str] = []
        bodies: list[str] = []
        for routine in routines:
            calls.append(f"GOSUB {(tail + len(self.TAIL) + len(bodies) + 1) * step}")
            for pattern in routine:
                first = tail + len(self.TAIL) + len(bodies) + 1
                for line in pattern:
                    for offset in range(len(pattern) + 1):
                        line = line.replace(f"@{offset}", str((first + offset) * step))
                    bodies.append(line.replace("@MIX", str(mixer)))
        text = [*self.HEAD, f"ON ERROR GOTO {handler}", *calls, *self.TAIL, *bodies]
        return [f"{(index + 1) * step} {line}" for index, line in enumerate(text)]

    def routine(self, number: int) -> list[list[str]]:
        """Return the patterns that make up one subroutine."""
        patterns: list[Callable[[], list[str]]] = [
            self.fill_list, self.dispatch, self.count_down, self.spell,
            self.fill_grid, self.compare, self.find_largest,
        ]  # fmt: skip
        parts = [[f"REM {self.dice.pick(NOUNS).upper()} ROUTINE {number}"]]
        parts += [self.dice.pick(patterns)() for _ in range(self.dice.between(2, 4))]
        if number % 8 == 1:
            parts.append(self.fail())
        return [*parts, ["GOSUB @MIX", "RETURN"]]

    def fold(self, term: str) -> str:
        """Return statements that fold the non-negative `term` into `T`."""
        factor = self.dice.between(1, 48) * 2 + 1
        return f"T = T * {factor} + {term}: T = T - INT(T / 8192) * 8192"

    def fill_list(self) -> list[str]:
        return [
            f"FOR I = 1 TO {self.dice.between(5, 20)}",
            f"A(I) = INT((A(I - 1) + T + I * {self.dice.between(2, 60)}) / 4)",
            "NEXT I",
            self.fold(f"A({self.dice.between(1, 20)})"),
        ]

    def dispatch(self) -> list[str]:
        return [
            "ON T - INT(T / 4) * 4 + 1 GOTO @1, @2, @3, @4",
            f"X = {self.dice.between(1, 99)}: GOTO @5",
            f"X = A({self.dice.between(1, 20)}): GOTO @5",
            f"X = LEN(N$({self.dice.between(0, 7)})): GOTO @5",
            f"X = ABS(T - {self.dice.between(1, 8000)})",
            self.fold("X"),
        ]

    def count_down(self) -> list[str]:
        return [
            f"X = T + {self.dice.between(1, 500)}: K = 0",
            "IF X < 1 THEN @4",
            f"X = INT(X / {self.dice.pick((2, 4, 8))}): K = K + 1",
            "GOTO @1",
            self.fold("K"),
        ]

    def spell(self) -> list[str]:
        word = self.dice.pick(WORDS).upper()
        return [
            f'S$ = LEFT$(N$(T - INT(T / 8) * 8), {self.dice.between(2, 5)}) + " {word}"',
            "FOR I = 1 TO LEN(S$)",
            'IF MID$(S$, I, 1) = " " THEN @4',
            self.fold("ASC(MID$(S$, I, 1))"),
            "NEXT I",
        ]

    def fill_grid(self) -> list[str]:
        return [
            f"FOR I = 1 TO {self.dice.between(2, 8)}: FOR J = 1 TO {self.dice.between(2, 8)}",
            "B(I, J) = INT((B(I - 1, J) + B(I, J - 1) + T) / 4)",
            "NEXT J: NEXT I",
            self.fold(f"B({self.dice.between(1, 8)}, {self.dice.between(1, 8)})"),
        ]

    def compare(self) -> list[str]:
        return [
            f"IF T > {self.dice.between(2000, 6000)} AND A(1) <> T THEN @3",
            self.fold(str(self.dice.between(1, 999))),
            "GOTO @4",
            f"IF A(2) > A(3) THEN T = T - {self.dice.between(1, 999)} ELSE A(2) = T",
        ]

    def find_largest(self) -> list[str]:
        return [
            "M = 0",
            f"FOR I = 1 TO {self.dice.between(5, 20)}",
            "IF A(I) > M THEN M = A(I): K = I",
            "NEXT I",
            self.fold("M + K"),
        ]

    def fail(self) -> list[str]:
        return [f"IF T > {self.dice.between(0, 2000)} THEN ERROR {self.dice.pick((5, 6, 9))}"]


def program(style: str, lines: int) -> str:
    """Return the text of a program of about `lines` lines, from 50 to 60,000."""
    dice = Dice(seed=1)
    generator = Structured(dice) if style == "structured" else Classic(dice)
    return "\n".join(generator.generate(lines)) + "\n"
