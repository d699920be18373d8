"""Opens sites, away from the UI thread, and swaps one for the next."""

import math
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget

from app.resources import DEMO_SITE, SO101_SITE
from app.widgets.background import Background
from app.widgets.conversation.panel import ConversationPanel
from app.widgets.dialogs.files import ask_to_open
from app.widgets.keys import key_words
from app.widgets.plain import menu_text, show_message
from app.window.actions import Actions
from app.window.menus import RECENT_SITES
from app.window.missing_file import MissingFileError, offer_to_locate, read_site
from app.window.preferences import Preferences
from app.window.site_builder import SiteBuilder
from app.window.site_warnings import news, summary
from core.dispatch.journal import Record
from core.errors import SaysoError

if TYPE_CHECKING:
    from adapters.site.load import SiteFile
    from app.runtime import Rehearsal, Runtime
    from app.window.open_site import OpenSite
    from app.window.site_docks import SiteDocks

    Then = Callable[[OpenSite], object]

_AGAIN = "starting again"
_ONCE = Qt.ConnectionType.SingleShotConnection
_edit = methodcaller("edit_site")


class SiteSwitcher(QObject):
    """The imports inside its methods are the slow ones, which must not hold up the window."""

    loading = Signal(str)  # the name of the next site. The last one is closed
    opened = Signal()  # `current` is set, and starts straight after this
    replaced = Signal()  # after `opened`, if another site was closed for this one
    failed = Signal(object)  # SaysoError: the site that the command line named cannot be opened

    def __init__(
        self,
        window: QWidget,
        preferences: Preferences,
        commands: Actions,
        panel: ConversationPanel,
        watch_only: bool,
        clock: Callable[[], float],
    ) -> None:
        super().__init__(window)
        self.current: OpenSite | None = None
        self.watch_only = watch_only  # the present site's mode
        self._watching_all = watch_only  # asked for in this run, so it holds for the next site too
        self.rehearsal: Rehearsal | None = None
        self.opening = False
        self._window, self._preferences = window, preferences
        self._commands, self._panel, self._clock = commands, panel, clock
        self._fell_back = False
        self._dropped = ""  # the last site's reminders, to be told in the next one
        self._background = Background(self)
        self.builder = SiteBuilder(self)
        self.builder.failed.connect(self._fall_back)

    def start(self, path: Path | None) -> None:
        """The site that was named, or else the last one, or else the demo."""
        recent = self._preferences.settings.recent_sites
        last = Path(recent[0]) if recent and recent[0] else None
        self._read(path or last, self._reopen, self.failed.emit if path else self._fall_back)
        self._commands.offer(
            {
                "open_site": self._choose,
                "new_site": self._choose_map,
                "demo": self.open,
                "demo_so101": partial(self.open, SO101_SITE),
            }
        )
        self._list_recent()

    def stop(self, by: str, *, only_if_active: bool = False, incidental: bool = False) -> None:
        """Safe from any thread."""
        if site := self.current:
            dispatcher = site.dispatcher
            if not (only_if_active and dispatcher.idle and not dispatcher.snapshot.question):
                dispatcher.stop(by, incidental=incidental)
        elif not only_if_active:
            self._background.post(self._panel.drop_waiting)

    def open(self, path: Path | None = None) -> None:
        """None is the demo. A file that cannot be read leaves the present site open."""
        self._read(path, self._reopen, self._complain)

    def open_dropped(self, path: Path) -> None:
        """A site is opened; a map becomes a new site."""

        def is_a_map() -> bool:
            from adapters.site.nav2_map import is_map
            from adapters.site.yaml_file import read_yaml

            return is_map(read_yaml(path))

        self._background.run(
            is_a_map,
            lambda found: self.new_from_map(path) if found else self.open(path),
            lambda error: show_message(self._window, "That file cannot be opened", str(error)),
        )

    def new_from_map(self, map_yaml: Path) -> None:
        """A new site among the person's own, opened in the editor."""

        def create() -> Path:
            from adapters.site.save import create_site

            return create_site(map_yaml)

        self._background.run(
            create,
            lambda path: self._read(path, partial(self._swap, then=_edit), self._complain),
            lambda error: show_message(self._window, "This map cannot be used", str(error)),
        )

    def connect_robot(self) -> None:
        def own_site() -> "SiteFile | None":
            import app.window.connect_dialog  # noqa: F401
            from adapters.site.save import is_built_in

            site_file = self.current.runtime.site_file if self.current else None
            usable = site_file and site_file.site.floor and not is_built_in(site_file.path)
            return site_file if usable else None

        def show(site_file: "SiteFile | None") -> None:
            from app.window.connect_dialog import ConnectDialog

            if not (dialog := self._window.findChild(ConnectDialog)):
                dialog = ConnectDialog(self._window, site_file)
                dialog.saved.connect(self._try_robot)
            dialog.show()
            dialog.activateWindow()

        if self.watch_only:
            text = "Connecting ends with a short drive. Leave watch-only mode first."
            show_message(self._window, "Sayso is only watching", text)
        else:
            self._background.run(own_site, show, self._complain)

    def _try_robot(self, path: Path) -> None:
        from app.window.first_drive import FirstDrive

        def try_out(site: "OpenSite") -> None:
            FirstDrive(site, site.runtime, site.conversation)

        self._read(path, partial(self._swap, then=try_out), self._complain)

    def toggle_watch_only(self) -> None:
        if self.current and not self.opening:
            self.watch_only = self._watching_all = not self.watch_only
            self._swap(self.current.runtime.site_file, self.rehearsal)

    def toggle_rehearsal(self) -> None:
        """From where the robot stands or, if it has not said, from the site's simulated start."""
        from adapters.simulated_base.base import start_pose
        from app.runtime import Rehearsal

        if not self.current or self.opening:
            return
        runtime, rehearsal = self.current.runtime, Rehearsal()
        if navigator := runtime.navigator:
            pose = navigator.state.pose
            if not math.isfinite(pose.x + pose.y + pose.yaw):
                pose = start_pose(navigator.floor, runtime.site.simulation)
            rehearsal = Rehearsal(pose, navigator.base.report)
        self._swap(runtime.site_file, None if self.rehearsal else rehearsal)

    def start_again(self) -> None:
        """In the same run, so that an export has every attempt."""
        if not (site := self.current) or self.opening:
            return
        if site.has_unsaved_edits:
            self._panel.add("note", "Save or cancel your edits first")
            site.edit_site()
            return
        self.stop(_AGAIN, only_if_active=True)
        site.runtime.journal.note(Record("notice", "The simulation starts again."))
        self._swap(site.runtime.site_file, self.rehearsal, run=site.runtime.journal.run)

    def _remember(self) -> None:
        """The demo is stored as an empty name, since its path differs between installations."""
        assert self.current
        if (path := self.current.runtime.site_file.path) == SO101_SITE:
            return
        name = "" if path == DEMO_SITE else str(path)
        others = [other for other in self._preferences.settings.recent_sites if other != name]
        self._preferences.change(recent_sites=(name, *others)[: RECENT_SITES + 1])
        self._list_recent()
        self._remember_mode()

    def close(self) -> None:
        self.builder.closed = True
        if runtime := self._close_current("closing the window"):
            runtime.close()

    def _remember_mode(self) -> None:
        if not (self.current and (site_file := self.current.runtime.site_file).real):
            return
        name, preferences = str(site_file.path.resolve()), self._preferences

        def marked(names: tuple[str, ...], on: bool) -> tuple[str, ...]:
            return tuple(sorted({*names, name} if on else {*names} - {name}))

        preferences.change(
            watched_sites=marked(preferences.settings.watched_sites, self.watch_only),
            rehearsed_sites=marked(preferences.settings.rehearsed_sites, bool(self.rehearsal)),
        )

    def _take_up_calibration(self, result: str) -> None:
        if self.current and not self.opening:
            self._swap(self.current.runtime.site_file, then=lambda s: s.conversation.say(result))

    def _open_saved(self, path: Path) -> None:
        then = methodcaller("show_saved", path)
        self._read(path, partial(self._reopen, then=then), self._complain)

    def _reopen(self, site_file: "SiteFile", then: "Then" = lambda _: None) -> None:
        """In the mode that it was left in, so that no robot is live unexpectedly."""
        name, settings = str(site_file.path.resolve()), self._preferences.settings
        site, rehearsal = site_file.site, None
        self.watch_only = self._watching_all or bool(
            site_file.real and name in settings.watched_sites
        )
        if site_file.real and name in settings.rehearsed_sites:
            from adapters.simulated_base.base import start_pose
            from app.runtime import Rehearsal

            rehearsal = Rehearsal(start_pose(site.floor, site.simulation) if site.floor else None)
        self._swap(site_file, rehearsal, then)

    def _read(
        self,
        path: Path | None,
        done: Callable[["SiteFile"], None],
        failed: Callable[[SaysoError], None],
    ) -> None:
        if not self.opening:
            self.opening = True
            self.stop("a change of site", only_if_active=True)
            self._background.run(partial(read_site, path or DEMO_SITE), done, failed)

    def _swap(
        self,
        site_file: "SiteFile",
        rehearsal: "Rehearsal | None" = None,
        then: "Then" = lambda _: None,
        run: int | None = None,
    ) -> None:
        if self.builder.closed:
            return
        self.opening, self.rehearsal = True, rehearsal
        old = self._close_current(_AGAIN if run else "a change of site")
        self.loading.emit(site_file.site.name)
        self.builder.build(
            site_file,
            old,
            partial(self._begin, then, old is not None),
            watch_only=self.watch_only and site_file.real,
            rehearsal=rehearsal,
            clock=self._clock,
            run=run,
        )

    def _begin(self, then: "Then", replacing: bool, runtime: "Runtime", docks: "SiteDocks") -> None:
        from adapters.speech.piper_store import voice_folder
        from app.window.open_site import OpenSite

        self.opening = self._fell_back = False
        commands = self._commands
        site = OpenSite(self._window, runtime, docks, self._preferences, commands, self._panel)
        site.reopen_needed.connect(self._open_saved)
        site.calibrated.connect(self._take_up_calibration, Qt.ConnectionType.QueuedConnection)
        site.edited.connect(self._remember)
        self.current = site
        commands.offer({"connect_robot": self.connect_robot})
        if not runtime.real:
            commands.offer({"start_again": self.start_again})
        if runtime.site_file.real:
            commands.offer(
                {"rehearse": self.toggle_rehearsal, "watch_only": self.toggle_watch_only}
            )
        commands["watch_only"].setChecked(self.watch_only)
        commands["rehearse"].setChecked(self.rehearsal is not None)
        site.conversation.show_examples()
        key = key_words(commands["warnings"].shortcut())
        for warning in summary(
            news(runtime.site_file, self._preferences.settings.recent_sites), key
        ):
            self._panel.add("warning", warning)
        settings = self._preferences.settings
        if not (replacing or settings.muted or settings.voice or voice_folder()):
            self._panel.add("note", "For a natural voice, download it under Settings > Voice")
        if runtime.site.brief:
            self._panel.add("reminder", runtime.site.brief)
        if dropped := self._dropped:
            self._dropped = ""
            site.conversation.say(
                f"The site was closed, so I will not ask about {dropped}.", "warning"
            )
        self.opened.emit()
        self._remember()
        site.start()
        if replacing:
            self.replaced.emit()
        then(site)

    def _close_current(self, by: str) -> "Runtime | None":
        site = self.current
        if site is None:
            return None
        site.dispatcher.stop(by)
        self.current, self._dropped = None, site.waiting_reminders
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        for dialog in self._window.findChildren(QDialog, options=direct):
            dialog.done(QDialog.DialogCode.Rejected)
        site.close()
        self._commands.withdraw(("connect_robot", "start_again", "rehearse", "watch_only"))
        return site.runtime

    def _complain(self, error: SaysoError) -> None:
        self.opening = False
        if isinstance(error, MissingFileError):
            offer_to_locate(self._window, self._background, error, self._open_located)
        else:
            show_message(self._window, "That site cannot be opened", str(error))

    def _open_located(self, path: Path) -> None:
        if self.opening:  # the demo, in its place
            self.opened.connect(lambda: QTimer.singleShot(0, self, partial(self.open, path)), _ONCE)
        else:
            self.open(path)

    def _fall_back(self, error: SaysoError) -> None:
        self._panel.drop_waiting()
        self._complain(error)
        if not self._fell_back:
            self._fell_back = True
            self.open()

    def _choose(self) -> None:
        from adapters.site.save import sites_dir

        folder = sites_dir() if sites_dir().is_dir() else Path.home()
        ask_to_open(self._window, "Open a site", folder, self.open_dropped)

    def _choose_map(self) -> None:
        ask_to_open(
            self._window, "Choose your Nav2 map's YAML file", Path.home(), self.open_dropped
        )

    def _list_recent(self) -> None:
        commands = self._commands
        paths = [Path(name) for name in self._preferences.settings.recent_sites if name]
        for number, path in enumerate(paths[:RECENT_SITES], 1):
            commands[f"recent_{number}"].setText(menu_text(f"{path.stem}  ({path.parent.name})"))
            commands.offer({f"recent_{number}": partial(self.open, path)})
