"""Where the base was asked to go, and where it got to, was refused or stopped."""

import base64
import io
import math
from collections.abc import Sequence
from itertools import zip_longest
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from adapters.journal.reader import Entry
from app.report.commands import Command
from app.report.drawing import Drawing, zone_shape
from app.report.markup import tag
from core.base.route import Route
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Level, Reason, Verdict
from core.occupancy_grid import FREE, UNKNOWN, OccupancyGrid
from core.site import Floor

Mark = tuple[tuple[float, float], str, str]  # where, its kind and its label
Judged = tuple[Entry, Verdict, BaseSituation]

_MARGIN_M = 1.6
_LONGEST_SIDE = 2000  # in pixels
_PALETTE = bytes.fromhex("f1f3f7 ffffff 46516a")  # unknown, free, wall


def map_shape(grid: OccupancyGrid) -> Element:
    """In metres. Where it is scaled down, a wall outweighs the cells about it."""
    step = math.ceil(max(grid.cells.shape) / _LONGEST_SIDE)
    cells = grid.cells
    for axis in (0, 1):
        cells = np.maximum.reduceat(cells, np.arange(0, cells.shape[axis], step), axis)
    image = Image.fromarray((cells != UNKNOWN).astype(np.uint8) + (cells > FREE))
    image.putpalette(_PALETTE)
    image.save(buffer := io.BytesIO(), "PNG")
    return tag(
        "image",
        href=f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}",
        width=image.width,
        height=image.height,
        transform=f"translate({grid.origin_x} {grid.origin_y}) scale({grid.resolution * step})",
    )


def floor_shape(floor: Floor, map_id: str) -> Element:
    return tag("g", tag("use", href=f"#{map_id}"), *map(zone_shape, floor.zones))


def floor_picture(
    command: Command, judged: Sequence[Judged], floor: Floor, floor_id: str
) -> Element | None:
    start = judged[0][2].state.pose
    routes = _routes(command, judged)
    marks = [*_marks(command, judged), ((start.x, start.y), "start", "Start")]
    points = np.vstack([*(r.poses[:, :2] for r, *_ in routes), *(spot for spot, *_ in marks)])
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return None
    drawing = Drawing(np.vstack([points.min(axis=0) - _MARGIN_M, points.max(axis=0) + _MARGIN_M]))
    drawing.in_metres(tag("use", href=f"#{floor_id}"))
    for drawn in routes:
        _draw_route(drawing, *drawn)
    caption = "The route as approved." if any(r[2] for r in routes) else "The base did not move."
    if any(driven < len(route.poses) for route, _, driven in routes):
        caption += " Dashed: planned, and not driven."
    if any(reason.level == Level.LIMIT for _, verdict, _ in routes for reason in verdict.reasons):
        caption += " Orange: slowly."
    for _, verdict, situation in judged:
        if any(reason.rule == "obstacle" for reason in verdict.reasons):
            drawing.dots(situation.state.pose.to_parent(situation.state.laser), "laser")
            caption += " Dots: what the laser saw."
            break
    for mark in marks:
        drawing.mark(*mark)
    drawing.name(floor.places, floor.zones)
    return drawing.figure(caption)


def measured_spot(entry: Entry, robot: str) -> tuple[float, float] | None:
    """Where the entry says that the base, or the arm's hand, was."""
    match entry.data.get(robot):
        case {"x": float(x) | int(x), "y": float(y) | int(y)}:
            return x, y
    return None


def _routes(command: Command, judged: Sequence[Judged]) -> list[tuple[Route, Verdict, int]]:
    """Each once, as a job drives the same ones again, with how many of its poses were passed."""
    planned = [each for each in judged if each[0].data.get("moment") != "motion"]
    endings = [e for e in command.of_kind("outcome") if e.data.get("outcome") == "stopped"]
    found: dict[bytes, tuple[Route, Verdict, int]] = {}
    for (entry, verdict, situation), following in zip_longest(planned, planned[1:]):
        if not ((route := situation.route) and route.legs):
            continue
        approved = entry.data.get("moment") != "proposal" and verdict.level < Level.STOP
        driven, until = len(route.poses) * approved, following[0].id if following else math.inf
        for ending in endings:
            if approved and entry.id < ending.id < until and (at := measured_spot(ending, "base")):
                driven = int(np.linalg.norm(route.poses[:, :2] - at, axis=1).argmin()) + 1
        ends = route.poses[[0, len(route.poses) // 2, -1], :2].round(1).tobytes()
        if ends not in found or driven > found[ends][2]:
            found[ends] = route, verdict, driven
    return list(found.values())


def _stretches(route: Route, reason: Reason) -> Sequence[tuple[int, int]]:
    """Of the route's poses. A refusal says instead how far along its cause begins."""
    start = int(np.searchsorted(route.distances, reason.numbers.get("after_m", 0.0)))
    return reason.spans or [(min(start, len(route.poses) - 1), len(route.poses))]


def _marks(command: Command, judged: Sequence[Judged]) -> list[Mark]:
    marks: list[Mark] = []
    for _, verdict, situation in judged:
        pose, route = situation.state.pose, situation.route
        if verdict.level == Level.STOP and situation.under_way:
            marks.append(((pose.x, pose.y), "halt", f"STOP: {verdict.reasons[0].rule}"))
        elif verdict.level == Level.STOP:
            x, y = pose.x, pose.y
            if route and route.legs:
                x, y = route.poses[_stretches(route, verdict.reasons[0])[0][0], :2]
            marks.append(((x, y), "refusal", f"Refused: {verdict.reasons[0].rule}"))
    stops = (measured_spot(entry, "base") for entry in command.of_kind("stop"))
    marks += [(spot, "halt", "Stop") for spot in stops if spot]
    ends = [measured_spot(entry, "base") for entry in command.of_kind("outcome", "notice")]
    marks += [(spot, "end", "End") for spot in ends if spot][-1:]
    return [(spot, kind, text.replace("_", " ")) for spot, kind, text in marks]


def _draw_route(drawing: Drawing, route: Route, verdict: Verdict, driven: int) -> None:
    def draw(start: int, end: int, level: Level) -> None:
        for span in route.spans:  # leg by leg, since those of a job need not join up
            first, last = max(span.start, start), min(span.stop, end)
            drawing.line(route.poses[first : min(last, driven), :2], level.name)
            drawing.line(route.poses[max(first, driven - 1) : last, :2], f"{level.name} unused")

    draw(0, len(route.poses), Level.ALLOW)
    for reason in reversed(verdict.reasons):
        for start, end in _stretches(route, reason):
            draw(start, end, reason.level)
