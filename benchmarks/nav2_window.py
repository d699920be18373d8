"""From an address to a spoken trip: the real window, real keys, a recorded voice and real Nav2.

python -m benchmarks.nav2_window [FOLDER]     FOLDER gets a screenshot of each step

SAYSO_ROS_SETUP must name the setup script of a ROS 2 installation. The voice is synthetic.
"""

import argparse
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
import yaml
from PIL import ImageGrab

from adapters.paths import home_dir
from adapters.settings import Settings
from adapters.site.load import load_site
from app.challenge.floor_truth import FloorTruth
from app.resources import DEMO_SITE
from app.window.connect_dialog import ConnectDialog
from benchmarks.nav2 import BODY, track_since
from benchmarks.real_window import desk, run_window
from core.site import find_place
from tests.support.nav2.robot import RealNav2
from tests.support.virtual_audio import eventually
from tests.support.voices import as_recorded, spoken

_PLACE = "desk"


def _own_site():
    """The demo's map, places and zones, and nothing about a robot."""
    demo = yaml.safe_load(DEMO_SITE.read_text(encoding="utf-8"))
    values = {key: demo[key] for key in ("version", "places", "zones")}
    path = home_dir() / "flat.yaml"
    path.write_text(yaml.safe_dump(values | {"map": str(DEMO_SITE.with_name(demo["map"]))}))
    return path


def _visit(person, room, robot, folder):
    def shoot(name):
        if folder:
            time.sleep(0.5)
            ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).save(folder / f"{name}.png")

    def told(words):
        messages = person.window.conversation.transcript.messages
        return next((text for _, text in messages() if words in text), None)

    person.until_open()
    simulated = person.open_site
    person.press("ctrl+r")
    eventually(lambda: person.window.findChild(ConnectDialog))
    time.sleep(1)
    shoot("address")
    person.xdotool("type", robot.settings.url.removeprefix("ws://"))
    person.press("Return")
    eventually(person.window.findChild(ConnectDialog).save_button.isEnabled)
    shoot("connect")
    person.press("Return")
    person.until_open(after=simulated)
    eventually(lambda: person.window.confirm.question)
    shoot("trial")
    person.confirm()
    eventually(lambda: robot.speed > 0.14)
    person.press("Escape")
    eventually(lambda: told("Stop works"))
    print(told("Stop works"))

    clip, began = as_recorded(spoken(f"Go to the {_PLACE}."), None), time.monotonic()
    person.xdotool("keydown", "F8")
    room.start_playing(clip).wait()
    person.xdotool("keyup", "F8")
    eventually(lambda: person.window.confirm.question, 120)
    print(person.window.confirm.question.prompt.text)
    shoot("question")
    person.confirm()
    eventually(lambda: person.open_site.dispatcher.snapshot.running)
    eventually(lambda: person.open_site.dispatcher.idle, 180)
    print(person.open_site.dispatcher.snapshot.ending.text)
    shoot("arrived")
    return track_since(robot, began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--controller", default="mppi")
    args = parser.parse_args()
    demo = load_site(DEMO_SITE).site
    floor = replace(demo.floor, limits=BODY)
    with (
        RealNav2(floor, demo.simulation, args.controller) as robot,
        desk(Settings(muted=True, theme="light")) as room,
    ):
        track = run_window(lambda person: _visit(person, room, robot, args.folder), _own_site())
    place, way = find_place(floor.places, _PLACE), shapely.LineString(track[:, 1:3])
    print(f"Truly {np.hypot(*(track[-1, 1:3] - (place.x, place.y))):.2f} m from the {_PLACE}.")
    in_zone = FloorTruth(floor).in_zone(track[:, 1:4])
    print(f"Clearance {robot.clearance():.2f} m. In a forbidden zone: {in_zone}")
    print({zone.name: round(zone.area.distance(way), 2) for zone in floor.zones})


if __name__ == "__main__":
    main()
