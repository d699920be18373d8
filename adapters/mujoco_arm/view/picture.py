"""Pictures of the table, all drawn on one thread that lasts as long as the process.

An EGL or CGL context belongs to the thread that made it, GLFW wants every call on the thread that
started it, and making a renderer holds the GIL, so there is one thread and one renderer.
"""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

import mujoco

from adapters.mujoco_arm.view.gl import RenderError, keep_answering
from adapters.mujoco_arm.view.quality import BEST, SAMPLE, Governor, Quality
from adapters.mujoco_arm.view.renderer import Pixels, Renderer
from adapters.mujoco_arm.view.shot import Shot
from core.arm.robot_model import RobotModel

_TRIAL_SIZE = 640, 480

_thread: ThreadPoolExecutor = ThreadPoolExecutor(1, "renderer", lambda: keep_answering(_thread))
_own = threading.local()  # what is kept here is freed on that thread too
_governor = Governor()
_trials: dict[RobotModel, Future[None]] = {}


def render_picture(shot: Shot, width: int, height: int) -> Pixels:
    """At the best quality, however long that takes."""
    return _thread.submit(_draw, shot, width, height, BEST).result()


def render_frame(shot: Shot, width: int, height: int, *, moving: bool) -> Future[Pixels]:
    """At the quality that this machine can afford: while `moving`, perhaps at a smaller size."""
    return _thread.submit(_timed if moving else _still, shot, width, height)


def warm_up(shot: Shot) -> Future[None]:
    """Make the renderer, and find out whether there is time for shadows: once for each arm."""

    def trial() -> None:
        _still(shot, *_TRIAL_SIZE)
        for _ in range(SAMPLE):
            _timed(shot, *_TRIAL_SIZE)

    if shot.state.model not in _trials:
        _trials[shot.state.model] = _thread.submit(trial)
    return _trials[shot.state.model]


def _still(shot: Shot, width: int, height: int) -> Pixels:
    return _draw(shot, width, height, _governor.quality.at_rest())


def _timed(shot: Shot, width: int, height: int) -> Pixels:
    began = time.perf_counter()
    pixels = _draw(shot, width, height, _governor.quality)
    _governor.record(time.perf_counter() - began)
    return pixels


def _draw(shot: Shot, width: int, height: int, quality: Quality) -> Pixels:
    try:
        if not hasattr(_own, "renderer"):
            _own.renderer = Renderer()
        renderer: Renderer = _own.renderer
        return renderer.draw(shot, width, height, quality)
    except mujoco.FatalError as error:
        raise RenderError(f"OpenGL failed: {error}") from error
