"""`sayso standin`: a ROS robot to try Sayso against at a desk, with faults typed in."""

import argparse
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import yaml

from adapters.atomic_file import write_atomically
from adapters.paths import home_dir
from adapters.ros.settings import Distribution, RosSettings
from adapters.ros.standin.quirks import Quirks
from adapters.ros.standin.robot import StandIn
from adapters.site.load import build_site
from adapters.site.masks import MASK_KEYS
from adapters.site.nav2_map import load_map, load_mask, named_path
from adapters.site.yaml_file import YamlFile, read_yaml
from app.console import printable
from app.resources import DEMO_SITE
from core.geometry import Pose
from core.site import Event, Obstacle

_SUFFIX = " (stand-in)"
_CAMERA = "camera/image_raw/compressed"
_QUIRKS: dict[str, dict[str, Any]] = {
    "rpp": {"controller": "rpp"},
    "no-smoother": {"smoother": False},
    "two-checkers": {"goal_checkers": ("general_goal_checker", "precise_goal_checker")},
    "no-footprint": {"tells_footprint": False},
    "no-amcl": {"amcl": False},
    "no-battery": {"battery": "none"},
    "percent": {"battery": "percent", "battery_volts": False},
    "volts": {"battery": "volts_only"},
    "posts": {"posts": True},
    "no-twist": {"twist": False},
    "split-tf": {"split_tf_static": "always"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--site", default=argparse.SUPPRESS, help="default: the built-in demo")
    parser.add_argument("--distribution", choices=get_args(Distribution), default="jazzy")
    parser.add_argument("--port", type=int, default=9090, help="on 127.0.0.1; 0 picks a free one")
    parser.add_argument("--watchdog", action="store_true", help="as if the on-board node ran")
    parser.add_argument(
        "--quirk", action="append", default=[], choices=_QUIRKS, help="of its build"
    )
    parser.add_argument("--camera", action="store_true", help="with a view of the walls ahead")
    parser.add_argument("--keepout", type=Path, metavar="YAML", help="a mask that it publishes")
    parser.add_argument("--map", type=Path, metavar="YAML", help="its own, if not the site's")


def run(args: argparse.Namespace) -> int:
    file = read_yaml(Path(args.site or DEMO_SITE))
    if not file.root.value.get("map"):
        raise file.error((), "the stand-in needs a site with a 'map' to drive in")
    site_file = build_site(file)
    site, ros = site_file.site, site_file.ros.model_dump() if site_file.ros else None
    assert site.floor
    if args.camera and not (site_file.ros and site_file.ros.topics.camera):
        ros = (ros or {}) | {"topics": (ros or {}).get("topics", {}) | {"camera": _CAMERA}}
    quirks = {key: value for name in args.quirk for key, value in _QUIRKS[name].items()}
    grids = {"keepout_mask": (load_mask, args.keepout), "map": (load_map, args.map)}
    quirks |= {key: load(path)[0] for key, (load, path) in grids.items() if path}
    with StandIn(
        site.floor,
        site.simulation,
        args.distribution,
        port=args.port,
        ros=ros,
        watchdog=args.watchdog,
        quirks=Quirks(**quirks),
    ) as robot:
        faults = _faults(robot)
        path = _write_site(file, site.name, robot.settings)
        print(f"A {args.distribution} stand-in is listening at {robot.settings.url}.")
        print(f'In another terminal: sayso --site "{path}"')
        print(f"Type a fault and Enter: {', '.join(faults)}. Ctrl+C ends it.", flush=True)
        with suppress(KeyboardInterrupt):
            for word in filter(None, map(str.strip, sys.stdin)):
                if word in faults:
                    faults[word]()
                answer = "Done" if word in faults else f"Choose from {', '.join(faults)}, not"
                print(f"{answer}: {printable(word)}", flush=True)
            while True:  # in the background, with nothing to read
                time.sleep(1)
    return 0


def _faults(robot: StandIn) -> dict[str, Callable[[], None]]:
    def fault(**values: object) -> Callable[[], None]:
        return lambda: vars(robot.faults).update(values)

    def obstacle() -> None:
        ahead = robot.true_pose.compose(Pose(0.8, 0.0))
        robot.fire(Event(obstacle=Obstacle(ahead.x, ahead.y, 0.15)))

    return {
        "cut": fault(link_cut=True),
        "delay": fault(delay_s=0.15, jitter_s=0.05),
        "restart": robot.restart_bridge,
        "laser": lambda: robot.fire(Event(silence="laser")),
        "zeros": fault(laser="zeros"),
        "nulls": fault(laser="nulls"),
        "frozen": fault(laser="frozen"),
        "lost": lambda: robot.fire(Event(lost=True)),
        "battery": lambda: robot.fire(Event(battery_v=9.63)),
        "obstacle": obstacle,
        "nan": fault(nan_covariance=True),
        "abort": fault(no_control=True),
        "cramped": fault(no_room_ahead=True),
        "deaf": fault(cancels_lost=True),
        "speeding": fault(ignore_speed_limit=True),
        "runaway": fault(runaway=True),
        "docked": fault(docked=True),
        "camera": fault(camera="frozen"),
        "clear": robot.clear_faults,
    }


def _write_site(file: YamlFile, name: str, settings: RosSettings) -> Path:
    """The same site, with the stand-in as its robot."""
    given = file.root.value
    base = given.get("base") or {}
    ros: dict[str, Any] = (base.get("ros") or {}) | {"url": settings.url}
    if settings.topics.camera:
        ros["topics"] = (ros.get("topics") or {}) | {"camera": settings.topics.camera}
    values = {key: given[key] for key in ("version", "places", "zones", "routines") if key in given}
    values |= {
        "name": f"{name.removesuffix(_SUFFIX)}{_SUFFIX}",
        "map": str(named_path(file, given["map"]).resolve()),
        "base": base | {"ros": ros},
    }
    for key in filter(given.get, MASK_KEYS):
        entry = given[key] if isinstance(given[key], dict) else None
        whole = str(named_path(file, entry["file"] if entry else given[key]).resolve())
        values[key] = entry | {"file": whole} if entry else whole
    path = home_dir() / "standin.yaml"
    write_atomically(path, yaml.safe_dump(values, sort_keys=False, allow_unicode=True).encode())
    return path
