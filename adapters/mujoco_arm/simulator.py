"""An arm and its table, in MuJoCo."""

import itertools
import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

import mujoco
import numpy as np

from adapters.mujoco_arm import rehearsal
from adapters.mujoco_arm.model import arm_model
from adapters.mujoco_arm.world import World
from core.arm.follower import Follower
from core.arm.robot_models import robot_model
from core.arm.scene import MAX_OBJECTS, OBJECT_SIZES_M, Scene, SceneObject, Spot, scene_of
from core.arm.state import ArmState
from core.errors import InputError
from core.geometry import Floats
from core.names import name_key
from core.site import Event, Shape, Table
from core.tabletop.ik_selection import rest_posture
from core.tabletop.regions import free_spots

_CARRIED_S = 0.2  # off its support for so long, an object counts as carried
_LET_GO_M = 0.0005


class ArmSimulator:
    """An arm's `Physics`. Objects can be added, removed and pushed at any time, from any thread."""

    state: ArmState  # the truth; the same object for as long as nothing moves

    def __init__(self, table: Table, seed: int = 0, posture: Floats | None = None) -> None:
        """Without a `posture` to start in, the arm starts at rest, clear of the objects."""
        self._posture = posture
        self.model = robot_model(table)
        self._lag_s = arm_model(self.model).lag_s
        self._seed = seed
        self._lock = threading.RLock()
        self.reset(table)

    def reset(self, table: Table) -> None:
        scene = scene_of(table.objects)
        joints = self._posture
        if joints is None:
            joints = rest_posture(self.model, scene, table.zones)
        with self._lock:
            self._table = table
            self._world, self.servo = (
                World(self.model, scene.items, joints),
                Follower(joints, self.model.gripper.max_opening, self._lag_s),
            )
            self._arm_moving = self._will_drop = False
            self._carried_s = 0.0
            self._measure()

    @property
    def moving(self) -> bool:
        return self.servo.busy or self._arm_moving

    def stands(self, items: Sequence[SceneObject]) -> bool:
        return rehearsal.stands(items, self.model.table_top, self._seed)

    def advance(self, seconds: float) -> None:
        with self._lock:
            if self.state.age_s == 0 and not self._world.step(self._set_points(seconds), seconds):
                return
            self._measure(seconds)

    def drive(
        self, set_points: Floats, stiffnesses: Floats, max_torques: Floats, seconds: float
    ) -> None:
        """In place of `advance`, for servos that are controlled from outside."""
        with self._lock:
            self._world.tune(stiffnesses, max_torques)
            if self._world.step(set_points, seconds):
                self._measure(seconds)

    @property
    def torques(self) -> Floats:
        with self._lock:
            return np.array(self._world.data.actuator_force)

    def true_objects(self) -> dict[str, dict[str, float | bool]]:
        return {
            item.name: dict(zip("xyz", item.position, strict=True), upright=item.upright)
            for item in self.state.scene.items
        }

    def geoms(self) -> tuple[tuple[SceneObject, ...], mujoco.MjModel, Floats, Floats]:
        """For a camera to draw: the objects, the model, and its geoms' positions and rotations."""
        with self._lock:
            model, data = self._world.model, self._world.data
            rotations = data.geom_xmat.reshape(-1, 3, 3).copy()
            return self.state.scene.items, model, data.geom_xpos.copy(), rotations

    def fire(self, event: Event) -> None:
        """Events that concern the base are ignored, as is a push of what has been removed."""
        with self._lock:
            self._will_drop |= event.drop
            names = [name_key(item.name) for item in self.state.scene.items]
            if event.push and name_key(event.push.object) in names:
                self.push(event.push.object, event.push.x, event.push.y)

    def knock_out_load(self) -> bool:
        """At once, where an event waits for a load. Whether there was one."""
        with self._lock:
            if held := self.state.scene.held is not None:
                self.servo.opening = self.model.gripper.max_opening
            return held

    def clear_faults(self) -> None:
        self._will_drop = False

    def add(
        self,
        shape: Shape,
        color: str,
        size: float = 0.05,
        spot: Spot | None = None,
        name: str | None = None,
    ) -> SceneObject:
        """Without a spot it goes to a free one, and without a name it is called what it is."""
        with self._lock:
            scene = self.state.scene
            if len(scene.items) >= MAX_OBJECTS:
                raise InputError(f"The table holds {MAX_OBJECTS} objects at most.")
            least, most = OBJECT_SIZES_M
            if not least <= size <= most:
                raise InputError(f"An object's size must be from {least:g} to {most:g} m.")
            item = SceneObject(
                _new_name(scene, name, f"{color} {shape}"), shape, color, size, (0, 0, 0)
            )
            middle, zones = self.model.table_top.middle, self._table.zones
            spot = spot or next(free_spots(self.model, item, middle, scene.standing, zones), None)
            if spot is None:
                raise InputError("There is no room on the table for another object.")
            _check(spot)
            self._world.furnish([*scene.items, item.standing_at(spot)])
            self._set_down(item, spot)
            return self.state.scene[item.name]

    def remove(self, name: str) -> None:
        with self._lock:
            scene = self.state.scene
            self._world.furnish(scene.without([scene.find(name).name]).items)
            self._measure()

    def push(self, name: str, x: float, y: float) -> None:
        """A person's hand moves the object there: onto what stands there, and clear of the arm."""
        with self._lock:
            _check((x, y))
            self._set_down(self.state.scene.find(name), (x, y))

    def _set_down(self, item: SceneObject, spot: Spot) -> None:
        others = self.state.scene.without([item.name]).standing
        for near in _spiral(spot):
            under = [o for o in others if math.dist(o.spot, near) < (o.size + item.size) / 2]
            height = max((other.top for other in under), default=0.0) + _LET_GO_M
            if self._world.set_down(item.standing_at(near, height, item.yaw)):
                break
        self._measure()

    def _set_points(self, seconds: float) -> Floats:
        held = self.state.scene.held
        carried = held is not None and self._world.in_the_air(held)
        self._carried_s = self._carried_s + seconds if carried else 0.0
        if self._will_drop and self._carried_s >= _CARRIED_S:
            self._will_drop, self.servo.opening = False, self.model.gripper.max_opening
        return self.servo.advance(seconds)

    def _measure(self, seconds: float = 0.0) -> None:
        state = self._world.measure()
        self._arm_moving = state is not None and self._world.arm_moving
        self.state = state or replace(self.state, age_s=self.state.age_s + seconds)


def _check(spot: Spot) -> None:
    if not all(abs(value) <= 100 for value in spot):
        raise InputError("That spot is nowhere near the table.")


def _spiral(centre: Spot) -> Iterator[Spot]:
    """Spots at ever greater distances, about a centimetre apart."""
    for count in itertools.count():
        radius, heading = 0.006 * math.sqrt(count), count * math.pi * (3 - math.sqrt(5))
        yield centre[0] + radius * math.cos(heading), centre[1] + radius * math.sin(heading)


def _new_name(scene: Scene, wanted: str | None, plain: str) -> str:
    taken = {name_key(item.name) for item in scene.items}
    if wanted and name_key(wanted) in taken:
        raise InputError(f"There is already an object called '{wanted}'.")
    numbered = (f"{plain} {number}" for number in itertools.count(2))
    names = itertools.chain([wanted or plain], numbered)
    return next(name for name in names if name_key(name) not in taken)
