"""Prints the licence notices of the crates that are compiled into qbide. Usage: notices.py

The texts are the crates' own files. One that several crates share is printed once.
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PLATFORM = "x86_64-unknown-linux-gnu"
RULE = "=" * 80

INTRODUCTION = """\
qbide contains the Rust crates below, and Rust's standard library, whose notices are in
COPYRIGHT-library.html. Those marked * are also in each executable that qbide builds.
"""

Crate = dict[str, Any]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


def linked_into(package: str) -> set[str]:
    """Each as `name vVERSION`. Macros and build scripts leave no code of their own behind."""
    options = ["--edges=normal,no-proc-macro", "--prefix=none", f"--target={PLATFORM}"]
    tree = cargo("tree", f"--package={package}", *options)
    return {" ".join(line.split()[:2]) for line in tree.splitlines()}


def title(crate: Crate) -> str:
    return f"{crate['name']} v{crate['version']}"


def licence_texts(crate: Crate) -> set[str]:
    """Those in folders too, which cover the code that a crate has taken from elsewhere."""
    files = Path(crate["manifest_path"]).parent.rglob("*")
    found = (it for it in files if LICENCE_FILE.match(it.name) and it.suffix != ".rs")
    return {it.read_text("utf-8", "replace").strip() for it in found if it.is_file()}


def main() -> None:
    # qbide embeds the runtime's image instead of depending on the crate.
    in_runtime = linked_into("qbide-runtime")
    linked = linked_into("qbide") | in_runtime
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={PLATFORM}"))
    crates = [it for it in metadata["packages"] if it["source"] and title(it) in linked]
    holders: defaultdict[str, list[str]] = defaultdict(list)

    print(INTRODUCTION)
    for crate in sorted(crates, key=title):
        name, texts = title(crate), licence_texts(crate)
        mark = "*" if name in in_runtime else " "
        print(mark, f"{name}: {crate['license']}", crate["repository"] or "")
        if not texts:
            print("    It comes with no licence file. Authors:", ", ".join(crate["authors"]) or "-")
        for text in sorted(texts):
            holders[text].append(name)
    for text, names in holders.items():
        print("", RULE, *names, RULE, "", text, sep="\n")


if __name__ == "__main__":
    main()
