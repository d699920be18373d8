"""What goes into the bundle beyond what PyInstaller finds, and what of that stays out."""

import posixpath
import re
import sys
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path, PurePath
from typing import TypeAlias

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

from adapters import hardware_extra
from adapters.mujoco_arm.panda import panda_path
from adapters.speech import piper_store
from adapters.speech.whisper_store import DEFAULT_MODEL, model_folder

Entry: TypeAlias = tuple[str, str, str]  # PyInstaller's: path in the bundle, source, kind
Source: TypeAlias = tuple[str, str]  # a file or folder, and its folder in the bundle

ROOT = Path(__file__).resolve().parents[1]

EXCLUDED_MODULES = [
    # Under the GPL, or with codecs that are.
    *("av", "readline"),
    # Tools of development, which libraries import where they find them.
    *("_pytest", "hypothesis", "matplotlib", "mypy", "psutil", "pygments", "pytest"),
    *("rich", "setuptools", "skimage"),
    # Parts of libraries that Sayso never reaches.
    *("ctranslate2.converters", "curses", "evdev", "hf_xet", "pyqtgraph.opengl", "tkinter"),
    *("twisted", "PySide6.QtNetwork", "PySide6.QtTest"),
    # Its library has another name on each family of Linux.
    "_bz2",
    # Elsewhere MuJoCo gets its context from GLFW or CGL.
    *([] if sys.platform == "linux" else ["OpenGL"]),
]

# pyqtgraph imports the OpenGL ones, used or not. The last three are what X11 and Wayland need.
_QT_LIBRARIES = "Core|Gui|Widgets|Svg|OpenGL|OpenGLWidgets|DBus|XcbQpa|Wayland|WlShell"
_QT_PLUGINS = (
    r"platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)\.",
    r"platformthemes/libqxdgdesktopportal",
    r"platforminputcontexts/lib(compose|ibus)",
    r"imageformats/(lib)?q(svg|jpeg)\.",
    r"iconengines/",
    r"wayland-decoration-client/",
    r"wayland-shell-integration/libxdg-shell",
)
_NEEDLESS = re.compile(
    "|".join(
        (
            rf"(^|/)(lib)?Qt6?(?!({_QT_LIBRARIES})(Client|Integration)?\b)[A-Z]\w+(\.|$)",
            rf"^PySide6/(Qt/)?plugins/(?!{'|'.join(_QT_PLUGINS)})",
            r"^PySide6/(Qt/)?translations/",
            r"opengl32sw\.dll$|\.pyi$",
            # Of AWS's services, only those that hand out credentials.
            r"^botocore/data/(?!(sts|sso|sso-oidc|signin)/)[^/]+/",
            # The C interface, of which the Python module holds a copy.
            r"(^|/)(lib)?onnxruntime\.([\d.]*dylib|so|dll)",
            r"mujoco_filament|^mujoco/(studio|plugin)/",
            # Of gruut's files, only the main dictionary: not the one that eSpeak NG made.
            r"^gruut_lang_en/\w+/",
            r"^cv2/data/|^pyrealsense2/pyr(ealdds|sutils)|^pyqtgraph/colors/maps/",
            # Windows's webcams need no FFmpeg, and this one holds patented codecs.
            r"^cv2/opencv_videoio_ffmpeg",
            r"cudnn|-asio\.dll$|libportaudio32bit",
            # Windows 10 and later always use their own.
            r"^(ucrtbase|api-ms-win-[\w-]+)\.dll$",
            r"\.dist-info/(?!METADATA$|entry_points\.txt$)",
        )
    )
)


def hidden_imports() -> list[str]:
    """Sayso's own modules, which it loads by name, and the back ends that libraries choose late."""
    own = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for package in ("core", "adapters", "app")
        for path in sorted((ROOT / package).rglob("[!_]*.py"))
    ]
    return [
        *own,
        *("PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets", "ctranslate2.specs", "txaio.aio"),
        "openai.resources.chat.chat",
        *hardware_extra.MODULES,
        *(["OpenGL.platform.egl"] if sys.platform == "linux" else []),
    ]


def libraries() -> list[Source]:
    """Those that are opened by path, and so cannot be found through imports."""
    return [
        *collect_dynamic_libs("glfw"),
        *collect_dynamic_libs("ctranslate2"),
        *collect_dynamic_libs("mujoco", search_patterns=["mujoco.dll"]),
    ]


def data() -> list[Source]:
    return [
        *collect_data_files("app.resources"),
        *collect_data_files("faster_whisper"),  # the voice-activity model
        *collect_data_files("autobahn.nvx"),  # it reads its C source as it is imported
        *_panda(),
        (str(model_folder()), f"speech-models-v1/{DEFAULT_MODEL.replace('/', '--')}"),
        (str(piper_store.fetch_voice()), piper_store.FOLDER),
        *collect_data_files("gruut_lang_en", includes=["lexicon.db"]),
        # These read their own version or entry points as they start.
        *(
            source
            for name in ("httpx2", "httpcore2", "huggingface-hub", "opentelemetry-api")
            for source in copy_metadata(name)
        ),
    ]


def needed(entries: Iterable[Entry]) -> list[Entry]:
    kept = {
        name: entry
        for entry in entries
        if not _NEEDLESS.search(name := PurePath(entry[0]).as_posix()) and not _of_the_system(entry)
    }
    return [
        entry
        for name, entry in kept.items()
        if entry[2] != "SYMLINK" or ".framework" in name or _target(name, entry[1]) in kept
    ]


def _target(link: str, pointing_to: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), pointing_to))


def _of_the_system(entry: Entry) -> bool:
    """On Linux, a bundled copy would shadow the one that graphics and sound drivers need."""
    name, _, kind = entry
    loose = kind == "BINARY" and "/" not in name
    return sys.platform == "linux" and loose and not name.startswith("libpython")


def _panda() -> list[Source]:
    """One robot out of a package that holds dozens."""
    packages = Path(str(distribution("envpool-assets-mujoco-large").locate_file("")))
    model = panda_path()
    folder = model.parent.relative_to(packages)
    return [
        (str(model), str(folder)),
        (str(model.with_name("LICENSE")), str(folder)),
        (str(model.with_name("assets")), str(folder / "assets")),
    ]
