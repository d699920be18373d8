"""The window: it is on screen before any site is, and outlasts each one."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QMainWindow

from adapters.settings import Settings
from app import theme
from app.state_words import way_is_blocked
from app.widgets.alarm import AlarmBanner
from app.widgets.confirm_panel import ConfirmPanel
from app.widgets.conversation.panel import ConversationPanel
from app.widgets.dock import Dock
from app.widgets.header import Header
from app.widgets.keys import key_words
from app.widgets.layouts import column, holder
from app.widgets.light_bar import LightBar
from app.widgets.plain import plain_label, show_message
from app.window import help_menu
from app.window.actions import Actions
from app.window.dock_area import DockArea
from app.window.key_filter import KeyFilter
from app.window.preferences import Preferences
from app.window.settings_editor import SettingsEditor
from app.window.site_switcher import SiteSwitcher
from core.dispatch.question import Answerer
from core.dispatch.results import Snapshot

_POINTERS = {
    "new_site": "Use my map",
    "connect_robot": "Connect my robot",
    "use_claude": "Use a model",
}
_USUAL_SIZE = QSize(1440, 860)
_TEXT_STEP, _SMALLEST_TEXT, _LARGEST_TEXT = 0.25, 0.75, 2.0


class MainWindow(QMainWindow):
    def __init__(
        self,
        preferences: Preferences,
        watch_only: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """A key's time is held against a question's, so all parts share the `clock`."""
        super().__init__()
        self.preferences = preferences
        self._apply_theme()
        self.commands = Actions(self.menuBar())
        self.header, self.light_bar, self.alarm = Header(), LightBar(), AlarmBanner()
        self.confirm, self.conversation = ConfirmPanel(clock), ConversationPanel()
        self.sites = SiteSwitcher(
            self, preferences, self.commands, self.conversation, watch_only, clock
        )
        self._settings = SettingsEditor(self, preferences, self.commands)
        self.decider_label = plain_label(role="small")
        self.dock_area = DockArea(
            self.confirm, Dock("Conversation", self.conversation, self.decider_label)
        )
        self.dock_area.layouts = dict(preferences.settings.layout)
        page = column(self.header, self.light_bar, self.alarm, self.dock_area)
        page.setContentsMargins(10, 2, 10, 10)
        page.setStretch(3, 1)
        self.setCentralWidget(holder(page))
        self.setAcceptDrops(True)
        self.conversation.text_box.setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setWindowIcon(theme.icon("sayso"))
        self._restore_geometry()
        self._keys = KeyFilter(self, self.commands, clock)
        self._connect()
        self._offer_commands()
        self._show_loading("Sayso")
        self._apply(preferences.settings)

    def toggle_talk(self) -> None:
        """Safe from any thread."""
        if site := self.sites.current:
            site.conversation.voice.talk_command()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.sites.open_dropped(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self._asks_before_quitting():
            event.ignore()
            return
        self.sites.stop("closing the window", only_if_active=True)
        self.dock_area.remember_layout()
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.preferences.change(layout=self.dock_area.layouts | {"window": geometry})
        self.sites.close()
        self.preferences.close()
        _application().removeEventFilter(self._keys)

    def _quit(self) -> None:
        if not self._asks_before_quitting():
            self.close()

    def _asks_before_quitting(self) -> bool:
        """Where reminders would be lost. The robots stop at once, whatever the answer."""
        site = self.sites.current
        if not (site and (lost := site.waiting_reminders)):
            return False
        self.sites.stop("closing the window", only_if_active=True)
        text = f"If you quit, I will not ask about {lost}."
        show_message(self, "Quit Sayso?", text, ("Quit", self.close))
        return True

    def _restore_geometry(self) -> None:
        saved = QByteArray.fromBase64(self.dock_area.layouts.get("window", "").encode())
        if not self.restoreGeometry(saved):
            self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() * 0.94))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _connect(self) -> None:
        keys, panel, application = self._keys, self.confirm, _application()
        keys.stop_pressed.connect(
            lambda name, closes: self.sites.stop(f"the {name} key", incidental=closes)
        )
        keys.confirm_pressed.connect(partial(self._confirm, "key"))
        keys.decline_pressed.connect(partial(self._decline, "key"))
        keys.talk_pressed.connect(partial(self._talk_key, True))
        keys.talk_released.connect(partial(self._talk_key, False))
        application.installEventFilter(keys)
        application.applicationStateChanged.connect(self._note_focus)
        application.styleHints().colorSchemeChanged.connect(
            self._apply_theme, Qt.ConnectionType.QueuedConnection
        )
        panel.stopped.connect(self.commands["stop"].trigger)
        panel.confirmed.connect(partial(self._confirm, "button"))
        panel.declined.connect(partial(self._decline, "button"))
        panel.more_time_asked.connect(self.commands["more_time"].trigger)
        self.header.pointers_dismissed.connect(
            lambda: self.preferences.change(dismissed_hints=tuple(_POINTERS))
        )
        self.preferences.changed.connect(self._apply)
        self.preferences.not_saved.connect(self._warn)
        self.sites.loading.connect(self._show_loading)
        self.sites.builder.docks_made.connect(self.dock_area.set_docks)
        self.sites.opened.connect(self._show_opened)
        self._settings.warned.connect(self._warn)
        self._settings.model_key_changed.connect(self._restart_agent)

    def _offer_commands(self) -> None:
        change = self.preferences.change
        self.commands.offer(
            {
                "stop": partial(self.sites.stop, "the Stop button"),
                "type": self.conversation.text_box.setFocus,
                "mute": lambda: change(muted=not self.preferences.settings.muted),
                "hands_free": lambda: change(hands_free=not self.preferences.settings.hands_free),
                "settings": self._show_settings,
                "use_claude": partial(self._show_settings, model_page=True),
                "quit": self._quit,
                "larger_text": partial(self._step_text, _TEXT_STEP),
                "smaller_text": partial(self._step_text, -_TEXT_STEP),
                "normal_text": partial(change, text_scale=1.0),
                "switch_theme": lambda: change(theme="light" if theme.is_dark() else "dark"),
                "full_screen": self._toggle_full_screen,
                "reset_layout": self.dock_area.reset_layout,
                "help": self._show_help,
                "challenge": partial(help_menu.show_challenge, self, self._robots_rest),
                "about": partial(help_menu.show_about, self),
            }
        )

    def _apply(self, settings: Settings) -> None:
        self._apply_theme()
        self.commands.rebind(settings.keys)
        self.commands["mute"].setChecked(settings.muted)
        self.commands["hands_free"].setChecked(settings.hands_free)
        self.header.show_hands_free(settings.hands_free)
        stop, confirm, decline, talk = (
            key_words(self.commands[name].shortcut())
            for name in ("stop", "confirm", "decline", "talk")
        )
        self.confirm.show_keys(stop, confirm, decline)
        self.conversation.show_talk_key(talk, settings.talk_mode == "hold", settings.wake_phrase)
        self.dock_area.refit()
        if self.sites.current:
            self.sites.current.apply(settings)
            self._show_pointers()

    def _apply_theme(self) -> None:
        theme.apply_theme(self.preferences.settings.theme, self.preferences.settings.text_scale)

    def _show_loading(self, name: str) -> None:
        note = plain_label(f"Opening {name}…", "muted", wrap=True)
        note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.commands.withdraw(["confirm"])
        self.dock_area.set_docks([Dock("", note)])
        self.header.show_site(name, [])
        self.header.show_pointers([])
        self.setWindowTitle("Sayso")
        self.decider_label.clear()
        self.conversation.transcript.clear()
        self.conversation.show_ready(False)
        self.conversation.text_box.setFocus()

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        answering = self.confirm.question and self.confirm.isAncestorOf(self.focusWidget())
        if snapshot.question and not self.confirm.question:
            QApplication.alert(self)
        if answering and not snapshot.question:
            self.conversation.text_box.setFocus()
        self.confirm.show_snapshot(snapshot)
        self.light_bar.show_snapshot(snapshot)
        self.header.show_blocked(way_is_blocked(snapshot))

    def _show_alarm(self, alarm: str | None) -> None:
        if alarm and not self.alarm.isVisible():
            self.come_forward()
        self.alarm.show_alarm(alarm)

    def _show_opened(self) -> None:
        site = self.sites.current
        assert site
        site.snapshot_changed.connect(self._show_snapshot)
        site.alarm_changed.connect(self._show_alarm)
        site.battery_changed.connect(self.header.show_battery)
        site.edited.connect(self._show_title)
        site.outside.switched.connect(self.header.outside.setVisible)
        site.conversation.label_changed.connect(self.decider_label.setText)
        self.commands.offer({"confirm": lambda: self._confirm("button", site.dispatcher.clock())})
        self.decider_label.setText(site.conversation.label)
        self._show_title()
        self._show_pointers()
        self.conversation.show_ready(True)

    def _show_title(self) -> None:
        assert self.sites.current
        runtime, badges = self.sites.current.runtime, []
        base, arm = runtime.navigator, runtime.arm
        for name, robot in (("base", base and base.base), ("arm", arm and arm.arm.driver)):
            if robot:
                real = robot.real
                badges.append((f"REAL {name}", "real") if real else (f"SIMULATED {name}", "info"))
        if self.sites.rehearsal:
            badges.append(("Rehearsal", "allow"))
        elif runtime.watch_only:
            badges.append(("Watch only", "limit"))
        self.header.show_site(runtime.site.name, badges)
        robots = ", ".join(words for words, _ in badges)
        self.setWindowTitle(f"{runtime.site.name}: {robots} – Sayso")

    def _robots_rest(self) -> bool:
        return self.sites.current is None or self.sites.current.dispatcher.idle

    def _show_help(self) -> None:
        site = self.sites.current
        pointing = site.docks.how_to_point() if site else []
        help_menu.show_help(self, self.commands, site.runtime.site if site else None, pointing)

    def _show_settings(self, model_page: bool = False) -> None:
        site = self.sites.current
        ros = site.runtime.site_file.ros if site else None
        usage = site.conversation.usage if site else "None"
        dialog = self._settings.show(usage, ros.url if ros else "None: this site is simulated")
        if model_page:
            dialog.show_model_page()

    def _restart_agent(self) -> None:
        if self.sites.current:
            self.sites.current.conversation.restart_agent()

    def _show_pointers(self) -> None:
        """Only in the demo, and only for what the person has not yet done or waved away."""
        settings, site = self.preferences.settings, self.sites.current
        done = {*settings.dismissed_hints, *(["use_claude"] * (settings.decider != "offline"))}
        wanted = _POINTERS if site and site.is_demo else {}
        self.header.show_pointers(
            [(words, self.commands[name]) for name, words in wanted.items() if name not in done]
        )

    def _warn(self, text: str) -> None:
        self.conversation.add("warning", text)

    def _confirm(self, by: Answerer, began_at: float) -> None:
        if self.sites.current and (question := self.confirm.question):
            self.sites.current.confirm(question, self.confirm.shown_at, by, began_at)

    def _decline(self, by: Answerer) -> None:
        if self.sites.current:
            self.sites.current.decline(by)

    def _talk_key(self, down: bool) -> None:
        if self.sites.current:
            voice = self.sites.current.conversation.voice
            voice.key_down() if down else voice.key_up()

    def _note_focus(self, state: Qt.ApplicationState) -> None:
        if self.sites.current and state != Qt.ApplicationState.ApplicationActive:
            self.sites.current.conversation.voice.focus_lost()

    def _step_text(self, step: float) -> None:
        scale = self.preferences.settings.text_scale + step
        self.preferences.change(text_scale=min(max(scale, _SMALLEST_TEXT), _LARGEST_TEXT))

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)


def _application() -> QGuiApplication:
    application = QGuiApplication.instance()
    assert isinstance(application, QGuiApplication)
    return application


def _dropped_file(data: QMimeData) -> Path | None:
    urls = data.urls()
    return Path(urls[0].toLocalFile()) if len(urls) == 1 and urls[0].isLocalFile() else None
