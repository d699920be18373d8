"""A camera's pictures are read as ROS sends them, and stay out of the way of the laser and Stop."""

import asyncio
import base64
import io
import itertools
import threading
from contextlib import closing

import pytest
from PIL import Image

from adapters.ros import camera as camera_module
from adapters.ros.base import RosBase
from adapters.ros.camera import MAX_MESSAGE_BYTES, MOST_BYTES_PER_S, Camera
from adapters.ros.errors import MessageError
from adapters.ros.pictures import read_picture
from adapters.ros.standin.robot import StandIn
from core.site import Simulation
from tests.support.base_rig import START, eventually, hall

ORANGE = (250, 120, 10)


def raw(encoding="rgb8", pixel=ORANGE, width=3, height=2, padding=0):
    row = bytes(pixel) * width + bytes(padding)
    data = base64.b64encode(row * height).decode()
    return {"width": width, "height": height, "encoding": encoding, "step": len(row), "data": data}


def compressed(codec, text="", size=(16, 16)):
    Image.new("RGB", size, ORANGE).save(file := io.BytesIO(), codec)
    return {"format": text, "data": base64.b64encode(file.getvalue()).decode()}


@pytest.mark.parametrize(
    ("message", "colour"),
    [
        (raw(padding=3), ORANGE),
        (raw("bgr8", ORANGE[::-1]), ORANGE),
        (raw("rgba8", (*ORANGE, 0)), ORANGE),
        (raw("bgra8", (*ORANGE[::-1], 255)), ORANGE),
        (raw("mono8", (77,), padding=1), (77, 77, 77)),
        (compressed("JPEG", "rgb8; jpeg compressed bgr8"), ORANGE),
        (compressed("PNG"), ORANGE),
    ],
)
def test_each_format_gives_its_colours(message, colour):
    assert read_picture(message).getpixel((2, 1)) == pytest.approx(colour, abs=3)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw("16UC1"), "16UC1"),
        (raw() | {"height": 9}, "damaged"),
        (raw() | {"step": 1}, "damaged"),
        (raw() | {"width": 10**6, "height": 10**6}, "1000000 by"),
        (raw() | {"width": 0}, "0 by 2"),
        (compressed("GIF"), "neither JPEG nor PNG"),
        ({"format": "jpeg", "data": "é"}, "damaged"),
        ({"ranges": [1.0]}, "neither an Image"),
    ],
)
def test_what_cannot_be_shown_says_why(message, cause):
    with pytest.raises(MessageError, match=cause):
        read_picture(message)


@pytest.fixture
def robot(lockstep):
    with StandIn(hall(), Simulation(start=START), clock=lockstep) as robot:
        yield robot


def flood(robot, width, height):
    """Thirty plain pictures a second, each with its number as the red of its first pixel."""
    publish, numbers = robot.graph.publisher("/eye", "sensor_msgs/msg/Image"), []
    grey = raw(pixel=(9, 9, 9), width=width, height=height)

    async def run():
        for number in itertools.count():
            numbers.append(number % 256)
            first = base64.b64encode(bytes([numbers[-1], 0, 0])).decode()
            publish(grey | {"data": first + grey["data"][4:]})
            await asyncio.sleep(1 / 30)

    return asyncio.run_coroutine_threadsafe(run(), robot.clock.loop), numbers, len(grey["data"])


@pytest.mark.parametrize("size", [(640, 480), (160, 120)])
def test_a_flood_is_thinned_on_the_robot_to_its_newest_pictures(robot, lockstep, size, monkeypatch):
    (_, numbers, length), ages = flood(robot, *size), []

    def read(message):
        picture = read_picture(message)
        ages.append((numbers[-1] - picture.getpixel((0, 0))[0]) % 256)
        return picture

    monkeypatch.setattr(camera_module, "read_picture", read)
    with closing(Camera(robot.settings.url, "/eye")) as camera:
        lockstep.sleep(7.0)
        assert (camera.view.picture.size, camera.view.trouble) == (size, "")
    allowed = 7.0 * min(MOST_BYTES_PER_S / length, 5)
    assert allowed / 2 < len(ages) <= 1 + allowed
    assert max(ages) <= 1


def test_pictures_that_are_too_large_end_the_subscription(robot, lockstep):
    assert flood(robot, 1280, 720)[2] > MAX_MESSAGE_BYTES
    with closing(Camera(robot.settings.url, "/eye")) as camera:
        assert lockstep.comes_true(lambda: "too large" in camera.view.trouble)
        lockstep.sleep(4.0)
        assert not robot.graph.listeners["/eye"]


def test_a_camera_that_starts_late_stops_or_loses_its_link_says_so(robot, lockstep):
    def says(words):
        return lockstep.comes_true(lambda: words in (camera.view.trouble or "Live"))

    with closing(Camera(robot.settings.url, "/eye")) as camera:
        assert says("No picture has come on /eye")
        publishing, *_ = flood(robot, 8, 8)
        assert says("Live")
        robot.restart_bridge()
        assert says("No link")
        assert says("Live")
        publishing.cancel()
        assert says("Frozen: no new picture for 2 s")


def test_the_laser_and_stop_pass_while_the_cameras_thread_is_stuck_in_a_flood(monkeypatch):
    """On real threads. The camera's is held until the laser has been heard and Stop has come."""
    stuck, released = threading.Event(), threading.Event()

    def stick(*_):
        stuck.set()
        released.wait()

    def laser_heard_at():
        state = base.state()
        return state.time_s - state.laser_age_s

    def cancelled():
        return any("cancel_goal" in f.get("service", "") for f in list(robot.bridge.frames))

    monkeypatch.setattr(camera_module.Fragments, "add", stick)
    monkeypatch.setattr("adapters.ros.standin.bridge._Throttle.set_pace", lambda *_: None)
    with (
        StandIn(hall(), Simulation(start=START)) as robot,
        closing(RosBase(robot.settings, hall())) as base,
    ):
        assert eventually(lambda: base.ready)
        publishing, numbers, _ = flood(robot, 640, 480)
        with closing(Camera(robot.settings.url, "/eye")):
            try:
                assert eventually(stuck.is_set)
                backlog = len(numbers) + 10
                assert eventually(lambda: len(numbers) > backlog)
                began_at = base.link.clock()
                base.halt()
                assert eventually(cancelled)
                assert eventually(lambda: laser_heard_at() > began_at)
            finally:
                publishing.cancel()
                released.set()
