"""`sayso say --picture`: the map with the base's true track, beside the arm. Needs no display."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from app import theme
from app.runtime import Runtime
from app.widgets.map.map_view import MapView
from core.errors import InputError

_MAP_WIDTH, _ARM_WIDTH, _HEIGHT = 1000, 800, 640


def save_picture(runtime: Runtime, path: Path) -> None:
    if QApplication.instance() is None:
        QApplication(["sayso", "-platform", "offscreen"])
        theme.apply_theme("light", 1.2)
    parts = [part for part in (_map(runtime), _arm(runtime)) if part is not None]
    picture = QImage(sum(part.width() for part in parts), _HEIGHT, QImage.Format.Format_RGB32)
    picture.fill(theme.colours().unknown)
    with QPainter(picture) as painter:
        left = 0
        for part in parts:
            painter.drawImage(left, 0, part)
            left += part.width()
    writer = QImageWriter(str(path), b"" if path.suffix else b"png")
    if not writer.write(picture):
        raise InputError(f"{path}: the picture cannot be saved: {writer.errorString()}.")


def _map(runtime: Runtime) -> QImage | None:
    if runtime.navigator is None:
        return None
    view, simulated = MapView(runtime.navigator.floor), runtime.sim_base
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.resize(_MAP_WIDTH, _HEIGHT)
    view.show()
    view.show_base(simulated.true_pose if simulated else runtime.navigator.state.pose)
    if simulated:
        view.show_track(np.array(simulated.track)[:, 1:3])
        view.show_obstacles(simulated.obstacles)
    image = QImage(view.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    QWidget.render(view, image)
    view.close()
    return image


def _arm(runtime: Runtime) -> QImage | None:
    if runtime.arm is None:
        return None
    from adapters.mujoco_arm.view.picture import render_picture
    from adapters.mujoco_arm.view.shot import Shot
    from app.widgets.arm.frames import image_of
    from app.widgets.arm.overlay import draw_overlay

    shot = Shot(runtime.arm.state, runtime.arm.table)
    image = image_of(render_picture(shot, _ARM_WIDTH, _HEIGHT))
    with QPainter(image) as painter:
        draw_overlay(painter, QRectF(image.rect()), shot)
    return image
