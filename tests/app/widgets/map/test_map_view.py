import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from app import theme
from app.widgets.map.map_view import MapView
from core.base.route import Leg, Route
from core.gate.verdict import Level, Reason, Verdict
from core.geometry import Pose
from core.limits import BaseLimits
from core.occupancy_grid import OCCUPIED, UNKNOWN, OccupancyGrid
from core.site import Floor


def shown(qtbot, cells, resolution):
    theme.apply_theme("light")
    view = MapView(Floor(OccupancyGrid(cells, resolution, -3.0, 2.0), BaseLimits()))
    qtbot.addWidget(view)
    view.resize(500, 400)
    view.show()
    return view


def colour_at(view, x, y):
    spot = view.mapFromScene(view.view_box.mapViewToScene(QPointF(x, y)))
    return view.viewport().grab().toImage().pixelColor(spot)


def test_cells_are_drawn_where_they_lie(qtbot):
    cells = np.zeros((4, 6), np.int8)
    cells[0, 4], cells[3, 1] = OCCUPIED, UNKNOWN
    view, colours = shown(qtbot, cells, 1.0), theme.colours()
    assert colour_at(view, 1.5, 2.5) == QColor(colours.wall)
    assert colour_at(view, -1.5, 5.5) == QColor(colours.unknown)
    assert colour_at(view, 1.5, 5.5) == QColor(colours.floor)


@pytest.mark.parametrize("column", [1500, 1503, 1507])
def test_a_thin_wall_shows_on_a_huge_map(qtbot, column):
    cells = np.zeros((3000, 4000), np.int8)
    cells[:, column] = OCCUPIED
    view = shown(qtbot, cells, 0.05)
    image = view.viewport().grab().toImage()
    assert min(image.pixelColor(x, 200).lightness() for x in range(100, 400)) < 180


def test_legs_that_do_not_join_up_are_not_joined_and_a_span_may_cross_them(qtbot):
    view, colours = shown(qtbot, np.zeros((40, 60), np.int8), 0.1), theme.colours()
    legs = (Leg("forward", np.linspace((-2, y, 0), (2, y, 0), 161)) for y in (3, 5))
    slow = Reason("zones", Level.LIMIT, "slow", spans=((120, 200),))
    view.show_route(Route(tuple(legs)), Verdict((slow,)))
    assert colour_at(view, 0, 4) == QColor(colours.floor)
    assert colour_at(view, 0, 3) == colour_at(view, 0, 5) == QColor(colours.allow)
    assert colour_at(view, 1.5, 3) == colour_at(view, -1.5, 5) == QColor(colours.limit)


def test_keys_pan_zoom_and_fit(qtbot):
    view = shown(qtbot, np.zeros((40, 60), np.int8), 0.1)
    whole = view.view_box.viewRect()
    qtbot.keyClick(view, Qt.Key.Key_Plus)
    qtbot.keyClick(view, Qt.Key.Key_Right)
    closer = view.view_box.viewRect()
    assert closer.width() < whole.width()
    assert closer.center().x() > whole.center().x()
    qtbot.keyClick(view, Qt.Key.Key_Home)
    assert view.view_box.viewRect() == whole


def test_what_was_never_measured_is_not_drawn(qtbot):
    view = shown(qtbot, np.full((40, 60), UNKNOWN, np.int8), 0.1)
    empty = view.grab().toImage()
    view.show_base(Pose(math.nan, 0), np.full((3, 2), math.inf))
    assert view.grab().toImage() == empty
    view.show_base(Pose(0, 4), np.full((3, 2), math.inf))
    assert view.grab().toImage() != empty
