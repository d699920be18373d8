"""A depth camera in front of the simulated table."""

import math
from dataclasses import replace
from functools import cache

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from adapters.cameras.drawing import Drawing, Hull, directions
from adapters.cameras.intruders import Box, boxes
from adapters.cameras.sensor_noise import SensorNoise
from adapters.mujoco_arm.simulator import ArmSimulator
from adapters.mujoco_arm.view.colors import Rgb, rgb_of
from core.arm.robot_model import TableTop
from core.geometry import Floats
from core.perception.camera import Calibration, Frame
from core.perception.solids import BOX_CORNERS
from core.site import Event, Intruder

PERIOD_S, LATENCY_S = 0.1, 0.04
_WIDTH, _HEIGHT, _FOCAL = 400, 300, 320.0
_ELEVATION = math.radians(48)
_DISTANCE, _AIM = 1.05, 0.11  # from the table's middle and above it, as shares of its width
_ERROR_M, _ERROR_RAD = 0.0003, 0.0003  # of its calibration, along and about each axis
_STATED_ERROR_M = 0.001
_KNOCK_RAD = math.radians(2)
_ARM = (225, 226, 228)
_SMALLEST_GEOM_M = 0.006


def standard_mount(top: TableTop) -> Calibration:
    """It faces the arm and looks down on the whole table."""
    cos, sin, width = math.cos(_ELEVATION), math.sin(_ELEVATION), 2 * top.half_width
    pose = np.eye(4)
    pose[:3, :3] = np.transpose([(0, 1, 0), (sin, 0, -cos), (-cos, 0, -sin)])
    pose[:3, 3] = (*top.middle, _AIM * width) - _DISTANCE * width * pose[:3, 2]
    matrix = np.array([[_FOCAL, 0, (_WIDTH - 1) / 2], [0, _FOCAL, (_HEIGHT - 1) / 2], [0, 0, 1]])
    return Calibration(_WIDTH, _HEIGHT, matrix, pose, _STATED_ERROR_M)


class SimulatedCamera:
    """It really stands a little off where its `calibration` says, as any camera does."""

    trouble = None
    _fault: str | None
    _intruders: list[tuple[Intruder, float]]  # and when each came

    def __init__(self, simulator: ArmSimulator, seed: int) -> None:
        self._simulator, self._top = simulator, simulator.model.table_top
        self._rng = rng = np.random.default_rng(seed)
        self.calibration = standard_mount(self._top)
        self._mounted = _moved(
            self.calibration, rng.normal(0, _ERROR_M, 3), rng.normal(0, _ERROR_RAD, 3)
        )
        self._noise = SensorNoise(self._mounted, rng)
        self._hulls: tuple[object, dict[int, Hull]] = None, {}
        self._time_s, self._due_s = 0.0, 0.0
        self._exposed: tuple[float, Frame] | None = None
        self._last: Frame | None = None
        self._shown: object = None
        self.clear_faults()

    @property
    def intruders(self) -> list[Box]:
        now = self._time_s
        return [box for one, at in self._intruders for box in boxes(one, self._top, now - at)]

    def fire(self, event: Event) -> None:
        if event.silence == "camera":
            self._fault = "silent"
        elif event.camera == "knocked":
            axis = self._rng.normal(size=3)
            self.move(np.zeros(3), _KNOCK_RAD * axis / np.linalg.norm(axis))
        elif event.camera:
            self._fault = event.camera
        elif event.intruder:
            self._intruders = [*self._intruders, (event.intruder, self._time_s)]

    def move(self, shift: Floats, turn: Floats) -> None:
        """From where it was mounted; `turn` is a rotation vector."""
        self._table = Drawing.of_table(_moved(self._mounted, shift, turn), self._top)

    def clear_faults(self) -> None:
        self._fault = None
        self._intruders = []
        self._table = Drawing.of_table(self._mounted, self._top)

    def advance(self, seconds: float) -> None:
        self._time_s += seconds
        if self._time_s >= self._due_s - 1e-6 and self._fault != "silent":
            self._due_s = self._time_s + PERIOD_S
            if self._fault != "frozen" or self._last is None:
                self._draw()
                self._last = Frame(*self._noise.frame(), age_s=0.0)
            self._exposed = self._time_s, self._last

    def take(self) -> Frame | None:
        if self._exposed is None or (age_s := self._time_s - self._exposed[0]) < LATENCY_S - 1e-6:
            return None
        frame, self._exposed = self._exposed[1], None
        return replace(frame, age_s=age_s)

    def _draw(self) -> None:
        """Unless the last drawing still holds, to a tenth of a millimetre."""
        items, model, positions, rotations = self._simulator.geoms()
        table, intruders, covered = self._table, self.intruders, self._fault == "covered"
        places = np.vstack(
            [positions, rotations.reshape(-1, 3) / 10, *(b.position for b in intruders)]
        )
        shown = table, model, covered, places.round(4).tobytes()
        if shown == self._shown:
            return
        self._shown, drawing = shown, table.copy()
        if self._hulls[0] is not model:
            self._hulls = model, _arm_hulls(model)
        for geom, hull in self._hulls[1].items():
            drawing.add_hull(hull, positions[geom], rotations[geom])
        for box in intruders:
            drawing.add_hull(_box(box.halves, box.rgb), box.position, box.rotation)
        for item in items:
            drawing.add_object(item, rgb_of(item.color))
        if covered:
            drawing.color[:], drawing.depth[:] = 8, 0.01
        self._noise.show(drawing.color, drawing.depth)


def _moved(lens: Calibration, shift: Floats, turn: Floats) -> Calibration:
    pose = lens.pose.copy()
    pose[:3, :3] = Rotation.from_rotvec(turn).as_matrix() @ pose[:3, :3]
    pose[:3, 3] += shift
    return replace(lens, pose=pose)


@cache
def _box(halves: tuple[float, float, float], rgb: Rgb) -> Hull:
    return Hull.of(BOX_CORNERS * halves, rgb)


def _arm_hulls(model: mujoco.MjModel) -> dict[int, Hull]:
    """The solids that the physics gives the arm, which is the first tree of bodies."""
    of_arm = model.body_rootid[model.geom_bodyid] == 1
    geoms = np.flatnonzero(of_arm & (model.geom_rbound > _SMALLEST_GEOM_M)).tolist()
    return {geom: Hull.of(_points(model, geom), _ARM) for geom in geoms}


def _points(model: mujoco.MjModel, geom: int) -> Floats:
    kind, size, kinds = model.geom_type[geom], model.geom_size[geom], mujoco.mjtGeom
    if kind == kinds.mjGEOM_MESH:
        mesh = model.geom_dataid[geom]
        first = model.mesh_vertadr[mesh]
        return np.array(model.mesh_vert[first : first + model.mesh_vertnum[mesh]], float)
    if kind == kinds.mjGEOM_BOX:
        return np.asarray(BOX_CORNERS * size)
    ball = directions(30)
    if kind == kinds.mjGEOM_CYLINDER:
        ball = np.array([(np.cos(turn), np.sin(turn), 0) for turn in np.arange(12) * np.pi / 6])
    return np.vstack([size[0] * ball + (0, 0, end * size[1]) for end in (-1, 1)])
