"""The arm of the running site, and what a person's hand may do to its table."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from adapters.mujoco_arm.simulator import ArmSimulator
from adapters.mujoco_arm.view.camera import Camera
from adapters.mujoco_arm.view.shot import Shot
from app.runtime import Runtime
from app.widgets.arm.add_dialog import AddDialog
from app.widgets.arm.scene_view import SceneView
from app.widgets.background import Background
from app.widgets.layouts import column, named
from app.widgets.plain import menu_text, plain_label
from core.arm.robot_models import robot_model
from core.arm.scene import SceneObject
from core.arm.state import ArmState
from core.dispatch.arm_views import Ghosts
from core.dispatch.journal import Decision, Record
from core.errors import InputError
from core.gate.arm_situation import ArmSituation
from core.names import the
from core.site import Shape, Site
from core.tabletop.regions import free_spots

_SHOVE_M = 0.08


class ArmView(QWidget):
    told = Signal(str)  # what became of a change to the table

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        assert runtime.arm
        self._runtime, self._arm = runtime, runtime.arm
        self.simulated = runtime.sim_arm is not None
        self._background = Background(self)
        self._layout = 0
        self._past: Shot | None = None
        self.when = plain_label(role="small", tone="limit")
        self.view = SceneView(self._shot)
        if self.simulated:
            self.view.pushed.connect(self._push)
            self.view.removed.connect(self._remove)
        self.layout_menu = named(QMenu(self), "Layouts")
        self.layout_menu.aboutToShow.connect(self._list_layouts)
        self.setLayout(column(self.view))

    def commands(self) -> dict[str, Callable[[], object]]:
        by_hand: dict[str, Callable[[], object]] = {
            "table_layout": lambda: self.lay_out(self._layout + 1),
            "table_add": self.ask_what_to_add,
            "table_push": partial(self._with_chosen, self._shove),
            "table_remove": partial(self._with_chosen, lambda item: self._remove(item.name)),
        }
        return {
            **(by_hand if self.simulated else {}),
            "table_reset": self.reset_table,
            "table_choose": self.view.choose_next,
            "arm_home": partial(self.view.look, Camera()),
            "arm_out": partial(self.view.zoom, -1),
            "arm_in": partial(self.view.zoom, 1),
        }

    def begin_moving(self) -> None:
        self.show_past(None)
        self._with_chosen(self.view.begin_moving)

    def reset_table(self) -> None:
        def reset() -> str:
            self._arm.reset()
            return "The table is reset." if self.simulated else "I have looked at the table afresh."

        self._change(reset)

    def lay_out(self, number: int) -> None:
        """After the last layout comes the first again."""

        def lay_out() -> str:
            layouts = list(self._arm.layouts.items())
            name, layout = layouts[number % len(layouts)]
            self._arm.reset(layout)
            self._layout = number % len(layouts)
            return f"Layout: {name}."

        self._change(lay_out)

    def ask_what_to_add(self) -> None:
        dialog = self.window().findChild(AddDialog)
        if dialog is None:
            dialog = AddDialog(self.window(), self._arm.state.scene)
            dialog.chosen.connect(self._add)
        dialog.show()
        dialog.activateWindow()

    def show_past(self, chosen: tuple[Site, Decision] | None) -> None:
        """A journalled decision as the gate saw it, or the present for None."""
        self._past = _shot_of(*chosen) if chosen else None
        self.when.setText("A past decision" if self._past else "")

    def shutdown(self) -> None:
        self.view.frames.stop()
        self._background.wait()

    def _shot(self) -> Shot:
        return self._past or Shot(self._arm.state, self._arm.table, asked_ghosts(self._runtime))

    @property
    def _simulator(self) -> ArmSimulator:
        assert self._runtime.sim_arm
        return self._runtime.sim_arm

    def _true_name(self, name: str) -> str:
        """A camera gives names of its own."""
        seen, items = self._arm.state.scene.find(name), self._simulator.state.scene.items
        return min(items, key=lambda i: math.dist(i.position, seen.position), default=seen).name

    def _list_layouts(self) -> None:
        self.layout_menu.clear()
        for number, name in enumerate(self._arm.layouts):
            action = self.layout_menu.addAction(menu_text(name), partial(self.lay_out, number))
            action.setCheckable(True)
            action.setChecked(number == self._layout)

    def _with_chosen(self, run: Callable[[SceneObject], None]) -> None:
        scene, name = self._arm.state.scene, self.view.chosen
        if name and name in scene:
            run(scene[name])
        else:
            self.told.emit(
                "Choose an object first: click it, or use Table > Choose the next object."
            )

    def _shove(self, item: SceneObject) -> None:
        """To the nearest free spot that is well away from where it is."""
        scene = self._arm.state.scene
        spots = free_spots(
            self._arm.arm.model, item, item.spot, scene.standing, self._arm.table.zones
        )
        away = (spot for spot in spots if math.dist(spot, item.spot) >= _SHOVE_M)
        if spot := next(away, None):
            self._push(item.name, *spot)
        else:
            self.told.emit("There is no free spot to push it to.")

    def _add(self, shape: Shape, colour: str, size: float) -> None:
        self._change(lambda: f"Added {the(self._simulator.add(shape, colour, size).name)}.")

    def _remove(self, name: str) -> None:
        def remove() -> str:
            self._simulator.remove(self._true_name(name))
            return f"Removed {the(name)}."

        self._change(remove)

    def _push(self, name: str, x: float, y: float) -> None:
        self.show_past(None)
        try:
            self._simulator.push(self._true_name(name), x, y)
        except InputError as error:
            self.told.emit(str(error))
        else:
            self._note(f"Pushed {the(name)} to ({x:.2f}, {y:.2f}).")

    def _change(self, change: Callable[[], str]) -> None:
        """Off the UI thread, since the physics is built anew."""
        self.show_past(None)
        self._background.run(
            lambda: self._note(change()), self.told.emit, lambda error: self.told.emit(str(error))
        )

    def _note(self, text: str) -> str:
        self._runtime.journal.note(Record("notice", text))
        return text


def asked_ghosts(runtime: Runtime) -> Ghosts:
    question = runtime.dispatcher.snapshot.question
    preview = question.prompt.previews[-1] if question else None
    return preview if isinstance(preview, Ghosts) else Ghosts()


def _shot_of(site: Site, decision: Decision) -> Shot | None:
    situation = decision.situation
    moves = situation.moves if isinstance(situation, ArmSituation) else ()
    if not (site.table and moves and len(moves[0].joints)):
        return None
    move = moves[0]
    state = ArmState.at(robot_model(site.table), move.joints[0], move.openings[0], move.scene)
    return Shot(state, site.table)
