"""Times built-in functions and file access against C's library (gcc -O2), by CPU time.

The cases are in library.toml. Each side's best run counts.
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from bench import Bench, Row, table

BASIC = """DIM i AS LONG, n AS LONG, total AS DOUBLE, record AS STRING * 32
DIM word AS STRING, page AS STRING, text AS STRING
word = " Some words ": page = SPACE$(20000) + STRING$(20000, "x") + SPACE$(20000)
{before}
FOR i = 1 TO {turns}
{body}
NEXT
PRINT total; n; x; LEN(text)
DATA 1234, 56.78, word
"""
C = """#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char word[] = " Some words ", page[60001], text[60001];
size_t word_size = 12, page_size = 60000;
static inline void trim(char *to, const char *from, size_t size) {{
    while (size && from[size - 1] == ' ') size--;
    while (size && *from == ' ') from++, size--;
    memcpy(to, from, size);
}}
int main(void) {{
    double total = 0; unsigned seed = 0; FILE *file;
    memset(page, ' ', 60000); memset(page + 20000, 'x', 20000);
    {before}
    for (long i = 1; i <= {turns}; i++) {{ {body} asm volatile("" ::: "memory"); }}
    printf("%g\\n", total);
}}
"""
FILES = {
    "text": b"".join(b"item number %d,%d,%d.25\r\n" % (n, n, n % 999) for n in range(400_000)),
    "records": bytes(32 * 100_000),
}


def rows(bench: Bench) -> Iterator[Row]:
    ratios = []
    for name, case in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).items():
        if not bench.wants(name):
            continue
        basic_before, c_before = case.get("before", ["", ""])
        turns = case["turns"]
        ours = bench.basic("ours", BASIC.format(before=basic_before, turns=turns, body=case["basic"]))
        twin = bench.c("twin", C.format(before=c_before, turns=turns, body=case["c"]))
        runs = bench.race(ours, twin, files=FILES, stdin="text", keep_output=False)
        our_time, c_time = (run.cpu * 1e9 / turns for run in runs)
        ratios.append(our_time / c_time)
        yield name, f"{our_time:.1f}", f"{c_time:.1f}", f"{ratios[-1]:.2f}"
    if ratios:
        yield "**Geometric mean**", "", "", f"{geometric_mean(ratios):.2f}"


def library(bench: Bench) -> None:
    """Built-in functions and files"""
    table(("Case", "qbide, ns", "C, ns", "Ratio"), rows(bench))
