"""An arm's `Perception` from a camera. It is given pixels and joint angles, and nothing else."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core.arm.collision_checking import AttachedObject, arm_spheres
from core.arm.interfaces import JointState, Observation
from core.arm.robot_model import RobotModel
from core.arm.scene import Scene, SceneObject
from core.perception.camera import Calibration, Camera, Frame
from core.perception.obstacles import Obstacles
from core.perception.reading import COVERED, Expectation, Reader, Reading
from core.perception.tracking import Tracker

SILENT = "the camera has gone silent"
FROZEN = "the camera's picture has frozen"
_STALE_S = 0.45
_TIMING_S = 0.04  # how well the moment of a frame is known
_STILL_S = 0.25
_HISTORY = 60  # ticks


@dataclass(frozen=True, eq=False)
class _Moment:
    time_s: float
    joints: JointState
    load: AttachedObject | None


@lru_cache(maxsize=4)  # it is asked for several times in a tick
def _carried(model: RobotModel, load: AttachedObject, joints: tuple[float, ...]) -> SceneObject:
    return load.item.at_pose(model.tool_pose(joints) @ load.in_tool)


class CameraPerception:
    _latest: tuple[Observation, AttachedObject | None]  # one value, as other threads read it

    def __init__(
        self,
        model: RobotModel,
        camera: Camera,
        calibration: Calibration,
        reader: Reader,
        joints: Callable[[], JointState],
        worker: Executor | None = None,
    ) -> None:
        """Without a `worker`, frames are read within the tick, so that a seeded run repeats."""
        self.calibration = calibration
        self.frame: Frame | None = None  # the latest, for a person to look at
        self.objection: str | None = None  # a fault that stands whatever is seen
        self._model, self._camera, self._reader = model, camera, reader
        self._joints, self._worker = joints, worker
        self._history: deque[_Moment] = deque(maxlen=_HISTORY)
        self._pending: tuple[Future[Reading], _Moment, Expectation] | None = None
        self._time_s = self._fresh_s = 0.0
        self._fault: str | None = None
        self._repeating = self._forgetting = False
        self._begin()

    @property
    def observation(self) -> Observation:
        seen, load = self._latest
        if load is None:
            return seen
        item = _carried(self._model, load, self._joints().joints)
        return replace(seen, scene=replace(seen.scene.with_item(item), held=item.name))

    def forget(self) -> None:
        self._forgetting = True
        self._latest = replace(self._latest[0], scene=Scene(), settled=False), None

    def advance(self, seconds: float) -> None:
        """A step of the control loop."""
        self._time_s += seconds
        if self._forgetting:
            self._begin()
        joints = self._joints()
        self._tracker.feel(joints, self._time_s)
        self._history.append(_Moment(self._time_s, joints, self._tracker.load))
        if self._pending is None and (frame := self._camera.take()):
            self._start(frame)
        if self._pending and self._pending[0].done():
            (reading, moment, expected), self._pending = self._pending, None
            self._take_in(reading.result(), moment, expected)
        age_s, fault = self._time_s - self._fresh_s, self._fault
        if age_s > _STALE_S and not (self._repeating and fault == COVERED):
            fault = FROZEN if self._repeating else self._camera.trouble or SILENT
        # Waiting would not mend a fault, so that counts as settled.
        settled = fault is not None or (self._at_rest and joints.settled)
        fault = fault or self.objection
        seen = Observation(self._tracker.scene, settled, age_s, self._obstacles.outlines, fault)
        self._latest = seen, self._tracker.load

    def _begin(self) -> None:
        self._tracker = Tracker(self._model, self.calibration.error_m)
        self._obstacles = Obstacles(self.calibration)
        self._tracker.moved_s = self._began_s = self._time_s
        self._pending, self._forgetting, self._at_rest = None, False, False
        self._latest = Observation(Scene(), False, math.inf), None

    def _start(self, frame: Frame) -> None:
        last, self.frame = self.frame, frame
        # A live sensor never gives the same picture twice.
        self._repeating = last is not None and np.array_equal(last.color, frame.color)
        taken_s = self._time_s - frame.age_s
        if self._repeating or taken_s < self._began_s:
            return
        moments = [self._at(taken_s + shift) for shift in (0.0, -_TIMING_S, _TIMING_S)]
        moment, postures = moments[0], np.array([one.joints.joints for one in moments])
        arm, *around = arm_spheres(
            self._model, postures, np.array([m.joints.opening for m in moments])
        )
        blur = np.linalg.norm(np.array(around) - arm, axis=2).max(axis=0)
        held = moment.load
        load = (
            self._tracker.sighting(_carried(self._model, held, moment.joints.joints))
            if held
            else None
        )
        expected = Expectation(self._tracker.besides(held), load, arm, blur)
        if self._worker:
            reading = self._worker.submit(self._reader.read, frame, expected)
        else:
            reading = Future()
            reading.set_result(self._reader.read(frame, expected))
        self._pending = reading, replace(moment, time_s=taken_s), expected

    def _at(self, time_s: float) -> _Moment:
        return min(self._history, key=lambda moment: abs(moment.time_s - time_s))

    def _take_in(self, reading: Reading, moment: _Moment, expected: Expectation) -> None:
        self._fresh_s, self._fault, tracker = moment.time_s, reading.fault, self._tracker
        if reading.fault:
            return
        if load := expected.load and reading.seen.get(expected.load.item.name):
            tracker.correct_load(load, self._model.tool_pose(moment.joints.joints))
        self._obstacles.update(tracker.update(reading, moment.time_s), reading)
        self._at_rest = moment.joints.settled and moment.time_s - tracker.moved_s >= _STILL_S
