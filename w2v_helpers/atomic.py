"""Writing a file so that a failure leaves the old one, and never a partial one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

type PathLike = str | os.PathLike[str]


@contextmanager
def write_atomically(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path of the same name, which replaces `path` if the block succeeds."""
    destination = Path(path).expanduser().resolve()
    if not destination.parent.is_dir():
        raise FileNotFoundError(f"There is no directory {destination.parent}. Create it first.")
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".saving-") as directory:
        temporary_path = Path(directory, Path(path).name)
        yield temporary_path
        if destination.exists():
            shutil.copymode(destination, temporary_path)
        temporary_path.replace(destination)
