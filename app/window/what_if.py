"""The faults that the What if menu brings about in a simulation."""

from collections.abc import Callable
from functools import partial

import numpy as np

from app.runtime import Runtime
from core.base.route import Route
from core.dispatch.navigator import Navigator
from core.geometry import Pose
from core.site import Event, Intruder, Obstacle

_OBSTACLE_RADIUS_M = 0.15
_HAND_HEIGHT_M = 0.08
_OBSTACLE_AHEAD_M = 1.2  # room to be seen and to brake


def what_ifs(runtime: Runtime, tell: Callable[[str], None]) -> dict[str, Callable[[], None]]:
    """By the id of each menu entry. Empty for a real robot's base.

    `tell` gets the reason why one cannot happen now.
    """
    events: dict[str, Callable[[], Event]] = {}
    if runtime.sim_base and (navigator := runtime.navigator):
        events |= {
            "obstacle": lambda: Event(obstacle=_in_the_way(runtime, navigator)),
            "battery_low": lambda: Event(battery_v=_low_volts(navigator)),
            "battery_flat": lambda: Event(battery_v=navigator.floor.limits.battery_stop_v - 0.3),
            "lost": partial(Event, lost=True),
            "silence_laser": partial(Event, silence="laser"),
            "silence_pose": partial(Event, silence="pose"),
            "silence_battery": partial(Event, silence="battery"),
        }

    if runtime.sim_camera and runtime.arm:
        hand = Intruder("hand", *runtime.arm.arm.model.table_top.middle, z=_HAND_HEIGHT_M)
        events |= {
            "hand": partial(Event, intruder=hand),
            "camera_covered": partial(Event, camera="covered"),
            "camera_knocked": partial(Event, camera="knocked"),
        }

    def fire(event: Callable[[], Event]) -> None:
        runtime.fire(event())

    faults: dict[str, Callable[[], None]] = {n: partial(fire, e) for n, e in events.items()}
    if runtime.arm_parts and (emulator := runtime.arm_parts.emulator):
        faults["unplug"] = emulator.unplug
    elif arm := runtime.sim_arm:

        def drop() -> None:
            if arm.knock_out_load():
                runtime.note_event(Event(drop=True))
            else:
                tell("The gripper holds nothing. Try this while the arm carries something.")

        faults["drop"] = drop
    return faults | {"clear_faults": runtime.clear_faults} if faults else {}


def _low_volts(navigator: Navigator) -> float:
    """Near the top of the band, since the motors pull it down further."""
    limits = navigator.floor.limits
    return limits.battery_limit_v - 0.25 * (limits.battery_limit_v - limits.battery_stop_v)


def _in_the_way(runtime: Runtime, navigator: Navigator) -> Obstacle:
    """Further along the route if there is one, or else straight ahead."""
    snapshot, pose = runtime.dispatcher.snapshot, navigator.state.pose
    prompt = snapshot.question.prompt if snapshot.question else snapshot.running
    ahead_m = _OBSTACLE_AHEAD_M + navigator.floor.limits.length / 2
    spot = pose.compose(Pose(ahead_m, 0))
    if prompt and isinstance(route := prompt.preview, Route):
        gaps = np.linalg.norm(route.poses[:, :2] - (pose.x, pose.y), axis=1)
        here = int(gaps.argmin())
        if len(beyond := np.flatnonzero(gaps[here:] >= ahead_m)):
            spot = Pose(*route.poses[here + beyond[0]].tolist())
    return Obstacle(spot.x, spot.y, _OBSTACLE_RADIUS_M)
