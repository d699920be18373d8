"""The map of the running site: the base as measured, and the route that is asked or approved."""

import math
from collections import deque

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from app.runtime import Runtime
from app.widgets.layouts import column
from app.widgets.map.goal_view import GoalMapView
from app.widgets.plain import plain_label, set_tone
from core.base.route import Route
from core.base.state import BaseState
from core.dispatch.job import JobRun
from core.dispatch.journal import Decision
from core.dispatch.results import Snapshot
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Verdict
from core.geometry import Floats, wrap_angle
from core.site import Site

_MOVING_MS, _RESTING_MS = 50, 250
_TRAIL_STEP_M, _TRAIL_POINTS = 0.1, 3000
_SAME_GOAL_M = 0.3
# Anything smaller is sensor noise, and not worth a repaint while the base is at rest.
_NOISE_M, _NOISE_RAD, _LASER_NOISE_M = 0.04, 0.05, 0.12


class LiveMap(QWidget):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        assert runtime.navigator
        self._runtime, self._navigator = runtime, runtime.navigator
        self._snapshot = Snapshot()
        self._route: Route | None = None
        self._trip: tuple[Route | None, Verdict | None] | None = None  # of a job, as drawn
        self._laser: Floats = np.empty((0, 2))
        self._trail: deque[tuple[float, float]] = deque(maxlen=_TRAIL_POINTS)
        self._in_the_past = False
        self.view = GoalMapView(self._navigator.floor)
        self.readings = plain_label(role="small")
        self.setLayout(column(self.view))
        self._timer = QTimer(self, interval=_RESTING_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.refresh()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        prompt = snapshot.question.prompt if snapshot.question else snapshot.running
        route = prompt.preview if prompt and isinstance(prompt.preview, Route) else None
        if route is not self._route:
            self._route = route
            if route:
                self._trail.clear()
            if route or not self._in_the_past:
                self.show_past(None)
            if route:
                self.view.bring_into_view(route.poses[:, :2])
        self.view.takes_clicks = self._takes_clicks()
        self.refresh()

    def begin_aiming(self) -> None:
        if self._in_the_past:
            self.show_past(None)
        self.view.begin_aiming()

    def show_past(self, chosen: tuple[Site, Decision] | None) -> None:
        """A journalled decision as the gate saw it, or the present for None."""
        self._in_the_past, self._trip = False, None
        if chosen and chosen[0].floor and isinstance(chosen[1].situation, BaseSituation):
            self._in_the_past = True
            situation = chosen[1].situation
            self.view.set_floor(chosen[0].floor)
            self.view.show_base(situation.state.pose, situation.state.laser)
            self.view.show_route(situation.route, chosen[1].verdict)
            self.view.show_track(np.empty((0, 2)))
            self.view.show_obstacles(())
            self.readings.setText("A past decision")
        else:
            self.view.show_base(None)
            self.view.show_route(self._route, self._snapshot.verdict)
            self.view.show_track(np.array(self._trail))
        set_tone(self.readings, "limit" if self._in_the_past else "")
        self.view.takes_clicks = self._takes_clicks()
        self.refresh()

    def refresh(self) -> None:
        if self._in_the_past:
            return
        floor, state = self._navigator.floor, self._navigator.state
        if floor is not self.view.floor:
            self.view.set_floor(floor)
        if simulated := self._runtime.sim_base:
            self.view.show_obstacles(simulated.obstacles)
        laser = state.laser if state.laser_age_s <= floor.limits.max_age else state.laser[:0]
        if state.moving or self._differs(state, laser):
            self._laser = laser
            self.view.show_base(state.pose, laser)
        if self._route and self._snapshot.running:
            self._follow_job()
            self._extend_trail(state)
        self.readings.setText(_readings(state, floor.limits.max_age))
        interval = _MOVING_MS if state.moving else _RESTING_MS
        if interval != self._timer.interval():
            self._timer.setInterval(interval)

    def shutdown(self) -> None:
        self._timer.stop()

    def _takes_clicks(self) -> bool:
        """A click that only brings the window forward must not swap the question for another."""
        question, goal = self._snapshot.question, self.view.goal
        if self._in_the_past or self._snapshot.running:
            return False
        if question is None:
            return True
        end = self._route.legs[-1].end if self._route and not question.outside else None
        return bool(end and goal and end.distance_to(*goal) < _SAME_GOAL_M)

    def _follow_job(self) -> None:
        """Its present trip stands out. The verdict and the trail are that trip's alone."""
        run = self._navigator.last_trip
        if not (isinstance(run, JobRun) and run.route is self._route):
            return
        route, verdict = run.position.stage.route, self._snapshot.verdict
        if self._trip is None or route is not self._trip[0]:
            self._trail.clear()
            self.view.show_track(np.empty((0, 2)))
        elif verdict is self._trip[1]:
            return
        self._trip = route, verdict
        self.view.show_route(route, verdict, self._route)

    def _differs(self, state: BaseState, laser: Floats) -> bool:
        shown, pose = self.view.pose, state.pose
        if not math.isfinite(pose.x + pose.y + pose.yaw):
            return shown is not None
        return (
            shown is None
            or shown.distance_to(pose.x, pose.y) > _NOISE_M
            or abs(wrap_angle(shown.yaw - pose.yaw)) > _NOISE_RAD
            or laser.shape != self._laser.shape
            or bool((np.abs(laser - self._laser) > _LASER_NOISE_M).any())
        )

    def _extend_trail(self, state: BaseState) -> None:
        pose = state.pose
        if self.view.pose and (
            not self._trail or pose.distance_to(*self._trail[-1]) > _TRAIL_STEP_M
        ):
            self._trail.append((pose.x, pose.y))
            self.view.show_track(np.array(self._trail))


def _readings(state: BaseState, max_age_s: float) -> str:
    ages = {"position": state.pose_age_s, "laser": state.laser_age_s}
    if silent := [name for name, age in ages.items() if not age <= max_age_s]:
        return f"Silent: {', '.join(silent)}"
    return f"{abs(state.speed):.2f} m/s" if state.moving else ""
