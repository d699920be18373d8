"""Sets up what Sayso lacks in this checkout: system libraries, then the pinned packages in .venv.

It runs on the system's Python, before anything is installed, so it uses only the standard library.
"""

import argparse
import fcntl
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
_PYTHON = VENV / "bin" / "python"
_CONSTRAINTS = ROOT / "constraints.txt"
_UNFINISHED = VENV / "unfinished"  # an interrupted pip leaves packages that only look whole
_HOME = VENV / "home"  # an environment's scripts break when its folder moves
_APT_OPTIONS = (
    *("-qq", "-o", "Dpkg::Use-Pty=0", "-o", "Dpkg::Options::=--force-confold"),
    *("-o", "DPkg::Lock::Timeout=60", "-o", "Acquire::http::Timeout=20"),
    *("-o", "Acquire::Retries=1"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="also what the tests need")
    parser.add_argument("--hardware", action="store_true", help="also for cameras and servos")
    args = parser.parse_args()
    dev = args.dev
    with Path(__file__).open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _tell("Waiting for another set-up of this checkout to finish.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        _install_system_packages(dev)
        _install_python_packages(["hardware"] * (args.hardware or dev) + ["dev"] * dev)


def _install_system_packages(dev: bool) -> None:
    """A failure is not fatal: typed commands need none of them."""
    if sys.platform != "linux":
        return
    wanted = _listed(ROOT / "packaging" / "linux" / "libraries.txt")
    if dev:
        wanted += _listed(ROOT / "scripts" / "test-programs.txt")
    if not (shutil.which("dpkg-query") and shutil.which("apt-get")):
        if not VENV.exists():
            _tell(f"Install your system's equivalents of these Debian packages: {' '.join(wanted)}")
        return
    if not _PYTHON.exists() and not importlib.util.find_spec("ensurepip"):
        wanted.append(_venv_package())
    if (missing := _missing(wanted)) and (as_root := _way_to_root()) is not None:
        _tell(f"Installing system packages: {' '.join(missing)}")
        quietly = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "NEEDRESTART_MODE=l"]
        _run(*quietly, "dpkg", "--force-confold", "--configure", "-a")  # after an interruption
        _run(*quietly, "apt-get", *_APT_OPTIONS, "update")
        install = ("install", "-y", "--no-install-recommends", "--no-remove")
        _run(*quietly, "apt-get", *_APT_OPTIONS, *install, *missing)
        missing = _missing(missing)
    if missing:
        _tell(
            "These system packages could not be installed, so the window, the arm's view or "
            f"sound may not work. To add them:\n  sudo apt-get install {' '.join(missing)}"
        )


def _listed(path: Path) -> list[str]:
    return re.sub("#.*", "", path.read_text(encoding="utf-8")).split()


def _missing(packages: Sequence[str]) -> list[str]:
    """A renamed package, such as libglib2.0-0t64, still provides its old name."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    rows = subprocess.run(query, capture_output=True, text=True).stdout.replace(",", " ")
    present = {
        name for row in rows.splitlines() if row.startswith("installed ") for name in row.split()
    }
    return [package for package in packages if package not in present]


def _way_to_root() -> list[str] | None:
    """What to put before a command, or None where that would take a password."""
    if os.geteuid() == 0:
        return []
    sudo = ["sudo", "-n"]
    if shutil.which("sudo") and not subprocess.run([*sudo, "true"], capture_output=True).returncode:
        return sudo
    return None


def _install_python_packages(extras: Sequence[str]) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    recipe = hashlib.sha256(repr(project).encode() + _CONSTRAINTS.read_bytes()).hexdigest()
    stamps = [VENV / "ready", *(VENV / f"ready-{extra}" for extra in extras)]
    sound = (
        _PYTHON.exists()
        and (VENV / "bin" / "sayso").exists()
        and not _UNFINISHED.exists()
        and _read(_HOME) in (None, os.fsencode(ROOT))
    )
    if sound and all(_read(stamp) == recipe.encode() for stamp in stamps):
        return

    _tell(f"Installing Python packages in {VENV}. The first time, this takes a few minutes.")
    if not sound:
        _create_environment()
    _UNFINISHED.touch()
    optional = project["optional-dependencies"]
    needs = project["dependencies"] + [need for extra in extras for need in optional[extra]]
    # On Linux pynput asks for evdev, which takes a C compiler and which Sayso never uses.
    needs = [need for need in needs if not need.startswith("pynput")]
    pip = ["-I", "-m", "pip", "--no-input", "--disable-pip-version-check", "install", "--quiet"]
    pip += ["--no-warn-conflicts", "--constraint", str(_CONSTRAINTS)]
    for arguments in (
        [*needs, "python-xlib; sys_platform == 'linux'"],
        ["--no-deps", "pynput", "--editable", ROOT],
    ):
        if not _run(_PYTHON, *pip, *arguments):
            sys.exit("The Python packages could not be installed. pip says why above.")
    _UNFINISHED.unlink()
    _HOME.write_bytes(os.fsencode(ROOT))
    for stamp in stamps:
        stamp.write_text(recipe)


def _create_environment() -> None:
    if not importlib.util.find_spec("ensurepip"):
        sys.exit(f"Python lacks its venv module. Add it:\n  sudo apt-get install {_venv_package()}")
    # With .venv activated, sys.executable is among the files that are about to go.
    if not _run(Path(sys.executable).resolve(), "-I", "-m", "venv", "--clear", VENV):
        sys.exit(f"{VENV} could not be created.")


def _venv_package() -> str:
    return f"python3.{sys.version_info.minor}-venv"


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _run(*command: str | Path) -> bool:
    return subprocess.run(command).returncode == 0


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"Sayso could not be set up: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
