"""Set up the course, then open it or test it.

    python3 start.py [JUPYTERLAB ARGUMENTS]     open lesson 00
    python3 start.py test [PYTEST ARGUMENTS]    run the tests

This script runs under Python 3.9 or later, with the standard library only. It has uv put the
course's own Python and libraries in .venv.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
UV_ENVIRONMENT = ROOT / ".uv"
# Holds the fingerprint of the last complete install, or INCOMPLETE while one is under way.
STAMP = ENVIRONMENT / "install-stamp"
INCOMPLETE = "incomplete"
PYTHON_VERSION = (ROOT / ".python-version").read_text(encoding="utf-8").strip()


def get_executable(environment: Path, name: str) -> Path:
    if os.name == "nt":
        return environment / "Scripts" / f"{name}.exe"
    return environment / "bin" / name


def read_version(executable: Path) -> str:
    """Return the output of `executable --version`, or "" if it does not run."""
    try:
        return subprocess.check_output([executable, "--version"], text=True)
    except (OSError, subprocess.CalledProcessError):
        return ""


def run_step(description: str, *command: str | Path) -> None:
    print(f"==> {description}", flush=True)
    if subprocess.call(command, cwd=ROOT) != 0:
        sys.exit(
            f"Set-up failed at: {description}. The cause is printed above, and docs/installing.md "
            "lists the usual fixes. Run start.py again to continue."
        )


def ensure_uv() -> Path:
    """Return the uv on the PATH, or a private copy, which is installed if it is missing."""
    on_path = shutil.which("uv")
    # A version manager's shim can exist without its program.
    if on_path and read_version(Path(on_path)):
        return Path(on_path)
    uv = get_executable(UV_ENVIRONMENT, "uv")
    if not read_version(uv):
        run_step("Preparing .uv", sys.executable, "-m", "venv", "--clear", UV_ENVIRONMENT)
        pip = get_executable(UV_ENVIRONMENT, "python"), "-m", "pip"
        run_step("Installing uv in .uv", *pip, "install", "--only-binary=:all:", "uv")
    return uv


def compute_fingerprint() -> str:
    # An editable install records ROOT, so a moved checkout must be installed again.
    inputs = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *inputs])).hexdigest()


def ensure_environment() -> Path:
    """Create or repair .venv where necessary, and return its Python."""
    python = get_executable(ENVIRONMENT, "python")
    if not read_version(python).startswith(f"Python {PYTHON_VERSION}."):
        # --relocatable keeps the scripts in .venv working when the checkout is moved.
        options = "--clear", "--force", "--relocatable", "--python", PYTHON_VERSION
        description = f"Creating .venv with Python {PYTHON_VERSION}"
        run_step(description, ensure_uv(), "venv", *options, ENVIRONMENT)

    stamp = STAMP.read_text(encoding="utf-8") if STAMP.exists() else None
    fingerprint = compute_fingerprint()
    if stamp != fingerprint:
        command = [ensure_uv(), "pip", "install", "--python", python, "-r", "requirements.txt"]
        command.append("pip")  # for %pip in a notebook
        if stamp == INCOMPLETE:  # a package may have its metadata but not all of its files
            command.append("--reinstall")
        os.environ.setdefault("UV_COMPILE_BYTECODE", "1")  # or the first lesson would wait for it
        STAMP.write_text(INCOMPLETE, encoding="utf-8")
        run_step("Installing requirements.txt (several hundred megabytes at first)", *command)
        STAMP.write_text(fingerprint, encoding="utf-8")
    return python


def build_arguments(arguments: list[str]) -> list[str]:
    """Translate this script's arguments into those of the course's Python."""
    if arguments[:1] == ["test"]:
        return ["-m", "pytest", *arguments[1:]]
    defaults = {
        "--ServerApp.root_dir": ROOT / "notebooks",
        "--LabApp.default_url": "/lab/tree/00_start_here.ipynb",
    }
    # JupyterLab refuses an option that is given twice.
    names = {argument.partition("=")[0] for argument in arguments}
    if names & {"--notebook-dir", "--ServerApp.root_dir"}:
        defaults = {}
    options = [f"{name}={value}" for name, value in defaults.items() if name not in names]
    # This lifts only the refusal to run as root. Loopback and the token are still the defaults.
    return ["-m", "jupyterlab", "--allow-root", *options, *arguments]


def main() -> None:
    try:
        python = ensure_environment()
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Run start.py again to continue.")
    command = [str(python), *build_arguments(sys.argv[1:])]
    os.chdir(ROOT)
    # As activation would, so that the kernel, terminals and !commands use this environment.
    os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", "")])
    if os.name != "nt":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec; the child handles Ctrl+C
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
