"""The map that can be edited: choose, move and add things with the mouse or with keys."""

import math
from dataclasses import replace

import shapely
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from adapters.site.schema import FULL_HEIGHT_M, MAX_CORNERS
from app.widgets.editor import edits, overlay
from app.widgets.editor.areas import Area
from app.widgets.editor.draft import Draft
from app.widgets.editor.edits import Choice, Group, Thing
from app.widgets.map.canvas import Canvas, Layer
from app.widgets.map.map_view import MapView
from core.arm.robot_models import robot_model
from core.arm.scene import Spot, scene_of
from core.site import Arrangement, Place, TableObject, Zone

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_CORNER_KEYS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}
_LONG_STEP = 10
_ARROWS = (Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Left, Qt.Key.Key_Down)  # anticlockwise


class PlanView(MapView):
    added = Signal()
    hint_changed = Signal(str)

    def __init__(self, draft: Draft, area: Area) -> None:
        super().__init__(area.plan(draft.masked_site))
        self.adding: Group | None = None
        self._draft, self._area = draft, area
        self._cursor: Spot = (0.0, 0.0)
        self._corners: list[Spot] = []
        self._grip: Spot | None = None  # where a drag has got to
        self._overlay = Layer(self.view_box, self._draw, -110)
        self.setAccessibleName(f"{area.title} plan")
        draft.changed.connect(self._follow_draft)

    def begin_adding(self, group: Group | None) -> None:
        """The next click or Enter says where. None gives up."""
        self.adding, self._corners = group, []
        if group:
            view = self.view_box.viewRect()
            self._cursor = self._area.snapped(self._area.from_view(*view.center().toTuple()))
            self.setFocus()
        self.viewport().setCursor(
            Qt.CursorShape.CrossCursor if group else Qt.CursorShape.ArrowCursor
        )
        self._refresh()

    def reveal(self, spot: Spot) -> None:
        across, up = self._area.to_view(spot)[0]
        view = self.view_box.viewRect()
        if not view.contains(across, up):
            self.view_box.translateBy((across - view.center().x(), up - view.center().y()))

    @property
    def hint(self) -> str:
        if self.adding is None:
            if not self._movable:
                return (
                    "Click something to change it. Drag or use the arrows to pan, + and - to zoom."
                )
            corners = " Page Up and Down pick a corner." * isinstance(self._draft.thing, Zone)
            return f"Drag it, or move it with the arrows (Shift: further).{corners}"
        if self.adding is not self._area.zones:
            how = "Click where it goes, or aim with the arrows (Shift: further) and press Enter."
        elif len(self._corners) < 2:
            how = "Drag a rectangle, or mark each corner with a click or the arrows and Enter."
        else:
            how = "Mark more corners, or the last one again to finish. Two make a rectangle."
        return f"x {self._cursor[0]:.2f}, y {self._cursor[1]:.2f}. {how}"

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, draft = event.key(), self._draft
        if key in _ARROWS and (self.adding or self._movable):
            far = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            step = self._area.step_m * (_LONG_STEP if far else 1)
            angle = _ARROWS.index(key) * math.pi / 2
            self._nudge(*self._area.from_view(step * math.cos(angle), step * math.sin(angle)))
        elif key in _ENTER and self.adding:
            self._mark(self._cursor, 0.0)
        elif key == Qt.Key.Key_Backspace and self.adding:
            self._corners = self._corners[:-1]
            self._refresh()
        elif key in _CORNER_KEYS and self._movable and isinstance(draft.thing, Zone):
            assert draft.choice
            order = [None, *range(len(draft.thing.polygon))]
            following = (order.index(draft.choice.corner) + _CORNER_KEYS[key]) % len(order)
            draft.choose(replace(draft.choice, corner=order[following]))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            spot = self._spot(event)
            if self.adding:
                self._grip = self._cursor = self._area.snapped(spot)
                self._mark(self._cursor, self._reach_m)
                return
            self._draft.choose(self._under(spot))
            if self._movable:
                self._grip = self._area.snapped(spot)
                return
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.adding:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self._area.snapped(self._spot(event))
        if self.adding:
            self._cursor = spot
            self._refresh()
        elif self._grip:
            self._draft.move(spot[0] - self._grip[0], spot[1] - self._grip[1])
            self._grip = spot
        if not self._grip:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, self._grip = self._grip, None
        if grip is None:
            super().mouseReleaseEvent(event)
        elif len(self._corners) == 1 and math.dist(grip, self._cursor) > self._reach_m:
            self._corners.append(self._cursor)
            self._finish_zone()

    @property
    def _movable(self) -> bool:
        choice = self._draft.choice
        mine = choice and choice.group in self._area.groups
        return bool(choice and mine and edits.points_of(self._draft.site, choice))

    @property
    def _reach_m(self) -> float:
        """How near a click must be."""
        return float(0.6 * self.fontMetrics().height() * self.view_box.viewPixelSize()[0])

    def _spot(self, event: QMouseEvent) -> Spot:
        point = self.view_box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return self._area.from_view(point.x(), point.y())

    def _under(self, spot: Spot) -> Choice | None:
        """Small things before large ones, so that whatever is visible can be reached."""
        site, area, choice, reach = self._draft.site, self._area, self._draft.choice, self._reach_m
        near: list[tuple[float, Choice]] = []
        if choice and choice.group is area.zones:
            corners = enumerate(self._draft.thing.polygon)
            near += [(math.dist(c, spot), replace(choice, corner=n)) for n, c in corners]
        places = enumerate(area.places.of(site))
        near += [(math.dist((p.x, p.y), spot), Choice(area.places, n)) for n, p in places]
        found = [(0, distance, hit) for distance, hit in near if distance <= reach]
        if edits.OBJECTS in area.groups:
            for index, item in enumerate(scene_of(edits.OBJECTS.of(site)).items):
                if math.dist(item.spot, spot) <= max(item.size * 0.6, reach):
                    found.append((1, -item.top, Choice(edits.OBJECTS, index)))
        for index, zone in enumerate(area.zones.of(site)):
            if shapely.intersects_xy(zone.area, *spot):
                found.append((2, zone.area.area, Choice(area.zones, index)))
        return min(found, key=lambda hit: hit[:2])[2] if found else None

    def _nudge(self, dx: float, dy: float) -> None:
        if self.adding:
            self._cursor = self._area.snapped((self._cursor[0] + dx, self._cursor[1] + dy))
            self.reveal(self._cursor)
            self._refresh()
        elif choice := self._draft.choice:
            self._draft.move(dx, dy)
            self.reveal(edits.points_of(self._draft.site, choice)[0])

    def _mark(self, spot: Spot, reach_m: float) -> None:
        group, corners = self.adding, self._corners
        assert group
        name = edits.fresh_name(self._draft.site, group)
        if group is edits.OBJECTS:
            self._add(group, TableObject(name, "cube", "red", *spot))
        elif group is self._area.places:
            self._add(group, Place(name, *spot))
        elif corners and min(math.dist(spot, end) for end in (corners[0], corners[-1])) <= reach_m:
            self._finish_zone()
        elif len(corners) < MAX_CORNERS:
            corners.append(spot)
        self._refresh()

    def _finish_zone(self) -> None:
        corners, group = self._corners, self._area.zones
        if len(corners) == 2:
            corners = overlay.rectangle(*corners)
        if shapely.MultiPoint(corners).convex_hull.area:
            name = edits.fresh_name(self._draft.site, group)
            height = FULL_HEIGHT_M if group is edits.TABLE_ZONES else None
            self._add(group, Zone(name, tuple(corners), height=height))

    def _add(self, group: Group, thing: Thing) -> None:
        self.begin_adding(None)
        if self._draft.add(group, thing):
            self.added.emit()

    def _follow_draft(self) -> None:
        if self._area.is_in(self._draft.site):
            self.set_floor(self._area.plan(self._draft.masked_site))
            self._refresh()
        else:
            self.begin_adding(None)

    def _refresh(self) -> None:
        self._overlay.update()
        self.setAccessibleDescription(self.hint)
        self.hint_changed.emit(self.hint)

    def _draw(self, canvas: Canvas) -> None:
        site, choice, thing, area = (
            self._draft.site,
            self._draft.choice,
            self._draft.thing,
            self._area,
        )
        if edits.OBJECTS in area.groups:
            shown = thing.objects if isinstance(thing, Arrangement) else edits.OBJECTS.of(site)
            overlay.draw_table(canvas, area, robot_model(site.table).table_top, shown)
        if self.adding:
            overlay.draw_cursor(canvas, area, self._cursor, self._corners)
        elif choice and choice.group in area.groups:
            overlay.draw_choice(canvas, area, site, choice)
