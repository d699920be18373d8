"""The pages to print: the calibration board, two anchors, and markers for the cubes."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from adapters.cameras.aruco import BOARD, CUBE_SIZES_MM, CUBES, DICTIONARY, SQUARE_M, SQUARES
from adapters.mujoco_arm.view.colors import rgb_of
from core.perception.markers import MARKER_SHARE

PER_MM = 10  # pixels
_PAGE_MM = (279, 210)  # what A4 and Letter have in common
_MARGIN_MM = 12
_FACES = 5  # a cube needs none underneath


def printable(with_cubes: bool) -> bytes:
    """As a PDF."""
    first, *rest = pages(with_cubes)
    content = io.BytesIO()
    options = {"resolution": PER_MM * 25.4, "quality": 90, "title": "Sayso markers"}
    first.save(content, "PDF", save_all=True, append_images=rest, **options)
    return content.getvalue()


def pages(with_cubes: bool) -> list[Image.Image]:
    cubes = (page for size in CUBE_SIZES_MM * with_cubes for page in _cube_pages(size))
    return [_board_page(), _anchor_page(), *cubes]


def face(number: int) -> Image.Image:
    """One face of the cube with this marker."""
    size = CUBES[number][0] * PER_MM
    side = 2 * round(size * MARKER_SHARE / 2)
    marker = np.asarray(DICTIONARY.generateImageMarker(number, side))
    return Image.fromarray(np.pad(marker, (size - side) // 2, constant_values=255)).convert("RGB")


def _board_page() -> Image.Image:
    page = _Page("")
    width, height = (round(count * SQUARE_M * 1000) for count in SQUARES)
    x, y = _PAGE_MM[0] / 2, _PAGE_MM[1] / 2
    board = Image.fromarray(BOARD.generateImage((width * PER_MM, height * PER_MM)))
    page.paste(board, x - width / 2, y - height / 2)
    for way in (-1, 1):  # they point at its middle
        page.line(x, y + way * (height / 2 + 4), x, y + way * _PAGE_MM[1] / 2)
        page.line(x + way * (width / 2 + 4), y, x + way * _PAGE_MM[0] / 2, y)
    page.text("This edge towards the arm", x + 4, 7)
    page.text(f"Print at actual size: the board is {width} mm wide", x + 4, _PAGE_MM[1] - 12)
    return page.image


def _anchor_page() -> Image.Image:
    page = _Page(
        "Cut out both, and tape one flat at each front corner of the table. They stay there."
    )
    squares = np.kron(np.indices((4, 4)).sum(axis=0) % 2, np.full((15 * PER_MM,) * 2, 255))
    for x in (50, 160):
        page.paste(Image.fromarray(squares.astype(np.uint8)), x, 70)
        page.frame(x - 5, 65, 70)
    return page.image


def _cube_pages(size: int) -> Iterator[Image.Image]:
    rows = [(number, color) for number, (mm, color) in CUBES.items() if mm == size]
    per_page = (_PAGE_MM[1] - 3 * _MARGIN_MM) // (size + 7)
    for first in range(0, len(rows), per_page):
        page = _Page(
            f"For cubes of {size} mm: one on top, and one on each side. Print at actual size."
        )
        for row, (number, color) in enumerate(rows[first : first + per_page]):
            y = 2 * _MARGIN_MM + 5 + row * (size + 7)
            page.text(f"{color} cube", _MARGIN_MM, y - 5, color)
            for x in range(_MARGIN_MM, _MARGIN_MM + _FACES * (size + 1), size + 1):
                page.paste(face(number), x, y)
                page.frame(x, y, size, color)
        yield page.image


class _Page:
    """In millimetres."""

    def __init__(self, heading: str) -> None:
        self.image = Image.new("RGB", (_PAGE_MM[0] * PER_MM, _PAGE_MM[1] * PER_MM), "white")
        self._draw = ImageDraw.Draw(self.image)
        self.text(heading, _MARGIN_MM, _MARGIN_MM)

    def paste(self, picture: Image.Image, x: float, y: float) -> None:
        self.image.paste(picture, (round(x * PER_MM), round(y * PER_MM)))

    def text(self, words: str, x: float, y: float, color: str = "black") -> None:
        font = ImageFont.load_default(4 * PER_MM)
        self._draw.text((x * PER_MM, y * PER_MM), words, rgb_of(color), font)

    def line(self, *ends: float) -> None:
        self._draw.line([PER_MM * value for value in ends], "black", 3)

    def frame(self, x: float, y: float, size: float, color: str = "grey") -> None:
        corners = [PER_MM * value for value in (x, y, x + size, y + size)]
        self._draw.rectangle(corners, outline=rgb_of(color), width=3)
