"""Real OpenCV, on drawn pictures of the printed pages. No camera is involved."""

import math
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from adapters.cameras.calibrating import Calibrator
from adapters.cameras.checklist import camera_check
from adapters.cameras.setup import Setup
from adapters.cameras.sheets import printable
from core.arm.interfaces import JointState
from core.arm.so101 import SO101
from core.errors import InputError
from core.perception.camera_perception import CameraPerception
from core.perception.reading import COVERED, KNOCKED
from core.site import Table, TableCamera
from tests.support import printed_scene as scene

ASIDE = JointState((1.9, -1.0, 1.0, 1.0, 0.0), 0.03, True, 0.0)
TOWER = [*scene.cube("green", 30, 0.2, 0.08, yaw=0.3), *scene.cube("red", 30, 0.2, 0.08, 1, 0.3)]


def calibrator_for(depth):
    return Calibrator(SO101, scene.MATRIX if depth else None)


@cache
def calibrated(depth):
    calibrator = calibrator_for(depth)
    for frame in scene.calibration_pictures(depth):
        calibrator.take(frame)
    return calibrator.setup


def seen(setup, *frames):
    """The observation after each has been shown for half a second."""
    waiting = []
    camera = SimpleNamespace(take=lambda: waiting and waiting.pop(), trouble=None)
    perception = CameraPerception(
        SO101, camera, setup.calibration, setup.reader(SO101), lambda: ASIDE
    )
    for frame in map(setup.prepare, frames):
        for turn in range(5):
            waiting.append(replace(frame, color=frame.color ^ np.uint8(turn % 2)))
            perception.advance(0.1)
        yield perception.observation


@pytest.mark.parametrize("depth", [False, True])
def test_calibration_finds_the_camera_and_is_kept(depth):
    table = Table(arm="so101", camera=TableCamera("realsense" if depth else "webcam"))
    calibrated(depth).save(table)
    lens = Setup.load(table).whole
    assert math.dist(lens.position, scene.EYE) < 0.004
    assert 0 < lens.error_m < 0.001


def test_a_mistake_with_the_ruler_shows_in_the_error():
    calibrator = calibrator_for(depth=True)
    *steps, last = scene.calibration_pictures(depth=True, off_m=0.012)
    assert "18.1 cm in front of the axis" in calibrator.instruction
    with pytest.raises(InputError, match="cannot see the whole board"):
        calibrator.take(last)
    for frame in steps:
        calibrator.take(frame)
    with pytest.raises(InputError, match=r"measured error is [5-9]\.\d mm"):
        calibrator.take(last)
    assert calibrator.setup is None


def test_a_webcam_knows_marked_cubes_and_takes_all_else_for_an_obstacle():
    things = [*scene.bare_table(), *scene.cube("blue", 25, 0.17, -0.12), *TOWER]
    hand = scene.patch(0.28, -0.03, 0.06, 0.07, (214, 160, 130))
    frames = [scene.photograph(shown) for shown in (things, [*things, hand], things)]
    before, during, after = seen(calibrated(False), *frames)
    truth = {
        "blue cube": (0.17, -0.12, 0.0125),
        "green cube": (0.2, 0.08, 0.015),
        "red cube": (0.2, 0.08, 0.045),
    }
    assert sorted(before.scene.names) == list(truth)
    assert all(math.dist(before.scene[name].position, at) < 0.002 for name, at in truth.items())
    assert (before.fault, before.obstacles, after.obstacles) == (None, (), ())
    [obstacle] = during.obstacles
    assert obstacle.area.contains(shapely.Point(0.28, -0.03).buffer(0.03))


def test_a_depth_camera_keeps_clear_of_a_patterned_thing():
    specks = np.random.default_rng(0).integers(0, 256, (30, 30, 3), np.uint8)
    lid = specks, scene.patch(0.22, 0.0, 0.05, 0.1, (0, 0, 0))[1]
    [observation] = seen(calibrated(True), scene.photograph([*scene.bare_table(), lid], True))
    [obstacle] = observation.obstacles
    assert obstacle.area.contains(shapely.Point(0.22, 0.0).buffer(0.045))
    assert 0.05 < obstacle.height < 0.06


@pytest.mark.parametrize("depth", [False, True])
def test_a_knocked_or_covered_camera_is_a_fault(depth):
    well, knocked = (scene.photograph(scene.bare_table(), depth, knock) for knock in (0, 0.02))
    observations = seen(calibrated(depth), well, knocked, replace(well, color=well.color // 40))
    assert [one.fault for one in observations] == [None, KNOCKED, COVERED]


@pytest.mark.parametrize(
    ("camera", "words"),
    [
        (TableCamera("webcam", "63"), "63 is not plugged in"),
        (TableCamera("realsense", "1"), "RealS"),
    ],
)
def test_a_missing_camera_is_named(camera, words):
    check = camera_check(Table(arm="so101", camera=camera), real_table=True)
    assert not check.ok
    assert words in check.detail


def test_the_pages_are_a_pdf():
    assert printable(with_cubes=False).count(b"/Type /Page\n") == 2
