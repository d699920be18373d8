"""Imports MuJoCo whatever MUJOCO_GL says."""

import importlib
import os
import sys


def drop_unusable_gl() -> str | None:
    """MuJoCo cannot even be imported with a backend that this computer lacks. Returns a warning."""
    if not (chosen := os.environ.get("MUJOCO_GL")):
        return None
    try:
        importlib.import_module("mujoco")
    # PyOpenGL reports a missing library as an AttributeError.
    except (RuntimeError, AttributeError, OSError):
        del os.environ["MUJOCO_GL"]
        if os.environ.get("PYOPENGL_PLATFORM") == chosen.lower():  # MuJoCo set it to match
            del os.environ["PYOPENGL_PLATFORM"]
        for name in [name for name in sys.modules if name.partition(".")[0] == "OpenGL"]:
            del sys.modules[name]
        return f"MUJOCO_GL={chosen} does not work on this computer, so it is ignored."
    return None
