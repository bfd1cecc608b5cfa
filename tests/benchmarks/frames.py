#!/usr/bin/env python3
"""Count the frames a second that each display gets of a 320x200 animation, and what they cost.

Every pixel changes in every frame, 70 times a second. The terminal is a reader that is always
ready; the window is on an Xvfb of this script's own, whose screen is watched through its file.
"""

import argparse
import mmap
import os
import pty
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable
from pathlib import Path

SECONDS = 5
PROGRAM = f"""DEFINT A-Z
SCREEN 13
finish! = TIMER + {SECONDS}
DO
    frame = frame + 1
    FOR y = 0 TO 199
        FOR x = 0 TO 319: PSET (x, y), 32 + ((x XOR y) \\ 4 + frame) MOD 72: NEXT
    NEXT
    WAIT &H3DA, 8, 8: WAIT &H3DA, 8
LOOP WHILE TIMER < finish!
SCREEN 0
"""
END_OF_FRAME = b"\x1b[?2026l"
SCREEN = (1920, 1080)


def read_terminal(terminal: int) -> tuple[int, int]:
    """Read until the program ends; give the frames and the bytes."""
    frames, size, tail = 0, 0, b""
    try:
        while chunk := os.read(terminal, 1 << 16):
            frames += (tail + chunk).count(END_OF_FRAME)
            size, tail = size + len(chunk), (tail + chunk)[1 - len(END_OF_FRAME) :]
    except OSError:
        pass
    return frames, size


def watch_screen(file: Path) -> tuple[int, int]:
    """Count the changes of one pixel inside the window."""
    with file.open("rb") as opened:
        screen = mmap.mmap(opened.fileno(), 0, prot=mmap.PROT_READ)
    place = len(screen) - 4 * SCREEN[0] * (SCREEN[1] - 100) + 400
    frames, before, end = 0, b"", time.monotonic() + SECONDS
    while time.monotonic() < end:
        pixel = screen[place : place + 4]
        frames, before = frames + (pixel != before), pixel
        time.sleep(0.003)
    return frames, 0


def measure(
    program: Path, display: str, server: str, count: Callable[[int], tuple[int, int]]
) -> None:
    """Run the program on a terminal of 120 by 40 cells, and print a row of results."""
    terminal, inner = pty.openpty()
    termios.tcsetwinsize(inner, (40, 120))
    settings = {"QBIDE_DISPLAY": display, "DISPLAY": server, "TERM": "tmux-256color"}
    child = subprocess.Popen([program], stdin=inner, stdout=inner, env=settings)
    os.close(inner)
    frames, size = count(terminal)
    usage = os.wait4(child.pid, 0)[2]
    os.close(terminal)
    share, each = (usage.ru_utime + usage.ru_stime) / SECONDS, size / max(frames, 1) / 1000
    print(f"{display:8}{frames / SECONDS:5.0f} frames/s{each:6.0f} kB each{share:6.0%} of a core")


def main() -> None:
    """Build the animation and measure it on every display."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--qbide", default="qbide")
    qbide = parser.parse_args().qbide
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "frames.bas").write_text(PROGRAM)
        program = folder / "frames"
        subprocess.run([qbide, "build", folder / "frames.bas", "-o", program], check=True)
        for display in ["kitty", "iterm2", "sixel", "cells"]:
            measure(program, display, "", read_terminal)
        screen = f"{SCREEN[0]}x{SCREEN[1]}x24"
        command = ["Xvfb", "-displayfd", "1", "-fbdir", name, "-screen", "0", screen]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
            try:
                server = ":" + next(iter(xvfb.stdout or [])).strip()
                measure(program, "window", server, lambda _: watch_screen(folder / "Xvfb_screen0"))
            finally:
                xvfb.terminate()


if __name__ == "__main__":
    main()
