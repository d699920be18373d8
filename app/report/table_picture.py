"""The table from above: what moved, and where the arm was refused or stopped."""

import math
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from adapters.journal.reader import Entry
from adapters.mujoco_arm.view.colors import rgb_of
from app.report.commands import Command
from app.report.drawing import Drawing, zone_shape
from app.report.floor_picture import Mark, measured_spot
from app.report.markup import tag
from core.arm.robot_models import robot_model
from core.arm.scene import Scene, SceneObject, Spot
from core.gate.arm_situation import ArmSituation, Move
from core.gate.verdict import Level, Verdict
from core.site import Table

Judged = tuple[Entry, Verdict, ArmSituation]

_MARGIN = 0.07  # of the table's width
_MOVED_M = 0.01


def table_picture(command: Command, judged: Sequence[Judged], table: Table) -> Element | None:
    if not (judged := [each for each in judged if each[2].moves]):
        return None
    before = judged[0][2].moves[0].scene
    acted = [each for each in judged if each[0].data.get("moment") in ("action", "motion")]
    after = _at_the_end(command, acted[-1][2].moves[0].scene) if acted else before
    marks = [_mark(*each, table) for each in judged if each[1].level == Level.STOP]
    stops = (measured_spot(entry, "arm") for entry in command.of_kind("stop") if acted)
    marks += [(spot, "halt", "Stop") for spot in stops if spot]

    back, left, front, right = robot_model(table).table_top.bounds
    points = np.array([(back, left), (front, right), *(spot for spot, *_ in marks)])
    points, margin = points[np.isfinite(points).all(axis=1)], _MARGIN * (right - left)
    drawing = Drawing(np.vstack([points.min(axis=0) - margin, points.max(axis=0) + margin]), True)
    top = tag("rect", x=back, y=left, width=front - back, height=right - left, class_="top")
    drawing.in_metres(tag("g", top, *map(zone_shape, table.zones)))
    moved = [
        item
        for item in before.items
        if item.name in after and math.dist(item.position, after[item.name].position) > _MOVED_M
    ]
    for item in moved:
        drawing.in_metres(_shape(item, class_="thing was"))
        drawing.line([item.spot, after[item.name].spot], "moved")
    shown = sorted((item for item in after.items if not item.off_table), key=lambda item: item.top)
    for item in shown:
        fill = "#{:02x}{:02x}{:02x}".format(*rgb_of(item.color))
        under = len(after.stack_of(item.name)) - len(after.above(item.name)) - 1
        drawing.in_metres(_shape(item, 0.78**under, class_="thing", fill=fill))
    for mark in marks:
        drawing.mark(*mark)
    drawing.label((back - margin / 2, 0), "the arm's side", "place")
    for item in reversed(shown):
        drawing.label(item.spot, item.name, "place", item.size / 2 * drawing.scale + 2)
    drawing.name(table.places, table.zones)
    if not acted:
        return drawing.figure("The arm did not move.")
    outlines = " Dashed: where an object began." * bool(moved)
    return drawing.figure(f"The table at the arm's last step, stacks drawn tapering.{outlines}")


def _at_the_end(command: Command, scene: Scene) -> Scene:
    """A Stop leaves the load where the hand is, which is past where the last step began."""
    hands = [measured_spot(entry, "arm") for entry in command.of_kind("stop")]
    if not (scene.load and hands and hands[-1]):
        return scene
    load = replace(scene.load, position=(*hands[-1], scene.load.position[2]))
    return replace(scene.with_item(load), held=scene.held)


def _mark(entry: Entry, verdict: Verdict, situation: ArmSituation, table: Table) -> Mark:
    rule = verdict.reasons[0].rule.replace("_", " ")
    if entry.data.get("moment") == "motion":
        return _hand(situation.moves[0], 0, table), "halt", f"STOP: {rule}"
    return _hand(_refused_move(situation, verdict), -1, table), "refusal", f"Refused: {rule}"


def _refused_move(situation: ArmSituation, verdict: Verdict) -> Move:
    """A verdict does not say which. One that is out of reach, or else the last that it names."""
    moves = situation.moves
    unreachable = [move for move in moves if not len(move.joints)]
    named = [move for move in moves if move.step.object and move.step.object in verdict.why]
    return unreachable[0] if unreachable else (named or moves)[-1]


def _hand(move: Move, row: int, table: Table) -> Spot:
    """At that row of the move or, if it cannot be made, where it was meant to go."""
    step, model = move.step, robot_model(table)
    if len(move.joints):
        x, y, _ = model.tool_points(move.joints[[row]])[0].tolist()
        return x, y
    if step.x is not None and step.y is not None:
        return step.x, step.y
    name = step.on or step.object or ""
    return move.scene[name].spot if name in move.scene else model.table_top.middle


def _shape(item: SceneObject, taper: float = 1.0, **style: str) -> Element:
    half, (x, y) = item.size / 2 * taper, item.spot
    if item.shape != "cube" and not item.fallen:
        return tag("circle", cx=x, cy=y, r=half, **style)
    turned = f"translate({x:.3f} {y:.3f}) rotate({math.degrees(item.yaw):.0f})"
    return tag("rect", x=-half, y=-half, width=2 * half, height=2 * half, transform=turned, **style)
