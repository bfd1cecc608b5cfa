#!/usr/bin/env python3
"""Run the benchmarks, and print their tables in Markdown for docs/performance.md.

Build first, with `cargo build --release`. C is compiled by gcc -O2. A unit is one gcc hello
world: compiled, linked and run. A figure in bold misses its target; a wrong result ends the run.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from bench import Bench
from latency import latency, memory, startup
from library import library
from speed import debuggable, graphics, handler, speed

ROOT = Path(__file__).resolve().parents[2]


def ide(bench: Bench) -> None:
    """The IDE, through a pseudo-terminal"""
    print("The target for F5 is 0.5 units at 1,000 lines and 1.5 at 10,000.\n\n```text", flush=True)
    env = os.environ | {"QBIDE": str(bench.qbide)}
    subprocess.run(["cargo", "bench", "--quiet", "--bench", "ide"], cwd=ROOT, env=env, check=True)
    print("```\n")


# Each part's docstring is its heading.
PARTS = {
    part.__name__: part
    for part in (speed, handler, debuggable, graphics, latency, memory, startup, library, ide)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--qbide", type=Path, default=ROOT / "target/release/qbide")
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    parser.add_argument(
        "--only", nargs="+", default=[], metavar="TEXT", help="only rows whose names hold one"
    )
    args = parser.parse_args()
    if unknown := [name for name in args.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if not args.qbide.is_file():
        parser.error(f"there is no {args.qbide}; build it, or name another with --qbide")
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.qbide.resolve(), args.runs, args.only, Path(folder))
        for name in args.parts or PARTS:
            print(f"## {PARTS[name].__doc__}\n", flush=True)
            PARTS[name](bench)


if __name__ == "__main__":
    main()
