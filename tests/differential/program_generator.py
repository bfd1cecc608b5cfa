"""Generates GW-BASIC programs, each from a seed.

A program opens three files, runs one generated case under an error handler, and logs each error and
the final values of its variables. It uses no clock, keyboard, shell or serial port.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

# In a template, {n} is a number, {s} a string, {f} a file number, {v} a variable, {t} a string variable,
# {a} an array, {p} a path, {l} a line number, and [...] is optional.
FUNCTIONS = [
    "ABS({n})",
    "ASC({s})",
    "ATN({n})",
    "CDBL({n})",
    "CHR$({n})",
    "CINT({n})",
    "COS({n})",
    "CSNG({n})",
    "CSRLIN",
    "CVD({s})",
    "CVI({s})",
    "CVS({s})",
    "EOF({f})",
    "ERL",
    "ERR",
    "EXP({n})",
    "EXTERR({n})",
    "FIX({n})",
    "HEX$({n})",
    "INPUT$({n},[#]{f})",
    "INSTR([{n},]{s},{s})",
    "INT({n})",
    "IOCTL$([#]{f})",
    "LEFT$({s},{n})",
    "LEN({s})",
    "LOC({f})",
    "LOF({f})",
    "LOG({n})",
    "LPOS({n})",
    "MID$({s},{n}[,{n}])",
    "MKD$({n})",
    "MKI$({n})",
    "MKS$({n})",
    "OCT$({n})",
    "PEN({n})",
    "PLAY({n})",
    "PMAP({n},{n})",
    "POINT({n}[,{n}])",
    "POS({n})",
    "RIGHT$({s},{n})",
    "RND[({n})]",
    "SCREEN({n},{n}[,{n}])",
    "SGN({n})",
    "SIN({n})",
    "SPACE$({n})",
    "SQR({n})",
    "STR$({n})",
    "STRIG({n})",
    "STRING$({n},{n})",
    "STRING$({n},{s})",
    "TAN({n})",
    "VAL({s})",
    "FNA({n})",
    "FNB$({s},{n})",
    "FNZ({n})",
    "N({n})",
    "M%({n},{n})",
    "S$({n})",
    "U({n})",
    "0*PEEK({n})",
    "0*INP({n})",
    "0*FRE({n})",
    "0*STICK({n})",
    "0*VARPTR({v})",
    "LEN(VARPTR$({v}))",
    "0*LEN(ENVIRON$({n}))",
]

STATEMENTS = """
BEEP | BLOAD {p}[,{n}] | CHDIR {p} | CLOSE [[#]{f}[,{f}]] | CLS [{n}] | COLOR [{n}][,[{n}][,{n}]] | COM({n}) OFF
DEF SEG[={n}] | DEF USR={n} | DEFINT A[-C][,X] | DEFSTR A[-C] | DIM {a}({n}[,{n}])[,V({n})] | END | ENVIRON {s}
ERASE {a}[,{a}] | ERROR {n} | FIELD [#]{f},{n} AS {t}[,{n} AS {t}] | GET [#]{f}[,{n}] | PUT [#]{f}[,{n}]
GOSUB {l} | GOTO {l} | INPUT#{f},{v}[,{v}] | LINE INPUT#{f},{t} | IOCTL [#]{f},{s} | KEY {n},{s} | KEY({n}) ON
KEY OFF | KILL {p} | LCOPY [{n}] | [LET ]{v}={n} | [LET ]{t}={s} | LOCATE [{n}][,[{n}][,[{n}][,{n}[,{n}]]]]
LOCK [#]{f}[,{n}[ TO {n}]] | UNLOCK [#]{f}[,{n}[ TO {n}]] | LSET {t}={s} | RSET {t}={s} | MID$({t},{n}[,{n}])={s}
MKDIR {p} | RMDIR {p} | MOTOR [{n}] | NAME {p} AS {p} | ON {n} GOTO {l}[,{l}] | ON {n} GOSUB {l}[,{l}]
ON ERROR GOTO {l} | ON KEY({n}) GOSUB {l} | ON TIMER({n}) GOSUB {l} | ON PLAY({n}) GOSUB {l} | ON PEN GOSUB {l}
ON STRIG({n}) GOSUB {l} | ON COM({n}) GOSUB {l} | OPEN {p}[ FOR INPUT] AS [#]{f}[ LEN={n}] | OPTION BASE 1
OPEN {p} FOR OUTPUT[ ACCESS WRITE][ SHARED] AS {f} | OPEN "R",[#]{f},{p}[,{n}] | OPEN {s},{f},{p} | OUT {n},{n}
PALETTE [{n},{n}] | PALETTE USING {a}({n}) | PCOPY {n},{n} | PEN OFF | PLAY OFF | POKE {n},{n} | READ {v}[,{v}]
PRINT#{f},{n}[;{s}][,{n}][;] | PRINT#1,TAB({n})[;]{n} | PRINT#1,SPC({n}){s} | PRINT#{f},USING "##.#";{n}[;{n}]
RANDOMIZE {n} | RESET | RESTORE [{l}] | RESUME [{l}] | RETURN [{l}] | SCREEN [{n}][,[{n}][,{n}[,{n}]]] | TROFF
SOUND {n},0 | STRIG({n}) ON | STRIG ON | SWAP {v},{v} | TIMER STOP | VIEW PRINT [{n} TO {n}] | WIDTH {n}[,{n}]
WIDTH#{f},{n} | WIDTH "LPT1:",{n} | WIDTH LPRINT {n} | WRITE#{f},{n}[,{s}][;{n}] | DATE$={s} | TIME$={s}
IF {n} THEN A=7[ ELSE A=8] | IF {n} GOTO {l} | FOR I={n} TO 2[ STEP 1]:A=A+1:NEXT[ I] | DEF FNC(X[,Y])={n}:A=FNC(1)
"""

GRAPHICS_STATEMENTS = """
PSET [STEP]({n},{n})[,{n}] | PRESET ({n},{n})[,{n}] | LINE [({n},{n})]-[STEP]({n},{n})[,[{n}][,B[,{n}]]]
CIRCLE ({n},{n}),3[,[{n}][,[{n}][,[{n}][,{n}]]]] | GET ({n},{n})-({n},{n}),{a} | PUT ({n},{n}),{a}[,PSET] | DRAW {s}
VIEW [SCREEN ]({n},{n})-({n},{n})[,[{n}][,{n}]] | WINDOW [SCREEN ]({n},{n})-({n},{n}) | COLOR [{n}][,{n}]
VIEW (1,1)-(9,9):PAINT ({n},{n})[,[{n}][,{n}]] | A=POINT({n}[,{n}]) | A=PMAP({n},{n})
"""

SMALL_NUMBERS = ["0", "1", "1", "2", "2", "3", "4", "5", "8", "10", "1.5", "A", "A%", "N(1)"]
EDGE_NUMBERS = [
    "-1",
    "-1.5",
    ".4",
    "25",
    "26",
    "40",
    "80",
    "255",
    "256",
    "32767",
    "32768",
    "-32768",
    "-32769",
    "65535",
    "65536",
    "1E10",
    "1.5D2",
    "&HFF",
    "B",
    "1/0",
    "N(99)",
    'ASC("")',
    "1.7E+38",
]
STRINGS = ['""', '"A"', '"abc"', '"12"', '"ABCDEFGH"', '"U1"', '"X=1"', "A$", "S$(1)", "CHR$(300)"]
JUNK = [",", ",", ",1", ")", "(", ";", "#", " PRINT", " X", ' "A"', " 1", "=", "+", " TO "]
OPERANDS = {
    "f": ["1", "1", "2", "2", "2", "3", "3", "3", "4", "4", "0", "-1", "256", "32768"],
    "v": ["A", "A", "A%", "A#", "A$", "N(1)", "N(99)", "S$(1)", "N(-1)"],
    "t": ["A$", "A$", "A$", "F$", "S$(1)", "S$(99)", "A"],
    "a": ["N", "M%", "S$", "G%", "G%", "U"],
    "p": ['"IN"', '"NEW"', '"NEW"', '"OLD"', '"OLD"', '""', '"NO\\X"'],
    "l": ["800", "800", "850", "777"],
}
OPERATORS = ["+", "-", "*", "/", "\\", "^", "MOD", "AND", "OR", "XOR", "EQV", "IMP", "=", "<>", "<", ">=", "=<", "><"]
CONTEXTS = [
    "PRINT#1,@",
    "PRINT#1,@",
    "PRINT#1,@",
    'PRINT#1,"a";@;"b"',
    "WRITE#1,1,@",
    "A=@",
    "A%=@",
    "A$=@",
    "N(@)=4",
    "IF @ THEN A=7:A%=7 ELSE A=8",
    "FOR I=1 TO @ STEP 30000:A=A+1:IF A<9 THEN NEXT",
    "ON @ GOSUB 850",
    "DEF FNC(X)=@\nPRINT#1,FNC(1)",
    "WHILE @:A=A+1:IF A<5 THEN WEND",
]
FIELD_TEXTS = [
    "1",
    "-2.5",
    " 3 ",
    "1E2",
    "1D2",
    "&H1F",
    "&17",
    "40000",
    "1 2",
    "12AB",
    "abc",
    " a b ",
    '"q"',
    '"a,b"',
    '"a" b',
    'a"b',
    '"open',
    "",
    " ",
    "+",
    ".",
    "1%",
    "2#",
    "1E99",
    "--1",
    "1.2.3",
    "E5",
]
FLOW_STATEMENTS = [
    "FOR I=1 TO 2",
    "FOR J%=2 TO 1 STEP -1",
    "FOR I=3 TO 1",
    "FOR J%=32766 TO 32767",
    "FOR I=1 TO N(99)",
    "NEXT",
    "NEXT",
    "NEXT I",
    "NEXT J%",
    "NEXT J%,I",
    "WHILE A<4:A=A+1",
    "WEND",
    "GOSUB 850",
    "RETURN",
    "ERROR 200",
    "PRINT#1,ERR;ERL",
    "A=A+1",
    "PRINT#1,A",
    "IF A>2 THEN 800",
    "IF A=2 THEN A=3 ELSE A=2",
    "IF N(99) THEN A=5",
    "ON A GOSUB 850,850",
]
ARRAY_STATEMENTS = [
    "DIM U({n})",
    "DIM U(2,{n})",
    "DIM U(3),V(3)",
    "ERASE U",
    "ERASE U,V",
    "U({n})=1",
    "U(1,{n})=2",
    "PRINT#1,U({n})",
    "V(1)=U(2)",
    "SWAP U(1),V({n})",
    "ERASE N,M%,S$,G%",
    "OPTION BASE 1",
    "OPTION BASE 0",
]
RECORD_STATEMENTS = [
    "GET 3[,{n}]",
    "PUT 3[,{n}]",
    "LSET F$={s}",
    "RSET F$={s}",
    "FIELD 3,{n} AS A$,2 AS F$",
    "PRINT#3,{n}",
    "WRITE#3,{s}",
    "INPUT#3,{v}",
    "LINE INPUT#3,A$",
    "PRINT#1,LOC(3);LOF(3);EOF(3)",
    "LOCK 3[,{n}[ TO {n}]]",
    "UNLOCK 3[,{n}[ TO {n}]]",
    "MID$(F$,2)={s}",
    "SWAP A$,F$",
    "A$=INPUT$({n},3)",
    'OPEN "REC" AS 4 LEN=8',
    "GET 4,1",
]
TOKEN = re.compile(r'"[^"]*"|[A-Z]+[$%#]?|[\d.]+(?:[ED]\+?\d+)?|&H\w+|\S')

PROLOGUE = """\
10 OPEN "OUT" FOR OUTPUT AS 1:OPEN "IN" FOR INPUT AS 2:OPEN "REC" AS 3 LEN=8:FIELD 3,4 AS F$
20 DIM N(5),M%(2,2),S$(3),G%(40):A=2:A%=3:A#=4:B=300:A$="hello":N(1)=1:S$(1)="xy":G%(0)=2:G%(1)=1
30 DEF FNA(X)=X*2:DEF FNB$(X$,Y%)=LEFT$(X$,Y%)
40 ON ERROR GOTO 900
"""
EPILOGUE = """\
800 CLOSE 9:OPEN "A",9,"LOG":WRITE#9,A,A%,A#,A$,F$,CSRLIN,POS(0):CLOSE 9
810 SYSTEM
850 A%=A%+1:RETURN
900 CLOSE 9:OPEN "A",9,"LOG":PRINT#9,ERR;ERL:CLOSE 9:FAILURES!=FAILURES!+1:IF FAILURES!>20 THEN SYSTEM
910 RESUME NEXT
950 DATA 1,two,3
"""


@dataclass(frozen=True)
class Program:
    family: str
    case_lines: list[str]
    input_text: str

    def get_files(self) -> dict[str, str]:
        """Returns the program, as TEST.BAS, and the files that it starts with."""
        case = "".join(f"{100 + 10 * index} {line}\n" for index, line in enumerate(self.case_lines))
        source = (PROLOGUE + case + EPILOGUE).replace("\n", "\r\n")
        return {"TEST.BAS": source, "IN": self.input_text, "OLD": "old\r\n"}


def split_templates(table: str) -> list[str]:
    return re.split(r" \| |\n", table.strip())


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.input_text = '12,"ab",3.5\r\nline two\r\n'

    def make_operand(self, kind: str) -> str:
        """Returns an operand of `kind`, which is sometimes out of range or of the other type."""
        choose, roll = self.random.choice, self.random.random()
        if kind in "ns" and roll < 0.06 or kind in "fp" and roll < 0.03:
            return choose(STRINGS if kind in "nf" else SMALL_NUMBERS)
        if kind == "n":
            return choose(EDGE_NUMBERS if roll < 0.3 else SMALL_NUMBERS)
        return choose(STRINGS if kind == "s" else OPERANDS[kind])

    def expand_template(self, template: str) -> str:
        count = 1
        while count:
            template, count = re.subn(r"\[([^][]*)\]", lambda m: m[1] * (self.random.random() < 0.6), template)
        return re.sub(r"\{(\w)\}", lambda match: self.make_operand(match[1]), template)

    def mutate_text(self, text: str) -> str:
        """Sometimes truncates `text`, deletes a token or inserts one. The first token is kept."""
        tokens = list(TOKEN.finditer(text))[1:]
        roll = self.random.random()
        if roll < 0.55:
            return text
        if roll < 0.7 or not tokens:
            return text + self.random.choice(JUNK)
        start, end = self.random.choice(tokens).span()
        if roll < 0.82:
            return text[:start]
        return (
            f"{text[:start]} {text[end:]}"
            if roll < 0.92
            else f"{text[:start]}{self.random.choice(JUNK)} {text[start:]}"
        )

    def make_sequence(self, templates: list[str]) -> list[str]:
        return [self.expand_template(self.random.choice(templates)) for _ in range(self.random.randint(2, 5))]

    def make_function_case(self) -> list[str]:
        call = self.mutate_text(self.expand_template(self.random.choice(FUNCTIONS)))
        if self.random.random() < 0.02:
            call = call.replace("(", "[").replace(")", "]")
        return self.random.choice(CONTEXTS).replace("@", call).split("\n")

    def make_statement_case(self) -> list[str]:
        return [self.mutate_text(self.expand_template(self.random.choice(split_templates(STATEMENTS))))]

    def make_graphics_case(self) -> list[str]:
        statement = self.mutate_text(self.expand_template(self.random.choice(split_templates(GRAPHICS_STATEMENTS))))
        return [f"SCREEN {self.random.choice('01127')}", statement, "PRINT#1,POINT(0);POINT(1)"]

    def make_expression(self, depth: int) -> str:
        roll = self.random.random()
        if depth == 0 or roll < 0.15:
            return self.make_operand("n")
        if roll < 0.3:
            return self.random.choice(["-{}", "NOT {}", "({})", "+{}"]).format(self.make_expression(depth - 1))
        return f"{self.make_expression(depth - 1)} {self.random.choice(OPERATORS)} {self.make_expression(depth - 1)}"

    def make_operator_case(self) -> list[str]:
        return self.random.choice(CONTEXTS).replace("@", self.mutate_text(self.make_expression(2))).split("\n")

    def make_using_case(self) -> list[str]:
        choose = self.random.choice
        parts = [["", "", "x", "_#", "+", "**", "$$", "**$"], ["", "#", "##", "####", "#,###"], ["", ".", ".#", ".###"]]
        parts += [["", "", "", "^^^^", "^^"], ["", "", "", "-", "+", " y", ","]]
        if self.random.random() < 0.2:
            parts, values = [["", "<"], ["!", "&", "\\\\", "\\  \\", "\\"], ["", " #"]], STRINGS
        else:
            values = [
                "0",
                "1",
                "-1",
                ".5",
                "-.25",
                "12.75",
                "999.875",
                "1234567",
                "-32768",
                "1E10",
                ".001",
                "1.5D2",
                "A%",
                "A$",
            ]
        items = ";".join(choose(values) for _ in range(choose([1, 1, 2])))
        return [f'PRINT#1,USING "{"".join(map(choose, parts))}";{items}{choose(["", "", ";", ","])}']

    def make_input_case(self) -> list[str]:
        separators = [",", ",", "\r\n", "\r\n", " ", "\r", "\n", " ,", "\0", "\t"]
        fields = (self.random.choice(FIELD_TEXTS) + self.random.choice(separators) for _ in range(3))
        self.input_text = "".join(fields) + self.random.choice(["\r\n", "x\r\n\x1a"])
        reads = ["INPUT#2,A", "INPUT#2,A%", "INPUT#2,A$", "INPUT#2,A$,A#", "LINE INPUT#2,A$", "A$=INPUT$(2,2)"]
        return [f"{read}:WRITE#1,A,A%,A$,EOF(2)" for read in self.make_sequence(reads)]

    def make_data_case(self) -> list[str]:
        items = ",".join(self.random.choice(FIELD_TEXTS) for _ in range(3))
        reads = self.make_sequence(["READ A", "READ A%", "READ A$", "READ A$,A#", "RESTORE[ 950]"])
        return [f"DATA {items}", *(f"{read}:WRITE#1,A,A%,A$" for read in reads)]

    def make_numeral_case(self) -> list[str]:
        parts = [["", "", "-", "+", " "], ["", "0", "7", "32768", "1234567", "12345678", "1 2", "&H1F", "&O17", "&"]]
        parts += [["", "", ".", ".5", ".250", ".0625"], ["", "", "", "E2", "D2", "E-1", "E", "E+39", "!", "#", "%"]]
        numeral = "".join(map(self.random.choice, parts))
        return [self.random.choice(["PRINT#1,@", 'PRINT#1,VAL("@")', "A$=STR$(@)", "A%=@"]).replace("@", numeral)]

    def make_layout_case(self) -> list[str]:
        prints = ["PRINT#1,{n},{s}[,]", "PRINT#1,TAB({n}){s};", "PRINT#1,SPC({n}){n};", "WRITE#1,{s},{n}", "PRINT#1,,"]
        return [f"WIDTH#1,{self.random.choice([0, 1, 5, 14, 20, 30, 255])}", *self.make_sequence(prints)]


FAMILIES: dict[str, tuple[int, Callable[[Generator], list[str]]]] = {
    "function": (25, Generator.make_function_case),
    "statement": (32, Generator.make_statement_case),
    "graphics": (7, Generator.make_graphics_case),
    "operator": (6, Generator.make_operator_case),
    "using": (5, Generator.make_using_case),
    "input": (5, Generator.make_input_case),
    "data": (3, Generator.make_data_case),
    "numeral": (3, Generator.make_numeral_case),
    "layout": (3, Generator.make_layout_case),
    "record": (4, lambda generator: generator.make_sequence(RECORD_STATEMENTS)),
    "flow": (4, lambda generator: generator.make_sequence(FLOW_STATEMENTS)),
    "array": (3, lambda generator: generator.make_sequence(ARRAY_STATEMENTS)),
}


def generate_program(seed: int) -> Program:
    generator = Generator(seed)
    [family] = generator.random.choices(list(FAMILIES), [weight for weight, _ in FAMILIES.values()])
    case_lines = FAMILIES[family][1](generator)
    return Program(family, case_lines, generator.input_text)
