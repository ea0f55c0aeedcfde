"""The `w2v-lessons` command, and the one list of lesson files."""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

from .atomic import write_atomically

_PACKAGE = Path(__file__).parent
# The lessons are inside an installed package, and beside it in a checkout.
LESSON_DIRECTORY = (
    _PACKAGE / "lessons" if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent / "notebooks"
)


def list_lessons(directory: Path = LESSON_DIRECTORY) -> list[Path]:
    return sorted(directory.glob("[0-9][0-9]_*.ipynb"))


def list_solutions(directory: Path = LESSON_DIRECTORY) -> list[Path]:
    return list_lessons(directory / "solutions")


def copy_lessons(output_directory: Path, solutions: bool = True) -> tuple[int, int]:
    """Copy each notebook that `output_directory` lacks. Return the counts (copied, kept)."""
    sources = list_lessons() + (list_solutions() if solutions else [])
    copied_count = 0
    for source in sources:
        destination = output_directory / source.relative_to(LESSON_DIRECTORY)
        if not os.path.lexists(destination):
            destination.parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(destination) as temporary_path:
                temporary_path.write_bytes(source.read_bytes())
            copied_count += 1
    return copied_count, len(sources) - copied_count


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="w2v-lessons",
        description="Copy the word2vec lessons into a directory. Existing files are kept.",
    )
    parser.add_argument("directory", type=Path, help="the destination; created if it is missing")
    parser.add_argument("--no-solutions", action="store_true", help="omit the worked solutions")
    options = parser.parse_args()
    directory = options.directory.expanduser().absolute()
    try:
        copied_count, kept_count = copy_lessons(directory, not options.no_solutions)
    except OSError as error:
        sys.exit(
            f"Could not copy the lessons: {error}. Check that {directory} is writable and that "
            "its disk has free space, then run this again."
        )
    print(f"Copied {copied_count} notebooks to {directory}.")
    if kept_count:
        print(f"Kept {kept_count} existing. For a new copy of one, rename it and run this again.")
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = quote([sys.executable, "-m", "jupyterlab", str(directory)])
    print(f"To open them, run this and start with 00_start_here.ipynb:\n\n    {command}")
