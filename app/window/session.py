"""One open site: its robots, their docks and their commands, from opening to closing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction

from adapters.settings import Settings
from app.resources import DEMO_SITE
from app.runtime import Runtime
from app.widgets.dialogs.pose_dialog import PoseDialog
from app.widgets.editor.site_editor import SiteEditor
from app.window.dialogue import Dialogue
from app.window.outside_access import OutsideAccess
from app.window.site_docks import SiteDocks
from app.window.site_warnings import WarningsDialog
from app.window.what_if import what_ifs
from core.dispatch.question import Answerer
from core.dispatch.results import Snapshot
from core.geometry import Pose

if TYPE_CHECKING:
    from app.window.main_window import MainWindow

_PULSE_MS = 100


class Session(QObject):
    _published = Signal(object)
    _site_changed = Signal()

    def __init__(self, window: "MainWindow", runtime: Runtime) -> None:
        super().__init__(window)
        self.runtime, self.dispatcher = runtime, runtime.dispatcher
        self._window = window
        self._alarm: str | None = None
        self._closed = False
        self._editor: SiteEditor | None = None
        self.docks = SiteDocks(runtime)
        self.outside = OutsideAccess(runtime, window)
        self.dialogue = Dialogue(runtime, window.preferences.settings, window.conversation)
        self.dialogue.label_changed.connect(window.decider_label.setText)
        if arm := self.docks.arm:
            self.dialogue.reset_asked.connect(arm.reset_table)
            arm.told.connect(self.dialogue.say)
        window.decider_label.setText(self.dialogue.label)
        window.desk.set_docks(self.docks.all)
        self._adopted: list[QAction] = []
        for menu, actions in self.docks.own_actions().items():
            window.commands.adopt(menu, actions)
            self._adopted += actions
        self._handlers = self._commands()
        window.commands.offer(self._handlers)

        # Queued even from this thread, since the dispatcher publishes under its lock.
        self._published.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._site_changed.connect(self._show_edited_site, Qt.ConnectionType.QueuedConnection)
        self._listener = self._published.emit
        self.dispatcher.subscribe(self._listener)
        runtime.on_site_changed(self._site_changed.emit)
        self.apply(window.preferences.settings)
        self._show_site()
        self._show(self.dispatcher.snapshot)
        self._pulse = QTimer(self, interval=_PULSE_MS)
        self._pulse.timeout.connect(self._beat)
        self._pulse.start()
        self._beat()
        runtime.loop.start()

    @property
    def is_demo(self) -> bool:
        return self.runtime.site_file.path == DEMO_SITE

    def apply(self, settings: Settings) -> None:
        self.dispatcher.question_time_s = settings.confirm_time_s
        self.dialogue.apply(settings)

    def confirm(self, by: Answerer, began_at: float) -> None:
        """Answers the question on the screen, whose first moment counts from when it got there."""
        panel = self._window.confirm
        if question := panel.question:
            delay = panel.shown_at - question.opened_at
            if not self.dispatcher.answer(question.id, True, by, began_at - delay):
                self._window.conversation.add("note", "That came too early. Confirm again.")

    def decline(self, by: Answerer) -> None:
        if question := self.dispatcher.snapshot.question:
            self.dispatcher.answer(question.id, False, by, self.dispatcher.clock())

    def edit_site(self) -> SiteEditor:
        if self._editor is None:
            self._editor = SiteEditor(self.runtime, self._window)
            self._editor.reopen_needed.connect(self._window.sites.open)
            self._editor.saved.connect(self._show_saved)
            self._editor.finished.connect(self._forget_editor)
        self._editor.show()
        self._editor.activateWindow()
        return self._editor

    def close(self) -> None:
        """Leaves the runtime, stopped, for its owner to close, since that can take seconds."""
        self._closed = True
        self._pulse.stop()
        self.dispatcher.unsubscribe(self._listener)
        self.outside.close()
        self.dialogue.close()
        self.docks.shutdown()
        self._window.commands.withdraw(self._handlers)
        self._window.commands.release(self._adopted)
        self._window.show_snapshot(Snapshot())
        self._window.alarm.show_alarm(None)
        self.deleteLater()

    def _commands(self) -> dict[str, Callable[[], object]]:
        commands: dict[str, Callable[[], object]] = {
            "confirm": lambda: self.confirm("button", self.dispatcher.clock()),
            "decline": partial(self.decline, "button"),
            "more_time": self.dispatcher.more_time,
            "talk": self.dialogue.voice.toggle,
            "repeat": self.dialogue.repeat,
            "edit_site": self.edit_site,
            "warnings": self._show_warnings,
            "connect_robot": self._window.sites.connect_robot,
            "outside_access": self.outside.show_dialog,
            **self.docks.commands(),
            **what_ifs(self.runtime),
        }
        if self.runtime.navigator:
            commands["set_pose"] = self._ask_pose
        if self.runtime.site_file.ros:
            commands["rehearse"] = self._window.sites.toggle_rehearsal
            commands["watch_only"] = self._window.sites.toggle_watch_only
        return commands

    def _ask_pose(self) -> None:
        navigator = self.runtime.navigator
        assert navigator

        def set_pose(pose: Pose) -> None:
            self.runtime.set_pose(pose)
            self._window.conversation.add("note", f"Position set to {pose.x:.2f}, {pose.y:.2f}")

        PoseDialog(
            self._window, navigator.floor, navigator.state, navigator.base.real, set_pose
        ).show()

    def _show_warnings(self) -> None:
        warnings = self.runtime.site_file.warnings
        dialog = self._window.findChild(WarningsDialog) or WarningsDialog(self._window, warnings)
        dialog.show()
        dialog.activateWindow()

    def _show_saved(self, path: Path) -> None:
        self._window.conversation.add("note", f"Saved as {path}")
        self.dialogue.show_examples()

    def _forget_editor(self) -> None:
        if self._editor:
            self._editor.deleteLater()
            self._editor = None

    def _beat(self) -> None:
        self.dispatcher.heartbeat()
        navigator = self.runtime.navigator
        alarms = navigator.base.alarm if navigator else None, self.dispatcher.snapshot.alarm
        alarm = " ".join(filter(None, alarms)) or None
        if alarm != self._alarm:
            self._alarm = alarm
            self._window.show_alarm(alarm)
            if alarm:
                self.dialogue.voice.say(alarm)

    def _show(self, snapshot: Snapshot) -> None:
        if not self._closed:
            self._window.show_snapshot(snapshot)
            self.dialogue.show_snapshot(snapshot)
            self.docks.show_snapshot(snapshot)

    def _show_edited_site(self) -> None:
        if not self._closed:
            self._show_site()
            self._window.sites.remember(self.runtime.site_file.path)

    def _show_site(self) -> None:
        runtime, sites = self.runtime, self._window.sites
        badges = []
        if runtime.navigator:
            real = runtime.navigator.base.real
            badges.append(("REAL base", "real") if real else ("SIMULATED base", "info"))
        if runtime.arm:
            badges.append(("SIMULATED arm", "info"))
        if sites.rehearsal:
            badges.append(("Rehearsal", "allow"))
        elif runtime.watch_only:
            badges.append(("Watch only", "limit"))
        self._window.header.show_site(runtime.site.name, badges)
        robots = ", ".join(words for words, _ in badges)
        self._window.setWindowTitle(f"{runtime.site.name}: {robots} – Sayso")
