"""Plays one recorded attempt of the challenge, on the map or on the table."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.challenge.recording import Attempt, Frame
from app.widgets.background import Background
from app.widgets.map.map_view import MapView
from app.widgets.plain import plain_label
from core.base.route import Route
from core.dispatch.arm_views import Ghosts

if TYPE_CHECKING:
    from adapters.mujoco_arm.view.shot import Shot
    from app.widgets.arm.scene_view import SceneView

_LONGEST_S, _FASTEST = 15.0, 3.0
_RETRY_MS = 500
_AFTER_REST = "The table is drawn once your own robot is at rest."


def speed_for(attempt: Attempt) -> int:
    seconds = sum(frame.seconds for frame in attempt.frames)
    return round(min(max(seconds / _LONGEST_S, 1), _FASTEST))


class Playback(QStackedWidget):
    shown = Signal(object)  # a Frame
    ended = Signal()

    def __init__(self, at_rest: Callable[[], bool]) -> None:
        """`at_rest` is about the robots in the window."""
        super().__init__()
        self.map: MapView | None = None
        self.table: SceneView | None = None
        self.note = plain_label("Starting…", "muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self.note)
        self._at_rest, self._background = at_rest, Background(self)
        self._attempt: Attempt | None = None
        self._index = 0
        self._loading = False
        self.timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.step)

    def play(self, attempt: Attempt) -> None:
        self._attempt, self._index = attempt, -1
        if floor := attempt.site.floor:
            if self.map is None:
                self.map = MapView(floor)
                self._add_picture(self.map)
            self.setCurrentWidget(self.map)
        self.step()

    def step(self) -> None:
        attempt = self._attempt
        assert attempt
        self.timer.stop()
        if attempt.site.table and not self._show_table(attempt):
            self.timer.start(_RETRY_MS)
        elif self._index + 1 < len(attempt.frames):
            self._index += 1
            frame = attempt.frames[self._index]
            self._draw_base(frame, attempt.frames[: self._index + 1])
            self.timer.start(round(1000 * frame.seconds / speed_for(attempt)))
            self.shown.emit(frame)
        else:
            self.ended.emit()

    def _draw_base(self, frame: Frame, so_far: tuple[Frame, ...]) -> None:
        if self.map and frame.pose:
            route = frame.preview if isinstance(frame.preview, Route) else None
            self.map.show_base(frame.pose)
            self.map.show_obstacles(frame.obstacles)
            self.map.show_route(route, frame.verdict)
            self.map.show_track(np.array([(f.pose.x, f.pose.y) for f in so_far if f.pose]))

    def _show_table(self, attempt: Attempt) -> bool:
        """Making the renderer holds up the Stop key, so it waits for the robots to be at rest."""
        self.setCurrentWidget(self.table or self.note)
        if not (self.table or self._loading):
            self._loading = self._at_rest()
            self.note.setText("Starting…" if self._loading else _AFTER_REST)
            if self._loading:
                self._background.run(lambda: _warm_up(attempt), lambda _: self._add_table())
        return self.table is not None

    def _add_table(self) -> None:
        from app.widgets.arm.scene_view import SceneView

        def shot() -> "Shot":
            assert self._attempt
            return _shot(self._attempt, max(self._index, 0))

        self.table = SceneView(shot)
        self.table.frames.start()
        self._add_picture(self.table)

    def _add_picture(self, view: QWidget) -> None:
        """There is nothing to point at in a recording."""
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        view.setAccessibleDescription("")
        self.addWidget(view)


def _warm_up(attempt: Attempt) -> None:
    import app.widgets.arm.scene_view  # noqa: F401
    from adapters.mujoco_arm.view.picture import warm_up

    warm_up(_shot(attempt, 0)).exception()  # the view reports any failure


def _shot(attempt: Attempt, index: int) -> "Shot":
    from adapters.mujoco_arm.view.shot import Shot

    frame, table = attempt.frames[index], attempt.site.table
    assert frame.arm
    assert table
    return Shot(frame.arm, table, frame.preview if isinstance(frame.preview, Ghosts) else Ghosts())
