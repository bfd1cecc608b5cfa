"""Drives `qbide kernel` with Jupyter's own client. Usage: notebook.py QBIDE"""

import base64
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parent.parent / "docs" / "tour.ipynb"
PATIENCE = 120


def printed(outputs: list[Any]) -> str:
    return "".join(output.get("text", "") for output in outputs)


def check_notebook() -> None:
    """Each cell of the example prints what is stored with it, and its last draws a picture."""
    notebook = nbformat.read(NOTEBOOK, as_version=4)  # type: ignore[no-untyped-call]
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    stored = [printed(cell.outputs) for cell in cells]
    NotebookClient(notebook, timeout=PATIENCE).execute()
    nbformat.validate(notebook)
    assert [printed(cell.outputs) for cell in cells] == stored, cells
    (picture,) = cells[-1].outputs
    assert base64.b64decode(picture.data["image/png"]).startswith(b"\x89PNG")


def check_input_and_interrupt() -> None:
    manager, client = start_new_kernel(kernel_name="qbide", startup_timeout=PATIENCE)
    prompts: list[str] = []
    outputs: list[Any] = []

    def answer(request: dict[str, Any]) -> None:
        prompts.append(request["content"]["prompt"])
        client.input("Ada")

    def watch(message: dict[str, Any]) -> None:
        outputs.append(message["content"])
        if message["content"].get("text") == "looping\n":
            manager.interrupt_kernel()

    def execute(code: str) -> Any:
        outputs.clear()
        reply = client.execute_interactive(
            code, timeout=PATIENCE, allow_stdin=True, stdin_hook=answer, output_hook=watch
        )
        return reply["content"]

    try:
        assert execute('INPUT "Name"; n$')["status"] == "ok"
        assert prompts == ["Name? "]
        assert execute('PRINT "looping": DO: LOOP')["ename"] == "Break"
        assert execute("PRINT n$")["status"] == "ok"
        assert printed(outputs) == "Ada\n"
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JUPYTER_DATA_DIR"] = os.environ["JUPYTER_RUNTIME_DIR"] = folder
        subprocess.run([sys.argv[1], "kernel", "--install"], check=True)
        check_notebook()
        check_input_and_interrupt()


if __name__ == "__main__":
    main()
