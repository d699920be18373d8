"""Sayso's printed pages as a camera would see them, drawn with none of Sayso's optics."""

import cv2
import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from adapters.cameras import sheets
from adapters.cameras.aruco import CUBES
from core.perception.camera import Frame

SIZE = 1280, 720
MATRIX = np.array([[1010.0, 0, 652], [0, 1010, 349], [0, 0, 1]])
EYE = np.array([0.62, 0.02, 0.5])
_AHEAD = np.array([0.2, 0.0, 0.0]) - EYE


def sheet(picture, middle, width, turn=(0, 0, 0)):
    """Lying flat, with its top edge towards the arm, and then turned by this rotation vector."""
    picture = np.asarray(picture.convert("RGB"))
    across, down = width / 2, width / 2 * picture.shape[0] / picture.shape[1]
    flat = [(-down, -across, 0), (-down, across, 0), (down, across, 0), (down, -across, 0)]
    return picture, Rotation.from_rotvec(turn).apply(flat) + middle


def board(x, y, z=0.0003, turn=(0, 0, 0)):
    return sheet(sheets.pages(with_cubes=False)[0].reduce(4), (x, y, z), 0.279, turn)


def patch(x, y, z, width, rgb):
    return sheet(Image.new("RGB", (8, 8), rgb), (x, y, z), width)


def cube(color, size_mm, x, y, level=0, yaw=0.0):
    [number] = [number for number, kind in CUBES.items() if kind == (size_mm, color)]
    half, face, faces = size_mm / 2000, sheets.face(number).reduce(3), []
    for heading, tip in [*((n * np.pi / 2, np.pi / 2) for n in range(4)), (0, 0)]:
        turn = Rotation.from_euler("yz", (tip, heading + yaw))
        normal = turn.apply((0, 0, 1))
        middle = (x, y, half * (1 + 2 * level)) + half * normal
        if normal @ (EYE - middle) > 0:
            faces.append(sheet(face, middle, 2 * half, turn.as_rotvec()))
    return faces


def bare_table():
    anchor = sheets.pages(with_cubes=False)[1].crop((450, 650, 1150, 1350)).reduce(7)
    anchors = [sheet(anchor, (0.3, y, 0.0002), 0.07) for y in (-0.21, 0.21)]
    return [patch(0.1, 0.0, 0.0, 0.8, (196, 178, 150)), *anchors]


def photograph(things, depth=False, knock=0.0):
    """Later things are drawn over earlier ones."""
    ahead = Rotation.from_rotvec((0, 0, knock)).apply(_AHEAD / np.linalg.norm(_AHEAD))
    right = np.cross(ahead, (0, 0, 1))
    right /= np.linalg.norm(right)
    to_camera = np.array([right, np.cross(ahead, right), ahead])
    color, depths = np.full((*SIZE[::-1], 3), 70, np.uint8), np.full(SIZE[::-1], 2, np.float32)
    for picture, corners in things:
        points = (corners - EYE) @ to_camera.T
        pixels = (points / points[:, 2:]) @ MATRIX.T
        height, width, _ = picture.shape
        own = np.array([(0, 0), (width, 0), (width, height), (0, height)]) - 0.5
        warp = cv2.getPerspectiveTransform(np.float32(own), np.float32(pixels[:, :2]))
        shown = np.zeros(SIZE[::-1], np.uint8)
        cv2.fillConvexPoly(shown, (16 * pixels[:, :2]).round().astype(np.int32), 1, shift=4)
        drawn = cv2.warpPerspective(picture, warp, SIZE, borderMode=cv2.BORDER_REPLICATE)
        cv2.copyTo(drawn, shown, color)
        if depth:
            normal = np.cross(points[1] - points[0], points[3] - points[0])
            a, b, c = normal @ np.linalg.inv(MATRIX) / (normal @ points[0])
            rows, columns = np.nonzero(shown)
            depths[rows, columns] = 1 / (a * columns + b * rows + c)
    grain = np.zeros_like(color)
    cv2.randu(grain, (0, 0, 0), (6, 6, 6))
    return Frame(
        cv2.subtract(cv2.GaussianBlur(color, (0, 0), 0.7), grain), depths if depth else None, 0.05
    )


def calibration_pictures(depth, off_m=0.0):
    """What a person would show it, who lays the last sheet `off_m` from where they are told to."""
    tilts = [] if depth else [(0, 1.2, 0), (0, 0.1, 0), (0.5, 0.7, 0), (-0.5, 0.7, 0)]
    held = [board(0.28, 0.0, 0.14, tilt) for tilt in tilts]
    laid = [board(0.22, y) for y in (0.0, -0.15, 0.15 + off_m)]
    for shown in [*([one] for one in (*held, *laid)), []]:
        yield photograph([*bare_table(), *shown], depth)
