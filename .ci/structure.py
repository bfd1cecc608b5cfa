#!/usr/bin/env python3
"""Checks the rules of docs/architecture.md that rustc cannot: acyclic imports, the runtime's
layers, the compiler's dependencies and the size of directories."""

import graphlib
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_FILES_PER_DIRECTORY = 24
# The children of these directories must not import each other in a cycle, besides every crate's.
NESTED_ROOTS = ["ide/src/editor"]
# Each layer may import only those before it.
RUNTIME_LAYERS = ["sys", "value", "console", "library", "exec", "exports"]
# What only `runtime/src/sys` may contain.
PLATFORM_CODE = re.compile(r"\b(libc|rustix)::|\b(asm|naked_asm|global_asm)!")
FORBIDDEN_IN_COMPILER = {"x11rb", "xkeysym", "pulseaudio", "hound", "png", "qbide-display"}

STRING_OR_COMMENT = re.compile(
    r"""r(#+)".*?"\1|b?'(?:\\.|[^'\\])'|"(?:\\.|[^"\\])*"|//[^\n]*""", re.DOTALL
)
TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*", re.MULTILINE | re.DOTALL)
RELATIVE_PATH = re.compile(r"\b(crate::|(?:super::)+)([\w:]*)(\{)?")


def read_code(path: Path) -> str:
    """Returns the source of `path` without comments, string literals and its unit tests."""
    return TEST_MODULE.sub("", STRING_OR_COMMENT.sub("", path.read_text()))


def list_group_items(code: str, start: int) -> Iterator[str]:
    """Yields the leading path of each item of the `use` group whose `{` precedes `start`."""
    depth, is_item_start = 1, True
    for token in re.finditer(r"[\w:]+|[{},]", code[start:]):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return
        if is_item_start and depth == 1:
            yield token[0]
        is_item_start = token[0] == ","


def list_imports(path: Path, module: list[str]) -> Iterator[list[str]]:
    """Yields each `crate::` or `super::` path in the file of `module`, from the crate's root."""
    code = read_code(path)
    for match in RELATIVE_PATH.finditer(code):
        base = [] if match[1] == "crate::" else module[: -match[1].count("super")]
        for item in list_group_items(code, match.end()) if match[3] else [""]:
            yield base + (match[2] + item).split("::")


def build_import_graph(directory: Path) -> dict[str, set[str]]:
    """Maps each child module of `directory` to the sibling modules that it imports."""
    source_root = next(path for path in [directory, *directory.parents] if path.name == "src")
    prefix = list(directory.relative_to(source_root).parts)
    root_file = directory / ("mod.rs" if prefix else "lib.rs")
    reexports = {
        name: match[1]
        for match in re.finditer(r"\buse (?:self::)?(\w+)::([^;]*);", read_code(root_file))
        for name in re.findall(r"\w+", match[2])
    }
    children = {path.stem for path in directory.iterdir()} - {"lib", "main", "mod"}
    graph: dict[str, set[str]] = {child: set() for child in children}
    for path in directory.rglob("*.rs"):
        parts = path.relative_to(source_root).with_suffix("").parts
        module = [part for part in parts if part != "mod"]
        owner = parts[len(prefix)]
        if owner not in children or any(part.endswith("tests") for part in parts):
            continue
        for target in list_imports(path, module):
            if target[: len(prefix)] == prefix and len(target) > len(prefix):
                name = target[len(prefix)]
                graph[owner] |= {name if name in children else reexports.get(name, "")} & children
        graph[owner].discard(owner)
    return graph


def check_cycles(directories: list[Path]) -> Iterator[str]:
    for directory in directories:
        try:
            graphlib.TopologicalSorter(build_import_graph(directory)).prepare()
        except graphlib.CycleError as error:
            cycle = " -> ".join(reversed(error.args[1]))
            yield f"{directory.relative_to(ROOT)} has an import cycle: {cycle}"


def check_runtime_layers() -> Iterator[str]:
    source_root = ROOT / "runtime/src"
    for layer, imports in build_import_graph(source_root).items():
        if layer not in RUNTIME_LAYERS:
            yield f"runtime/src/{layer} is not one of the layers {RUNTIME_LAYERS}"
            continue
        for upper in imports.intersection(RUNTIME_LAYERS[RUNTIME_LAYERS.index(layer) :]):
            yield f"runtime/src/{layer} imports the higher layer {upper}"
    for path in source_root.rglob("*.rs"):
        match = PLATFORM_CODE.search(read_code(path))
        if match and not path.is_relative_to(source_root / "sys"):
            yield f"{path.relative_to(ROOT)} uses {match[0]} outside runtime/src/sys"


def check_compiler_dependencies() -> Iterator[str]:
    command = ["cargo", "tree", "--locked", "--package=qbide-compiler-core", "--prefix=none"]
    tree = subprocess.check_output(command, cwd=ROOT, text=True)
    for name in FORBIDDEN_IN_COMPILER.intersection(tree.split()):
        yield f"the compiler depends on {name}"


def check_directory_sizes(sources: list[Path]) -> Iterator[str]:
    for directory, file_count in Counter(path.parent for path in sources).items():
        if file_count > MAX_FILES_PER_DIRECTORY:
            name = directory.relative_to(ROOT)
            yield f"{name} has {file_count} source files; the limit is {MAX_FILES_PER_DIRECTORY}"


def main() -> int:
    names = subprocess.check_output(["git", "ls-files", "-z", "*.rs"], cwd=ROOT, text=True)
    sources = [ROOT / name for name in names.split("\0") if name]
    crate_roots = [path.parent for path in sources if path.match("src/lib.rs")]
    violations = [
        *check_cycles(crate_roots + [ROOT / name for name in NESTED_ROOTS]),
        *check_runtime_layers(),
        *check_compiler_dependencies(),
        *check_directory_sizes(sources),
    ]
    print("\n".join(violations) or f"{len(crate_roots)} crates follow the structure rules")
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
