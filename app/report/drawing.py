"""A small SVG picture of something seen from above, with labels that keep off each other."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from app.report.markup import tag
from core.geometry import Floats
from core.site import Place, Zone

WIDTH, HEIGHT = 400, 290
_LETTER, _LINE = 6.2, 13  # in pixels, roughly
_LONGEST_LABEL = 24
_OCTAGON = np.exp(1j * np.pi * (np.arange(8) + 0.5) / 4)


class Drawing:
    def __init__(self, points: Floats, turned: bool = False) -> None:
        """It shows all the `points`. `turned` has x pointing down, as the arm's camera sees it."""
        axes = np.array([[0.0, 1.0], [1.0, 0.0]] if turned else [[1.0, 0.0], [0.0, -1.0]])
        seen = points @ axes
        low, high = seen.min(axis=0), seen.max(axis=0)
        self.scale = float(min((WIDTH, HEIGHT) / (high - low)))
        self._axes = axes * self.scale
        self._offset = np.array([WIDTH, HEIGHT]) / 2 - (low + high) / 2 * self.scale
        self._shapes: list[Element] = []
        self._marks: list[Element] = []
        self._labels: list[Element] = []
        self._taken = [shapely.box(0, HEIGHT - 24, 130, HEIGHT)]  # the scale bar

    def pixels(self, points: object) -> Floats:
        """Those that are finite."""
        array = np.reshape(np.asarray(points, float), (-1, 2))
        return np.asarray(array[np.isfinite(array).all(axis=1)] @ self._axes + self._offset)

    def add(self, shape: Element) -> None:
        self._shapes.append(shape)

    def in_metres(self, shape: Element) -> None:
        matrix = " ".join(f"{value:.12g}" for value in (*self._axes.ravel(), *self._offset))
        self.add(tag("g", shape, transform=f"matrix({matrix})"))

    def line(self, points: object, style: str) -> None:
        if len(pixels := self.pixels(points)) > 1:
            plain = shapely.get_coordinates(shapely.LineString(pixels).simplify(0.3))
            self.add(tag("path", d=f"M{listed(plain)}", class_=f"line {style}"))

    def dots(self, points: object, style: str) -> None:
        spots = np.unique(self.pixels(points).round(), axis=0)
        seen = spots[((spots >= 0) & (spots <= (WIDTH, HEIGHT))).all(axis=1)]
        self.add(tag("path", d="".join(f"M{x:g} {y:g}h0" for x, y in seen), class_=style))

    def mark(self, spot: object, kind: str, text: str) -> None:
        """A refusal is a cross and a Stop an octagon, so that they differ in black and white."""
        for x, y in self.pixels(spot).tolist():
            if kind == "refusal":
                shape = tag("path", d=f"M{x - 6:.1f} {y - 6:.1f}l12 12m0-12l-12 12")
            elif kind == "halt":
                corners = np.stack([_OCTAGON.real, _OCTAGON.imag], axis=1) * 8 + (x, y)
                shape = tag("polygon", points=listed(corners))
            else:
                shape = tag("circle", cx=x, cy=y, r=3 if kind == "place" else 5)
            self._marks.append(tag("g", shape, class_=f"mark {kind}"))
            self.label(spot, text, kind, clear := 5 if kind == "place" else 9)
            self._taken.append(shapely.Point(x, y).buffer(clear - 2, quad_segs=2))

    def label(self, spot: object, text: str, style: str, clear: float = 0) -> None:
        """`clear` pixels away from the spot. One that finds no room is left out."""
        text = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
        half_width, half_height = len(text) * _LETTER / 2 + 1, _LINE / 2
        across, down = half_width + clear, half_height + clear
        ways = [(0, down), (0, -down), (across, 0), (-across, 0), (0, down + _LINE)]
        for centre in self.pixels(spot):
            for x, y in (centre + np.array([*[(0, 0)] * (not clear), *ways])).tolist():
                box = shapely.box(x - half_width, y - half_height, x + half_width, y + half_height)
                fits = box.within(shapely.box(0, 0, WIDTH, HEIGHT))
                if fits and not shapely.intersects(box, np.array(self._taken)).any():
                    self._taken.append(box)
                    self._labels.append(tag("text", text, x=x, y=y + 4, class_=style))
                    break

    def name(self, places: Iterable[Place], zones: Iterable[Zone]) -> None:
        """After the marks, whose labels matter more."""
        for place in places:
            if self._shows((place.x, place.y)):
                self.mark((place.x, place.y), "place", place.name)
        for zone in zones:
            spot = shapely.get_coordinates(zone.area.representative_point())
            if self._shows(spot):
                self.label(spot, zone.name, zone_style(zone))

    def figure(self, caption: str) -> Element:
        longest = 80 / self.scale
        power = 10.0 ** np.floor(np.log10(longest))
        metres = float(max(step * power for step in (1, 2, 5) if step * power <= longest))
        bar = tag("path", d=f"M10 {HEIGHT - 10}h{metres * self.scale:.1f}", class_="scale")
        size = tag("text", f"{metres:g} m", x=30 + metres * self.scale, y=HEIGHT - 6)
        parts = (*self._shapes, *reversed(self._marks), bar, size, *self._labels)
        box = f"0 0 {WIDTH} {HEIGHT}"
        picture = tag("svg", *parts, viewBox=box, role="img", aria_label=caption)
        return tag("figure", picture, tag("figcaption", caption))

    def _shows(self, spot: object) -> bool:
        return any(0 <= x <= WIDTH and 0 <= y <= HEIGHT for x, y in self.pixels(spot))


def zone_style(zone: Zone) -> str:
    return "forbidden" if zone.forbidden else "slow"


def zone_shape(zone: Zone) -> Element:
    """In metres."""
    rings = "".join(f"M{listed(np.array(ring), 3)}z" for ring in (zone.polygon, *zone.holes))
    rule = "evenodd" if zone.holes else "nonzero"
    return tag("path", d=rings, fill_rule=rule, class_=f"zone {zone_style(zone)}")


def listed(points: Floats, decimals: int = 1) -> str:
    return " ".join(f"{x:.{decimals}f},{y:.{decimals}f}" for x, y in points)
