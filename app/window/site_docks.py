"""The docks of one site. A robot that the site lacks has none."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton

from app.runtime import Runtime
from app.widgets.dock import Dock
from app.widgets.history.safety_log import SafetyLog
from app.widgets.layouts import button
from app.widgets.map.goal_view import HOW_TO_AIM
from app.widgets.map.live_map import LiveMap
from app.widgets.task_panel import TaskPanel
from app.window.menus import LOG_MENU, ROBOT_MENU
from core.dispatch.results import Snapshot

if TYPE_CHECKING:
    from app.widgets.arm.arm_view import ArmView
    from app.widgets.arm.table_camera import TableCamera
    from app.widgets.robot.camera_panel import CameraPanel

_MENUS = {"Safety log": LOG_MENU, "Robot": ROBOT_MENU}


def import_widgets_for(runtime: Runtime) -> None:
    """Some bring an SDK with them, which is slow: call this first, off the UI thread."""
    if runtime.arm:
        import app.widgets.arm.arm_view
        from adapters.mujoco_arm.view import picture, shot

        if runtime.real:  # made later, the renderer could hold up a Stop for 0.1 s
            picture.warm_up(shot.Shot(runtime.arm.state, runtime.arm.table)).exception()
    if runtime.sight:
        import app.widgets.arm.table_camera
    if runtime.site_file.ros:
        import app.widgets.robot.camera_panel
        import app.widgets.robot.robot_panel  # noqa: F401


class SiteDocks:
    def __init__(self, runtime: Runtime) -> None:
        self.all: list[Dock] = []
        self.map: LiveMap | None = None
        self.arm: ArmView | None = None
        self.camera: CameraPanel | None = None
        self.table_camera: TableCamera | None = None
        self._calibrates = bool(runtime.sight and runtime.sight.live)
        self._question_id = 0
        self.log = log = SafetyLog(runtime)
        if runtime.navigator:
            self.map = LiveMap(runtime)
            self.all.append(_map_dock(self.map))
            log.decision_chosen.connect(self.map.show_past)
        if runtime.arm:
            from app.widgets.arm import arm_view

            self.arm = arm_view.ArmView(runtime)
            self.all.append(_arm_dock(self.arm))
            log.decision_chosen.connect(self.arm.show_past)
        if runtime.sight:
            from app.widgets.arm import table_camera

            self.table_camera = view = table_camera.TableCamera(runtime)
            calibrate = partial(_control, "Calibrate", "Calibrate the camera", view.calibrate)
            controls = [calibrate()] if self._calibrates else []
            self.all.append(Dock("Table camera", view, view.state, *controls, margin=3))
        if runtime.real and (ros := runtime.site_file.ros) and ros.topics.camera:
            from app.widgets.robot import camera_panel

            self.camera = camera = camera_panel.CameraPanel(ros.url, ros.resolve(ros.topics.camera))
            self.all.append(dock := Dock("Camera", camera, camera.state, camera.switch, margin=3))
            camera.turned_on.connect(dock.reveal)
        self.all.append(log_dock := Dock("Safety log", log, log.now_button))
        log.export_opened.connect(log_dock.reveal)
        if runtime.navigator and runtime.navigator.base.real:
            from adapters.ros.base import RosBase
            from app.widgets.robot.robot_panel import RobotPanel

            assert isinstance(runtime.navigator.base, RosBase)
            self.all.append(Dock("Robot", RobotPanel(runtime.navigator.base.link)))
        self.task = TaskPanel(runtime)
        self.all.append(task_dock := Dock("Task", self.task, self.task.progress))
        self.task.began.connect(partial(task_dock.reveal_unless_over, self.all[0]))
        if self.arm:
            self.task.object_chosen.connect(self.arm.view.choose)

    def start_drawing(self) -> None:
        if self.arm:
            self.arm.view.frames.start()

    def own_actions(self) -> dict[str, list[QAction]]:
        """What the docked widgets bring along, by menu."""
        actions: dict[str, list[QAction]] = {}
        for dock in self.all:
            if menu := _MENUS.get(dock.objectName()):
                actions.setdefault(menu, []).extend(dock.body.actions())
        return actions

    def commands(self) -> dict[str, Callable[[], object]]:
        commands: dict[str, Callable[[], object]] = {
            f"go_to_{dock.objectName().lower().replace(' ', '_')}": dock.focus_body
            for dock in self.all
            if dock.body is not self.camera
        }
        if self.camera:
            commands["camera"] = self.camera.toggle
        if self.table_camera and self._calibrates:
            commands["calibrate"] = self.table_camera.calibrate
        if self.map:
            view = self.map.view
            zooms = {"map_in": partial(view.zoom, 1), "map_out": partial(view.zoom, -1)}
            commands |= {"map_fit": view.fit, **zooms}
            commands["map_goal"] = partial(_in_turn, commands["go_to_map"], self.map.begin_aiming)
        if self.arm:
            commands |= self.arm.commands()
            commands["table_move"] = partial(_in_turn, commands["go_to_arm"], self.arm.begin_moving)
        return commands

    def how_to_point(self) -> list[str]:
        ways = [f"Robot > Point to a goal. {HOW_TO_AIM}"] if self.map else []
        if self.arm:
            from app.widgets.arm.scene_view import HOW_TO_MOVE

            ways.append(f"Drag an object, or use Table > Have the arm move it. {HOW_TO_MOVE}")
        return ways

    def show_snapshot(self, snapshot: Snapshot) -> None:
        """A new question brings its robot's view to the front, and every view to the present."""
        self.task.show_snapshot(snapshot)
        if self.map:
            self.map.show_snapshot(snapshot)
        question = snapshot.question
        if question and question.id != self._question_id:
            self._question_id = question.id
            self.log.back_to_now()
            wanted = self.map if question.prompt.robot == "base" else self.arm
            for dock in self.all:
                if dock.body is wanted:
                    dock.reveal()

    def shutdown(self) -> None:
        for dock in self.all:
            if shutdown := getattr(dock.body, "shutdown", None):
                shutdown()


def _in_turn(*steps: Callable[[], object]) -> None:
    for step in steps:
        step()


def _map_dock(live: LiveMap) -> Dock:
    view = live.view
    controls = (
        _control("Go to", "Point to a goal for the base", live.begin_aiming),
        _control("−", "Zoom out", partial(view.zoom, -1)),
        _control("+", "Zoom in", partial(view.zoom, 1)),
        _control("Fit", "Show the whole map", view.fit),
    )
    return Dock("Map", live, live.readings, *controls, margin=3)


def _arm_dock(arm: "ArmView") -> Dock:
    def show_layouts() -> None:
        arm.layout_menu.popup(layouts.mapToGlobal(layouts.rect().bottomLeft()))

    if not arm.simulated:
        return Dock("Arm", arm, arm.when, margin=3)
    layouts = _control("Layout", "Choose a layout for the table", show_layouts)
    add = _control("Add", "Add an object", arm.ask_what_to_add)
    reset = _control("Reset", "Reset the table", arm.reset_table)
    return Dock("Arm", arm, arm.when, layouts, add, reset, margin=3)


def _control(text: str, name: str, run: Callable[[], object]) -> QPushButton:
    control = button(text, run, "link")
    control.setAccessibleName(name)
    control.setToolTip(name)
    return control
