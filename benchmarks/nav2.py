"""Real Nav2 behind real rosbridge, in real time, judged from the simulated body's true track.

python -m benchmarks.nav2 trips MAP...    10 trips on each map, with each controller
python -m benchmarks.nav2 turns           turns on the spot, quick and slow
python -m benchmarks.nav2 stops           how far it goes after a Stop, a crash, a cut link...
python -m benchmarks.nav2 patrol          a sentence that orders three rounds, on one yes

SAYSO_ROS_SETUP must name the setup script of a ROS 2 installation. Sayso is given only the
robot's address, so its size, limits and battery are discovered.
"""

import argparse
import gc
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from adapters.site.load import SiteFile
from adapters.site.nav2_map import load_map
from app.challenge.floor_truth import FloorTruth
from benchmarks.trips import with_zones
from core.gate.grant import Grant, turn_rate_at
from core.geometry import Pose, wrap_angle
from core.limits import BATTERY_KEYS, SIZE_KEYS, BaseLimits
from core.navigation.requests import Destination, Turn, Visit
from core.occupancy_grid import OCCUPIED
from core.site import Event, Floor, Obstacle, Place, Simulation, Site
from sayso import Session
from tests.support.base_rig import START, base_rig, eventually, hall, rig_on
from tests.support.driving import approve_everything
from tests.support.nav2.robot import CONTROLLERS, RealNav2

BODY = BaseLimits(width=0.31, length=0.31)  # just inside Nav2's stock radius of 0.22 m
_GAP_M = 0.75
_TRIP_M = (2.5, 6.0)
_PATROL = "patrol the kitchen, the bedroom and the hall three times, waiting ten seconds at each"
# A Sayso of its own, to be killed.
_DRIVER = """
import sys
from benchmarks.nav2 import *
from adapters.ros.settings import RosSettings
from core.navigation.requests import Straight
with rig_on(None, as_site(room()), RosSettings(url=sys.argv[1])) as rig:
    rig.go(Straight(5.0))
"""


def as_site(floor):
    return replace(floor, limits=BaseLimits(unknown=(*SIZE_KEYS, *BATTERY_KEYS)))


def room():
    """With a cupboard, so that no two spots look alike."""
    floor = replace(hall(), limits=BODY)
    floor.grid.cells[45:, 90:110] = OCCUPIED
    return floor


def track_since(robot, began):
    return np.array([entry for entry in list(robot.track) if entry[0] >= began])


def settle(rig):
    rig.until(lambda: rig.dispatcher.idle and not rig.base.link.stopper.stopping)
    rig.come_to_rest()


def trip(rig, goal, slow):
    """Its figures, and what was wrong with it."""
    offer, began = rig.propose(Visit((goal,)), slow), time.monotonic()
    if not offer.token or rig.confirm(offer).status != "started":
        return {}, [f"refused: {rig.dispatcher.snapshot.verdict.why}"]
    ending, robot, limits = rig.ending(300), rig.robot, rig.navigator.floor.limits
    settle(rig)
    track, route = track_since(robot, began), rig.route
    top = limits.limit_speed if slow else limits.max_speed
    nearest = np.linalg.norm(track[:, None, 1:3] - route.poses[:, :2], axis=2).argmin(axis=1)
    caps = Grant.of(offer.verdict, route, top, rig.navigator.floor).caps[nearest]
    figures = {
        "route (m)": route.length_m,
        "arrival error (m)": robot.true_pose.distance_to(goal.x, goal.y),
        "heading error (°)": 0
        if goal.yaw is None
        else abs(math.degrees(wrap_angle(robot.true_pose.yaw - goal.yaw))),
        "speed / granted": (np.abs(track[:, 4]) / caps).max(),
        "turn rate / granted": (
            np.abs(track[:, 5]) / [turn_rate_at(c, limits) for c in caps]
        ).max(),
        "off the route (m)": max(rig.off_route_m(x, y) for x, y in track[::3, 1:3]),
        "clearance (m)": robot.clearance(began),
    }
    faults = {
        ending.text: ending.outcome != "done",
        "too far from the goal": figures["arrival error (m)"] > 0.25,
        "askew": figures["heading error (°)"] > 5,
        "too fast": max(figures["speed / granted"], figures["turn rate / granted"]) > 1.1,
        "touched a wall": figures["clearance (m)"] <= 0,
        "touched a zone": FloorTruth(robot.floor).in_zone(track[:, 1:4]),
    }
    return figures, [fault for fault, found in faults.items() if found]


def trips(controller, args):
    results = []
    for path in args.maps:
        random = np.random.default_rng([args.seed, list(CONTROLLERS).index(controller)])
        floor = with_zones(Floor(load_map(path)[0], BODY), random, args.zones)
        spots = FloorTruth(floor).reachable(_GAP_M)
        start = Pose(*random.choice(spots).tolist(), random.uniform(-math.pi, math.pi))
        with base_rig(
            f"nav2 {controller}", floor, start, site=as_site(floor), seed=args.seed
        ) as rig:
            for number in range(args.each):
                here = rig.robot.true_pose
                away = np.hypot(*(spots - (here.x, here.y)).T)
                x, y = random.choice(spots[(away > _TRIP_M[0]) & (away < _TRIP_M[1])]).tolist()
                yaw = random.uniform(-math.pi, math.pi) if number % 2 else None
                figures, faults = trip(rig, Destination.of_point(x, y, yaw), slow=number == 4)
                results.append((figures, faults))
                told = ", ".join(f"{name} {value:.2f}" for name, value in figures.items())
                print(f"  {path.stem} {number}: {'; '.join(faults) or 'ok'}. {told}", flush=True)
    print(f"{sum(not faults for _, faults in results)} of {len(results)} trips had no fault")
    for name in next((figures for figures, _ in results if figures), ()):
        values = [figures[name] for figures, _ in results if figures]
        print(f"{name}: {min(values):.2f} to {max(values):.2f}, median {np.median(values):.2f}")


