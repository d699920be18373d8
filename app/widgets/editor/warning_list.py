"""What is doubtful about the draft, where a warning can be ticked as intended."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from adapters.site.load import SiteFile
from adapters.site.masks import mask_warnings
from adapters.site.review import object_fault, site_warnings
from app.widgets.editor.draft import Draft
from core.arm.robot_models import robot_model
from core.site import Site

_PAUSE_MS = 150
_HIGHEST_PX = 76  # with large text, the plan needs the room more
_WARNING = Qt.ItemDataRole.UserRole
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class WarningList(QListWidget):
    def __init__(self, draft: Draft, site_file: SiteFile) -> None:
        super().__init__()
        self._draft, self._file = draft, site_file
        self.setAccessibleName("Warnings")
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(min(round(3.6 * self.fontMetrics().height()), _HIGHEST_PX))
        self._review = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._review.timeout.connect(self._list)
        draft.changed.connect(self._review.start)
        self.itemChanged.connect(self._tick)
        self._list()

    def site_to_save(self) -> Site:
        """Without the ticks of warnings that are gone, which would hide them if they came back."""
        site, found = self._draft.site, self._found()
        kept = tuple(text for text in site.intended_warnings if text in found)
        return replace(site, intended_warnings=kept)

    def _found(self) -> list[str]:
        site, chosen = self._draft.masked_site, self._draft.new_map
        about_map = chosen.warnings if chosen else self._file.map_warnings
        return [*site_warnings(site), *mask_warnings(site, self._draft.masks), *about_map]

    def _list(self) -> None:
        site, row = self._draft.site, self.currentRow()
        errors = list(self._file.doubts)
        top = robot_model(site.table).table_top
        if site.table and (fault := object_fault(site.table.objects, top)):
            errors.insert(0, f"'{fault[0]}' cannot be saved there: {fault[1]}.")
        with QSignalBlocker(self):
            self.clear()
            self.addItems([f"⚠  {text}" for text in errors])
            for text in self._found():
                intended = text in site.intended_warnings
                item = QListWidgetItem(f"{'Intended: ' if intended else '⚠  '}{text}", self)
                item.setData(_WARNING, text)
                item.setCheckState(_TICKED if intended else _UNTICKED)
            if not self.count():
                self.addItem("No warnings.")
            self.setCurrentRow(min(row, self.count() - 1))

    def _tick(self, item: QListWidgetItem) -> None:
        site, text = self._draft.site, item.data(_WARNING)
        others = tuple(other for other in site.intended_warnings if other != text)
        intended = (*others, text) if item.checkState() == _TICKED else others
        self._draft.set_site(replace(site, intended_warnings=intended))
