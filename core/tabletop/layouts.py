"""Tables to start from: the site's own, some ready-made ones, and those that were remembered."""

from collections.abc import Sequence
from dataclasses import replace

from core.arm.robot_models import robot_model
from core.arm.scene import SceneObject
from core.site import Arrangement, Shape, Table, TableObject
from core.tabletop.regions import free_spots

_COLORS = ("red", "green", "blue", "yellow", "orange", "purple")
_SHAPES: tuple[Shape, ...] = ("cube", "cylinder", "sphere")
_SPOTS = ((0.40, -0.20), (0.56, -0.12), (0.42, 0.0), (0.58, 0.10), (0.38, 0.20), (0.52, 0.27))


def _spread(shape: Shape, sizes: Sequence[float]) -> list[TableObject]:
    return [
        TableObject(f"{color} {shape}", shape, color, x, y, size)
        for color, (x, y), size in zip(_COLORS, _SPOTS, sizes, strict=False)
    ]


_READY_MADE = {
    "Six cubes": _spread("cube", [0.05] * 6),
    "Five cylinders": _spread("cylinder", [0.05] * 5),
    "Big and small": _spread("cube", [0.04, 0.07, 0.03, 0.06, 0.05]),
    "A stack of three": [
        TableObject("red cube", "cube", "red", 0.48, 0.0),
        TableObject("green cube", "cube", "green", on_top_of="red cube"),
        TableObject("blue cube", "cube", "blue", on_top_of="green cube"),
    ],
    "Twelve objects": [
        TableObject(f"{color} {shape}", shape, color, 0.36 + 0.13 * row, 0.15 * column - 0.22)
        for row, shape in enumerate(_SHAPES)
        for column, color in enumerate(_COLORS[row : row + 4])
    ],
}


def layouts(table: Table, arrangements: Sequence[Arrangement]) -> dict[str, Table]:
    found = {"As the site begins": table.objects}
    found |= {name: _fitted(objects, table) for name, objects in _READY_MADE.items()}
    found |= {arrangement.name: arrangement.objects for arrangement in arrangements}
    return {name: replace(table, objects=objects) for name, objects in found.items()}


def _scaled(one: TableObject, scale: float) -> TableObject:
    x, y = (None if value is None else scale * value for value in (one.x, one.y))
    return replace(one, x=x, y=y, size=scale * one.size)


def _fitted(objects: Sequence[TableObject], table: Table) -> tuple[TableObject, ...]:
    """Each at the nearest spot that is clear of the zones, as far as there are any."""
    fitted: dict[str, TableObject] = {}
    model = robot_model(table)
    standing: list[SceneObject] = []
    for one in (_scaled(one, model.planning.scale) for one in objects):
        if one.x is None or one.y is None:
            fitted |= {one.name: one} if one.on_top_of in fitted else {}
            continue
        item = SceneObject(one.name, one.shape, one.color, one.size, (0.0, 0.0, 0.0))
        if spot := next(free_spots(model, item, (one.x, one.y), standing, table.zones), None):
            fitted[one.name] = replace(one, x=spot[0], y=spot[1])
            standing.append(item.standing_at(spot))
    return tuple(fitted.values())