def patrol(controller, _):
    places = Place("kitchen", 3.0, 1.0), Place("bedroom", 3.0, 2.0), Place("hall", 1.5, 1.5)
    floor = replace(room(), places=places)
    with RealNav2(floor, Simulation(START), controller) as robot:
        site_file = SiteFile(Site("Patrol", as_site(floor)), Path("patrol.yaml"), robot.settings)
        with Session(site_file, decider="offline") as session:
            session.terminal.close()
            approve_everything(session.runtime.dispatcher)
            began, turn = time.monotonic(), session.say(_PATROL)
        track = track_since(robot, began)
        print(f"  {turn.outcome}, {turn.confirmations} question, {turn.motion_s} s: {turn.reply}")
        for place in places:
            near = np.hypot(track[:, 1] - place.x, track[:, 2] - place.y) < 0.25
            spans = np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2)
            stays = [round(track[end - 1, 0] - track[start, 0]) for start, end in spans]
            print(f"  Seconds within 0.25 m of the {place.name}: {stays}")
        print(f"  Clearance {robot.clearance(began):.2f} m")


def turns(controller, _):
    with base_rig(f"nav2 {controller}", room(), site=as_site(room())) as rig:
        for slow in (False, True):
            for degrees in (90, -180, 45, -10, 360):
                began = time.monotonic()
                ending = rig.go(Turn(math.radians(degrees)), slow)
                track, limits = track_since(rig.robot, began), rig.navigator.floor.limits
                granted = turn_rate_at(limits.limit_speed if slow else limits.max_speed, limits)
                turned, rate = math.degrees(track[-1, 3] - track[0, 3]), np.abs(track[:, 5]).max()
                truth = f"truly {turned:.1f}°, at {rate / granted:.2f} of the grant"
                print(f"  {degrees}°{' slowly' * slow}: {truth}. {ending.text}", flush=True)


def _report(name, robot, began, said=""):
    eventually(lambda: not (robot.moving or robot.has_goal), 30)
    track = track_since(robot, began)
    metres = np.hypot(*np.diff(track[:, 1:3], axis=0).T)
    seconds = track[np.abs(track[:, 4]) > 0.005, 0].max(initial=began) - began
    print(
        f"  {name}: at rest after {metres[metres < 0.2].sum():.2f} m and {seconds:.2f} s. {said}",
        flush=True,
    )


def _start_afresh(robot):
    robot.clear_faults()
    robot.carry_to(START)
    robot.tell_amcl(START)
    time.sleep(1)


def _cruise(robot, random):
    assert eventually(lambda: robot.speed > 0.24, 30)
    time.sleep(random.uniform(1.0, 2.0))
    return time.monotonic()


def stops(controller, args):
    random, floor = np.random.default_rng(args.seed), room()
    for watchdog in (False, True):
        with RealNav2(floor, Simulation(START), controller, watchdog=watchdog) as robot:
            faults = {"cut link": lambda rig: setattr(robot.faults, "link_cut", True)}
            if not watchdog:
                faults |= {
                    "Stop": lambda rig: rig.dispatcher.stop("the benchmark"),
                    "carried": lambda rig: robot.carry_to(Pose(3.5, 1.5, 2.0)),
                    "obstacle": lambda rig: robot.fire(
                        Event(obstacle=Obstacle(robot.true_pose.x + 1.2, 1.0, 0.2))
                    ),
                }
            for name, fault in list(faults.items()) * args.each:
                _start_afresh(robot)
                with rig_on(robot, as_site(floor)) as rig:
                    rig.start(Visit((Destination.of_point(6.0, 1.0),)))
                    began = _cruise(robot, random)
                    fault(rig)
                    _report(f"{name}{', watchdog' * watchdog}", robot, began, rig.ending().text)
                    robot.faults.link_cut = False
                    settle(rig)
                    if name == "obstacle":
                        gap, ending = (
                            robot.clearance(began),
                            rig.go(rig.navigator.unfinished().move),
                        )
                        passed = f"Clear by {robot.clearance(began):.2f} m"
                        print(f"    {gap:.2f} m short. {ending.text} {passed}")
            for _ in range(args.each):
                _start_afresh(robot)
                with subprocess.Popen([sys.executable, "-c", _DRIVER, robot.settings.url]) as sayso:
                    began = _cruise(robot, random)
                    sayso.kill()
                _report(f"killed{', watchdog' * watchdog}", robot, began)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("campaign", choices=["trips", "turns", "stops", "patrol"])
    parser.add_argument("maps", nargs="*", type=Path, metavar="MAP")
    parser.add_argument("--controller", action="append", choices=CONTROLLERS)
    parser.add_argument("--each", type=int, help="default: 10 trips a map, or 2 of each stop")
    parser.add_argument("--zones", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.each = args.each or (10 if args.campaign == "trips" else 2)
    gc.freeze()  # as the app does: a full collection would look like a silent robot
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        for controller in args.controller or CONTROLLERS:
            print(controller, flush=True)
            campaigns = {"trips": trips, "turns": turns, "stops": stops, "patrol": patrol}
            campaigns[args.campaign](controller, args)


if __name__ == "__main__":
    main()
