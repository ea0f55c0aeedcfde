"""Run notebooks top to bottom and store their outputs: run_lessons.py [NOTEBOOK ...]."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from w2v_helpers.cli import list_lessons, list_solutions

SAMPLE_INTERVAL_SECONDS = 0.05


@contextmanager
def watch_memory() -> Iterator[list[int]]:
    """Yield a list that collects samples of each child process's resident memory, in bytes."""
    samples, finished = [0], threading.Event()

    def collect_samples() -> None:
        while not finished.wait(SAMPLE_INTERVAL_SECONDS):
            with suppress(psutil.Error):  # a child may end at any moment
                samples.extend(child.memory_info().rss for child in psutil.Process().children())

    threading.Thread(target=collect_samples).start()
    try:
        yield samples
    finally:
        finished.set()


def run_notebook(path: Path) -> tuple[nbformat.NotebookNode, float, float]:
    """Return the notebook with new outputs, its seconds, and its kernel's peak memory in GB."""
    notebook = nbformat.read(path, as_version=4)
    start = time.perf_counter()
    client = NotebookClient(
        notebook,
        resources={"metadata": {"path": path.parent}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    with watch_memory() as samples:
        client.execute()
    for cell in notebook.cells:
        if "widget" in cell.metadata.get("tags", []):
            # Without a kernel, a stored widget shows only an error. A warning stays, to be seen.
            cell.outputs = [output for output in cell.outputs if output.output_type == "stream"]
        elif cell.cell_type == "code":
            finished_bar = {"text/plain": ""}
            cell.outputs = [output for output in cell.outputs if output.get("data") != finished_bar]
    return notebook, time.perf_counter() - start, max(samples) / 1e9


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or list_lessons() + list_solutions()):
        notebook, seconds, gigabytes = run_notebook(path)
        nbformat.write(notebook, path)
        print(f"{path.name}: {seconds:.0f} s, {gigabytes:.1f} GB", flush=True)
