import errno
import sys
from pathlib import Path

import pytest

from w2v_helpers import cli

NOTEBOOK_DIRECTORY = Path(__file__).parents[2] / "notebooks"


def read_files(directory, pattern="**/*"):
    paths = filter(Path.is_file, directory.glob(pattern))
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def lessons():
    return read_files(NOTEBOOK_DIRECTORY, "[0-9][0-9]_*.ipynb")


@pytest.fixture
def notebooks(lessons):
    return lessons | read_files(NOTEBOOK_DIRECTORY, "solutions/[0-9][0-9]_*.ipynb")


@pytest.fixture
def run_cli(monkeypatch, capsys):
    def run_main(*arguments):
        monkeypatch.setattr(sys, "argv", ["w2v-lessons", *map(str, arguments)])
        cli.main()
        return capsys.readouterr().out

    return run_main


def test_lessons_and_solutions_are_copied_to_a_new_directory(run_cli, tmp_path, notebooks):
    directory = tmp_path / "new" / "my lessons"
    output = run_cli(directory)
    assert {"00_start_here.ipynb", "solutions/01_vocabulary.ipynb"} <= notebooks.keys()
    assert read_files(directory) == notebooks
    assert f"Copied {len(notebooks)} notebooks" in output and "Kept" not in output
    assert "-m jupyterlab" in output


def test_no_solutions_copies_only_the_lessons(run_cli, tmp_path, lessons):
    assert f"Copied {len(lessons)} notebooks" in run_cli(tmp_path, "--no-solutions")
    assert read_files(tmp_path) == lessons
    assert not (tmp_path / "solutions").exists()


def test_existing_files_are_never_overwritten(run_cli, tmp_path, notebooks):
    assert cli.copy_lessons(tmp_path) == (len(notebooks), 0)
    (tmp_path / "01_vocabulary.ipynb").write_bytes(b"edited")
    (tmp_path / "02_training_pairs.ipynb").unlink()
    output = run_cli(tmp_path)
    assert "Copied 1 " in output and f"Kept {len(notebooks) - 1} existing" in output
    assert read_files(tmp_path) == notebooks | {"01_vocabulary.ipynb": b"edited"}


def test_failed_write_leaves_no_partial_file_and_the_next_run_completes(
    run_cli, tmp_path, monkeypatch, notebooks
):
    write_bytes = Path.write_bytes

    def write_until_disk_is_full(path, content):
        if path.name.startswith("01_"):
            write_bytes(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_until_disk_is_full)
        with pytest.raises(SystemExit, match="No space left on device.*run this again"):
            run_cli(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["00_start_here.ipynb"]
    run_cli(tmp_path)
    assert read_files(tmp_path) == notebooks


def test_destination_that_is_a_file_exits_with_a_message(run_cli, tmp_path):
    (tmp_path / "file").write_text("content")
    with pytest.raises(SystemExit, match="Could not copy the lessons"):
        run_cli(tmp_path / "file")
    assert read_files(tmp_path) == {"file": b"content"}


def test_only_numbered_notebooks_are_listed_in_order(tmp_path):
    (tmp_path / "solutions").mkdir()
    for name in "10_b.ipynb", "02_a.ipynb", "Untitled.ipynb", "03_c.txt", "solutions/02_a.ipynb":
        (tmp_path / name).touch()
    assert cli.list_lessons(tmp_path) == [tmp_path / "02_a.ipynb", tmp_path / "10_b.ipynb"]
    assert cli.list_solutions(tmp_path) == [tmp_path / "solutions/02_a.ipynb"]
