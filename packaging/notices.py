"""The licence notices of whatever is in the bundle."""

import platform
import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from adapters.mujoco_arm.panda import panda_path
from core.version import __version__

_HERE = Path(__file__).resolve().parent
_OWN_LICENCE = _HERE.parent / "LICENSE"
_NOTICE_FILE = re.compile(r"(?!.*\.pyc?$).*(licen[cs]e|copying|notice)", re.IGNORECASE)
_RULE = "=" * 100


def text(sources: Iterable[str]) -> str:
    """`sources` are the bundled files, where they are installed."""
    written = tomllib.loads((_HERE / "notices.toml").read_text(encoding="utf-8"))
    permission = _read(_OWN_LICENCE).partition("Permission")[1:]
    panda = _read(panda_path().with_name("LICENSE"))
    sections = {
        f"Sayso {__version__}": _read(_OWN_LICENCE) + "\n" + written["preface"],
        **written["parts"],
        "Franka Emika Panda model, from MuJoCo Menagerie": written["panda"] + "\n\n" + panda,
        f"Python {platform.python_version()}": _python_licence(),
    }
    for package in [*bundled_packages(sources), distribution("pyinstaller")]:
        notice = _notice(package, written["packages"].get(package.name.lower(), ""))
        sections[f"{package.name} {package.version}"] = notice
    sections["The MIT licence"] = "".join(permission)
    return "".join(
        f"{_RULE}\n{title}\n{_RULE}\n\n{body.strip()}\n\n" for title, body in sections.items()
    )


def bundled_packages(sources: Iterable[str]) -> list[Distribution]:
    bundled = {Path(source) for source in sources if source}
    found = {
        package.name.lower(): package
        for package in distributions()
        if any(Path(file.locate()) in bundled for file in package.files or ())
    }
    return [found[name] for name in sorted(found.keys() - {"pyinstaller", "sayso"})]


def _notice(package: Distribution, written: str) -> str:
    files = [file for file in package.files or () if _NOTICE_FILE.match(file.name)]
    if package.name.startswith("envpool"):  # the others belong to robots that are left out
        files = [file for file in files if len(file.parts) <= 3]
    fields = package.metadata.json
    declared = fields.get("license_expression") or fields.get("license")
    if not (files or written or declared):
        raise LookupError(f"{package.name} names no licence. Add it to packaging/notices.toml.")
    # Only the start: some packages declare the whole texts of all that they hold.
    if not written and "GPL" in f"{declared!s:.80} {fields.get('classifier')}":
        raise LookupError(f"{package.name} names a GPL. Judge it in packaging/notices.toml.")
    texts = dict.fromkeys(_read(Path(file.locate())) for file in files)
    return "\n\n".join(filter(None, (written, *texts))) or f"Licence: {declared}"


def _python_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return _read(Path(folder, "LICENSE.txt"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
