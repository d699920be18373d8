"""The printed markers, and finding them in a picture with OpenCV."""

import itertools

import cv2
import numpy as np

from core.geometry import Floats
from core.perception.camera import Pixels
from core.perception.markers import Marker

CUBE_SIZES_MM = (25, 30, 40, 50)
CUBE_COLORS = ("red", "green", "blue", "yellow", "orange", "purple")
SQUARES, SQUARE_M = (5, 4), 0.044  # of the calibration board: across, and towards the arm

DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
BOARD = cv2.aruco.CharucoBoard(SQUARES, SQUARE_M, 0.75 * SQUARE_M, DICTIONARY)
CUBES = dict(enumerate(itertools.product(CUBE_SIZES_MM, CUBE_COLORS), len(BOARD.getIds())))


def find_markers(picture: Pixels) -> list[Marker]:
    """Those of cubes."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.minMarkerDistanceRate = 0.02  # or the edge of the cube's face displaces its marker
    found, numbers, _ = cv2.aruco.ArucoDetector(DICTIONARY, settings).detectMarkers(_grey(picture))
    return [
        Marker(CUBES[number][1], CUBES[number][0] / 1000, corners.reshape(4, 2).astype(float))
        for corners, number in zip(found, map(int, np.ravel(numbers)), strict=False)
        if number in CUBES
    ]


def find_board(picture: Pixels) -> tuple[Floats, Floats]:
    """The corners in view: (n, 3) from the board's middle along the table's axes, and pixels."""
    pixels, numbers, _, _ = cv2.aruco.CharucoDetector(BOARD).detectBoard(_grey(picture))
    if numbers is None:
        return np.empty((0, 3)), np.empty((0, 2))
    printed = np.array(BOARD.getChessboardCorners(), float)[np.ravel(numbers)]
    across, down = (printed[:, :2] - np.multiply(SQUARES, SQUARE_M / 2)).T
    return np.column_stack([down, across, 0 * down]), np.reshape(pixels, (-1, 2)).astype(float)


def _grey(picture: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(np.ascontiguousarray(picture), cv2.COLOR_RGB2GRAY), np.uint8)
