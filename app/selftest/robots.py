"""Checks of the simulated robots, through `sayso say`, judged by where things really end up."""

import io
import json
import math
from contextlib import closing, redirect_stdout
from typing import Any

import numpy as np

from adapters.site.load import load_site
from app import cli
from app.resources import DEMO_SITE
from app.runtime import Runtime
from app.selftest.expect import SkippedError, expect

_ARRIVED_M = 0.15
_STACKED_M = 0.01
_CUBE_M = 0.05
_PICTURE_SIZE = 640, 480
_FEWEST_RED_PIXELS = 50


def drive() -> str:
    floor = load_site(DEMO_SITE).site.floor
    assert floor
    kitchen = next(place for place in floor.places if place.name == "kitchen")
    report = _say({"go to the kitchen": "done", "go to the treadmill": "refused"})
    off_m = math.hypot(report["base"]["x"] - kitchen.x, report["base"]["y"] - kitchen.y)
    expect(off_m < _ARRIVED_M, f"the base ended {off_m:.2f} m from the kitchen")
    expect(cli.main(["replay"]) == 0, "the journal did not replay to the same verdicts")
    return f"the base stopped {100 * off_m:.0f} cm from the kitchen, and kept out of the gym corner"


def stack() -> str:
    objects = _say({"put the red cube on the green cube": "done"})["objects"]
    top, bottom = ([objects[name][axis] for axis in "xyz"] for name in ("red cube", "green cube"))
    off_m = math.dist(top, np.add(bottom, (0, 0, _CUBE_M)))
    expect(off_m < _STACKED_M, f"the red cube ended {100 * off_m:.0f} cm from its place")
    return f"the arm put the red cube on the green one, {1000 * off_m:.1f} mm off centre"


def render() -> str:
    from adapters.mujoco_arm.view.gl import RenderError
    from adapters.mujoco_arm.view.picture import render_picture
    from adapters.mujoco_arm.view.shot import Shot

    with closing(Runtime(load_site(DEMO_SITE))) as runtime:
        assert runtime.arm
        shot = Shot(runtime.arm.state, runtime.arm.table)
    try:
        red, green, blue = render_picture(shot, *_PICTURE_SIZE).astype(int).transpose(2, 0, 1)
    except RenderError as error:
        raise SkippedError(str(error)) from error
    pixels = np.count_nonzero((red > 2.5 * green) & (red > 2.5 * blue))
    expect(pixels >= _FEWEST_RED_PIXELS, "the red cube is not in the picture of the table")
    return f"the table was drawn, with the red cube in {pixels} pixels"


def _say(outcomes: dict[str, str]) -> Any:
    with redirect_stdout(io.StringIO()) as printed:
        cli.main(["say", *outcomes, "--yes", "--json"])
    expect(printed.getvalue(), "the demo could not be started")
    report = json.loads(printed.getvalue())
    for turn, outcome in zip(report["turns"], outcomes.values(), strict=True):
        expect(turn["outcome"] == outcome, f"'{turn['heard']}' was answered: {turn['reply']}")
    return report
