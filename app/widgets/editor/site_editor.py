"""The site editor. Nothing reaches the file or the robots until Save."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QListWidget,
    QMessageBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from adapters.site.keepout import export_keepout
from adapters.site.masks import mask_warnings
from adapters.site.review import object_fault, site_warnings
from adapters.site.save import is_built_in, save_site
from adapters.site.waypoints import read_waypoints
from adapters.site.yaml_file import read_yaml
from app.widgets.dialogs.files import YAML_FILES, Chosen, ask_to_open, ask_to_save
from app.widgets.editor import edits
from app.widgets.editor.area_page import AreaPage
from app.widgets.editor.areas import FLOOR, TABLE
from app.widgets.editor.draft import Draft, RobotAddress
from app.widgets.editor.form import button
from app.widgets.editor.masks_page import MasksPage
from app.widgets.editor.robot_page import RobotPage
from app.widgets.plain import plain_label, set_tone
from core.arm.robot_models import robot_model
from core.errors import SaysoError

if TYPE_CHECKING:
    from app.runtime import Runtime

_REVIEW_PAUSE_MS = 150


class SiteEditor(QDialog):
    saved = Signal(Path)
    reopen_needed = Signal(Path)  # the saved site has another robot, so it must be opened anew

    def __init__(self, runtime: Runtime, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._runtime, self._file = runtime, runtime.site_file
        site, ros = self._file.site, self._file.ros
        self._robot = RobotAddress(ros.url if ros else "", self._file.profile)
        self.draft = draft = Draft(site, self._robot, self._file.masks, self)
        areas = [area for area, part in ((FLOOR, site.floor), (TABLE, site.table)) if part]
        self.pages = {area: AreaPage(draft, area) for area in areas}
        if runtime.navigator:
            self.pages[FLOOR].view.show_base(runtime.navigator.state.pose)
        self.masks_page = MasksPage(draft, self._ask_for_file) if site.floor else None
        self.robot_page = RobotPage(draft, self._file.base_keys)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Parts of the site")
        self.warnings = QListWidget()
        self.warnings.setAccessibleName("Warnings")
        self.warnings.setWordWrap(True)
        self.message = plain_label(wrap=True)
        self._undo, self._redo = button("&Undo", draft.undo), button("R&edo", draft.redo)
        self._lay_out()

        self._review = QTimer(self, singleShot=True, interval=_REVIEW_PAUSE_MS)
        self._review.timeout.connect(self._list_warnings)
        keys = QKeySequence.StandardKey
        for key, slot in ((keys.Undo, draft.undo), (keys.Redo, draft.redo), (keys.Save, self.save)):
            QShortcut(key, self).activated.connect(slot)
        draft.changed.connect(self._refresh)
        draft.refused.connect(self._complain)
        self._refresh()
        self._list_warnings()

    def save(self, path: Path | None = None) -> None:
        """Save, put into effect and close; or say why not and keep the edits."""
        self._finish_typing()
        draft, before = self.draft, self._file.site.floor
        if self.masks_page and self.masks_page.reading:
            self._complain("A mask is still being read. Save again in a moment.")
            return
        if not (draft.can_undo or path):
            self.accept()
            return
        if self._runtime.site_file is not self._file and not path:
            self._complain(
                "Something was remembered in the site since this editor opened, and saving would "
                "lose it. Save under another name, or cancel and edit again."
            )
            return
        try:
            with self._runtime.dispatcher.editing():
                pass  # refuses during motion, before the file is touched
            self._file = save_site(self._file, draft.site, path, asdict(draft.robot), draft.masks)
            after = self._file.site.floor
            reopen = draft.robot != self._robot or (
                before and after and before.limits != after.limits
            )
            if not reopen:
                self._runtime.apply(self._file)
        except SaysoError as error:
            self._complain(str(error))
            return
        self.accept()
        if reopen:
            self.reopen_needed.emit(self._file.path)
        else:
            self.saved.emit(self._file.path)

    def export_mask(self, path: Path) -> None:
        floor = self.draft.masked_site.floor
        assert floor
        try:
            image = export_keepout(floor, path)
        except SaysoError as error:
            self._complain(str(error))
        else:
            self._say(f"The keepout mask is {path} with {image.name}.", "allow")

    def import_waypoints(self, path: Path) -> None:
        try:
            routine, warnings = read_waypoints(read_yaml(path))
        except SaysoError as error:
            self._complain(str(error))
            return
        name = edits.fresh_name(self.draft.site, edits.ROUTINES, routine.name)
        if self.pages[FLOOR].add(edits.ROUTINES, replace(routine, name=name)):
            text = " ".join([f"The waypoints are now the routine '{name}'.", *warnings])
            self._say(text, "limit" if warnings else "allow")

    def reject(self) -> None:
        """Esc also comes here, having stopped the robots, and must not cost the edits."""
        self._finish_typing()
        if adding := [page.view for page in self.pages.values() if page.view.adding]:
            for view in adding:
                view.begin_adding(None)
        elif self.draft.can_undo:
            self._ask_to_save()
        else:
            super().reject()

    def _lay_out(self) -> None:
        self.setWindowTitle(f"Edit site: {self._file.site.name}")
        for area, page in self.pages.items():
            self.tabs.addTab(page, f"&{area.title}")
        if self.masks_page:
            self.tabs.addTab(self.masks_page, "&Masks")
            self.pages[FLOOR].add_tool(button("&Import waypoints…", self._choose_waypoints))
        holder = QWidget()
        row = QHBoxLayout(holder)
        row.addWidget(self.robot_page, 1)
        row.addStretch(1)
        self.tabs.addTab(holder, "Ro&bot" if FLOOR in self.pages else "&Name")
        em = self.fontMetrics().height()
        self.warnings.setFixedHeight(round(3.6 * em))
        self.warnings.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        buttons = QHBoxLayout()
        buttons.addWidget(self._undo)
        buttons.addWidget(self._redo)
        if FLOOR in self.pages:
            buttons.addWidget(button("Export &keepout mask…", self._choose_mask))
        buttons.addStretch()
        buttons.addWidget(button("Cancel", self.reject))
        buttons.addWidget(button("Sa&ve as…", self._choose_path))
        save = button("&Save a copy" if is_built_in(self._file.path) else "&Save", self.save)
        save.setProperty("role", "primary")
        buttons.addWidget(save)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.warnings)
        layout.addWidget(self.message)
        layout.addLayout(buttons)
        room = self.screen().availableSize() * 0.92
        self.resize(min(70 * em, room.width()), min(42 * em, room.height()))

    def _refresh(self) -> None:
        self._undo.setEnabled(self.draft.can_undo)
        self._redo.setEnabled(self.draft.can_redo)
        self._say("")
        self._review.start()

    def _list_warnings(self) -> None:
        site, masks = self.draft.masked_site, self.draft.masks
        warnings = [*self._file.doubts, *mask_warnings(site, masks), *site_warnings(site)]
        top = robot_model(site.table).table_top
        if site.table and (fault := object_fault(site.table.objects, top)):
            warnings.insert(0, f"'{fault[0]}' cannot be saved there: {fault[1]}.")
        self.warnings.clear()
        self.warnings.addItems([f"⚠  {text}" for text in warnings] or ["No warnings."])

    def _finish_typing(self) -> None:
        """A shortcut does not take the focus from a field, which is what commits it."""
        if field := self.focusWidget():
            field.clearFocus()
            field.setFocus()

    def _complain(self, text: str) -> None:
        self._say(text, "stop")

    def _say(self, text: str, tone: str = "") -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))
        set_tone(self.message, tone)

    def _ask_to_save(self) -> None:
        choices = QMessageBox.StandardButton
        box = QMessageBox(QMessageBox.Icon.Question, "Edit site", "Save your changes?", parent=self)
        box.setStandardButtons(choices.Save | choices.Discard | choices.Cancel)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(choices.Save).clicked.connect(lambda: self.save())
        box.button(choices.Discard).clicked.connect(lambda: self.done(QDialog.DialogCode.Rejected))
        box.setModal(False)
        box.show()

    def _choose_path(self) -> None:
        self._ask_path("Save the site as", self._file.path.name, self.save)

    def _choose_mask(self) -> None:
        self._finish_typing()
        name = f"{self._file.path.stem}_keepout.yaml"
        self._ask_path("Export the keepout mask", name, self.export_mask)

    def _choose_waypoints(self) -> None:
        self._ask_for_file("Choose waypoints that RViz saved", self.import_waypoints)

    def _ask_path(self, title: str, name: str, chosen: Chosen) -> None:
        ask_to_save(self, title, self._folder / name, YAML_FILES, chosen)

    def _ask_for_file(self, title: str, chosen: Chosen) -> None:
        ask_to_open(self, title, self._folder, chosen)

    @property
    def _folder(self) -> Path:
        return Path.home() if is_built_in(self._file.path) else self._file.path.parent
