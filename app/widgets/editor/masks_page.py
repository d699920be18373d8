"""The site's keepout and speed masks, beside the plan that they make."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from adapters.site.masks import KEEPOUT, MASK_KEYS, SPEED, Mask, noun_of, read_mask
from adapters.site.schema import SpeedScale
from app.widgets.background import Background
from app.widgets.dialogs.files import Chosen
from app.widgets.editor.areas import FLOOR
from app.widgets.editor.draft import Draft
from app.widgets.editor.form import button
from app.widgets.map.map_view import MapView
from app.widgets.plain import plain_label
from core.errors import SaysoError
from core.occupancy_grid import OccupancyGrid

_UNUSED = {
    KEEPOUT: "None. What is black in it would be forbidden.",
    SPEED: "None. The darker its grey, the slower the base would go.",
}


class MasksPage(QWidget):
    def __init__(self, draft: Draft, ask_for_file: Callable[[str, Chosen], object]) -> None:
        super().__init__()
        self._draft, self._background = draft, Background(self)
        self._reading: dict[str, Path] = {}
        # A mask that takes another's place keeps the site's base and multiplier.
        self._speed_scale = draft.masks[SPEED].scale if SPEED in draft.masks else SpeedScale()
        self.view = MapView(FLOOR.plan(draft.masked_site))
        self.view.setAccessibleName("Plan with the masks")
        self.labels = {key: plain_label(wrap=True) for key in MASK_KEYS}
        self._choose: dict[str, QPushButton] = {}
        self._remove: dict[str, QPushButton] = {}
        side = QWidget()
        side.setFixedWidth(18 * self.fontMetrics().height())
        column = QVBoxLayout(side)
        for key in MASK_KEYS:
            noun, row = noun_of(key), QHBoxLayout()
            ask = partial(ask_for_file, f"Choose the {noun}'s YAML file", partial(self.choose, key))
            self._choose[key] = button("Choose…", ask)
            self._remove[key] = button("Remove", partial(self._take_out, key))
            self._remove[key].setAccessibleName(f"Remove the {noun}")
            row.addWidget(self._choose[key])
            row.addWidget(self._remove[key])
            column.addWidget(plain_label(noun.capitalize(), "heading"))
            column.addWidget(self.labels[key])
            column.addLayout(row)
            column.addSpacing(self.fontMetrics().height())
        column.addStretch()
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addWidget(self.view, 1)
        draft.changed.connect(self._refresh)
        self._refresh()

    @property
    def reading(self) -> bool:
        return bool(self._reading)

    def choose(self, key: str, path: Path) -> None:
        """It is read on another thread, since a large one would hold up the Stop key."""
        self._reading[key] = path
        self._refresh()
        scale = self._speed_scale if key == SPEED else None
        read = partial(read_mask, path, grid := self.view.floor.grid, scale)
        finish = partial(self._finish, key, path, grid)
        self._background.run(read, finish, finish)

    def _finish(self, key: str, path: Path, grid: OccupancyGrid, result: Mask | SaysoError) -> None:
        if self._reading.get(key) != path:
            return  # another was chosen meanwhile
        del self._reading[key]
        if grid is not self.view.floor.grid:
            self.choose(key, path)  # its zones depend on the map's walls
        elif isinstance(result, Mask):
            self._draft.set_masks({**self._draft.masks, key: result})
        else:
            self._refresh()
            self._draft.refused.emit(str(result))

    def _take_out(self, key: str) -> None:
        self._reading.pop(key, None)
        self._choose[key].setFocus(Qt.FocusReason.OtherFocusReason)
        self._draft.set_masks({k: mask for k, mask in self._draft.masks.items() if k != key})

    def _refresh(self) -> None:
        if not FLOOR.is_in(self._draft.site):
            self._reading.clear()
            return
        self.view.set_floor(floor := FLOOR.plan(self._draft.masked_site))
        for key, label in self.labels.items():
            mask, text = self._draft.masks.get(key), _UNUSED[key]
            if path := self._reading.get(key):
                text = f"Reading {path.name}…"
            elif mask:
                text = f"{mask.path.name}: {mask.summary(floor.limits.max_speed)}."
            label.setText(text)
            verb = "Replace" if mask else "Choose"
            self._choose[key].setText(f"{verb}…")
            self._choose[key].setAccessibleName(f"{verb} the {noun_of(key)}")
            self._choose[key].setAccessibleDescription(text)
            self._remove[key].setEnabled(mask is not None)
