"""From a robot's address to a working site: what was found, the laser on the map, what to mend."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from adapters.ros.base import RosBase
from adapters.ros.checklist import checks
from adapters.ros.readiness import unknowns
from adapters.ros.settings import bridge_url
from adapters.site.load import SiteFile
from adapters.site.robot_site import amended, found_names, save_robot_site, site_at
from app.widgets.background import Background
from app.widgets.dialogs.dialog import Dialog
from app.widgets.dialogs.pose_dialog import PoseDialog
from app.widgets.layouts import button, column, named, row
from app.widgets.map.map_view import MapView
from app.widgets.plain import plain_label, set_tone
from app.widgets.robot.answers_form import AnswersForm
from app.widgets.robot.robot_panel import RobotPanel
from core.errors import SaysoError
from core.geometry import Pose

_REFRESH_MS = 250
_ASK_AFTER_REFRESHES = 8  # so that a battery which is slow to speak is not taken for none
_START = "Start Nav2 and rosbridge on the robot, then give its address. Nothing will move."
_MEND = "Mend what is marked Fix. The laser's dots should lie on the walls."
_READY = "All is ready. Make room in front of the robot, and keep its own stop in your hand."


class ConnectDialog(Dialog):
    saved = Signal(Path)

    def __init__(self, parent: QWidget, own_site: SiteFile | None) -> None:
        """`own_site` is the one that is open, if the robot could be added to it."""
        super().__init__(parent, "Connect my robot")
        self.base: RosBase | None = None
        self.answers: AnswersForm | None = None
        self._own_site = self._existing = own_site
        self._site_file: SiteFile | None = None
        self._shown: list[QWidget] = []
        self._refreshes = 0
        self._finished = False
        self._background = Background(parent)  # it outlives the dialog, to close its link
        url = own_site.ros.url if own_site and own_site.ros else ""
        self.address = named(QLineEdit(url, placeholderText="ws://ROBOT:9090"), "Robot address")
        self.connect_button = button("Connect", self._connect, "primary")
        self.keep_site = QCheckBox("Use this site's map, places and zones")
        self.keep_site.setChecked(own_site is not None)
        self.message = plain_label(_START, "muted", wrap=True)
        self.pose_button = button("Set its position…", self._ask_pose)
        self._left, self._right, self._below = column(), column(self.pose_button), column()
        found = row(self._left, self._right, spacing=16)
        found.setStretch(0, 1)
        found.setStretch(1, 1)
        top = row(plain_label("Address"), self.address, self.connect_button, self.keep_site)
        body = column(top, self.message, found, self._below, None)
        body.setStretch(2, 1000)
        self.save_button = self.lay_out(body, (64, 36), accept="Save, and try half a metre")
        self.keep_site.setVisible(own_site is not None)
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        self._clear()

    def accept(self) -> None:
        assert self.base
        assert self._site_file
        link = self.base.link
        try:
            site_file = amended(self._site_file, found_names(link.given, link.settings))
            path = save_robot_site(site_file, self._existing)
        except SaysoError as error:
            self._say(str(error), "stop")
            return
        super().accept()
        self.saved.emit(path)

    def done(self, result: int) -> None:
        self._finished = True
        self._clear()
        super().done(result)

    def _connect(self) -> None:
        self._existing = self._own_site if self.keep_site.isChecked() else None
        self.address.setText(url := bridge_url(self.address.text()))
        self._link_up(partial(site_at, url, self._existing))

    def _answer(self, answers: dict[str, object]) -> None:
        assert self._site_file
        try:
            site_file = amended(self._site_file, answers)
        except SaysoError as error:
            self._say(str(error), "stop")
        else:
            self._link_up(lambda: site_file)

    def _link_up(self, make_site: Callable[[], SiteFile]) -> None:
        def link() -> tuple[SiteFile, RosBase]:
            site_file = make_site()
            assert site_file.ros
            assert site_file.site.floor
            return site_file, RosBase(site_file.ros, site_file.site.floor)

        self._clear()
        self._say("Connecting…")
        self.connect_button.setEnabled(False)
        self._background.run(link, lambda made: self._show_link(*made), self._show_failure)

    def _show_failure(self, error: SaysoError) -> None:
        if not self._finished:
            self.connect_button.setEnabled(True)
            self._say(str(error), "stop")

    def _show_link(self, site_file: SiteFile, base: RosBase) -> None:
        if self._finished:
            self._close(base)
            return
        self._site_file, self.base, self._refreshes = site_file, base, 0
        self.panel, self.view = RobotPanel(base.link), MapView(base.link.floor)
        self._shown = [self.panel, self.view]
        self._left.addWidget(self.panel, 1)
        self._right.insertWidget(0, self.view, 1)
        self.connect_button.setEnabled(True)
        self.pose_button.show()
        self._say(_MEND)
        self._timer.start()

    def _refresh(self) -> None:
        assert self.base
        link, state = self.base.link, self.base.state()
        if link.floor is not self.view.floor:
            self.view.set_floor(link.floor)
        self.view.show_base(state.pose, state.laser)
        self._refreshes += link.described
        self._show_questions(unknowns(link) if self._refreshes >= _ASK_AFTER_REFRESHES else {})
        ready = self.base.ready and all(check.ok for check in checks(link))
        if ready != self.save_button.isEnabled():
            self._say(_READY if ready else _MEND)
            self.save_button.setEnabled(ready)
            (self.save_button if ready else self.connect_button).setDefault(True)

    def _show_questions(self, asked: dict[str, list[str]]) -> None:
        if asked == (self.answers.unknowns if self.answers else {}):
            return
        if self.answers:
            self.answers.deleteLater()
        self.answers = AnswersForm(asked) if asked else None
        if self.answers:
            self.answers.answered.connect(self._answer, Qt.ConnectionType.QueuedConnection)
            self._below.addWidget(self.answers)

    def _ask_pose(self) -> None:
        assert self.base
        base, floor = self.base, self.base.link.floor

        def set_pose(pose: Pose) -> None:
            if not floor.grid.is_free(np.array([[pose.x, pose.y]]))[0]:
                raise SaysoError("That spot is in a wall, or outside the mapped floor.")
            base.set_pose(pose)

        PoseDialog(self, floor, base.state(), True, set_pose).show()

    def _clear(self) -> None:
        self._timer.stop()
        self._show_questions({})
        for widget in self._shown:
            widget.hide()
            widget.deleteLater()
        if self.base:
            self._close(self.base)
        self.base, self._shown = None, []
        self.pose_button.hide()
        self.save_button.setEnabled(False)
        self.connect_button.setDefault(True)

    def _close(self, base: RosBase) -> None:
        self._background.run(base.close)

    def _say(self, text: str, tone: str = "") -> None:
        self.message.setText(text)
        set_tone(self.message, tone)
