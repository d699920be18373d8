"""The planning scene: the objects on the table, and the one that is held, at one moment."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.spatial.transform import Rotation

from core.errors import InputError, UnknownNameError
from core.geometry import Floats
from core.names import name_key
from core.site import Shape, TableObject

Point: TypeAlias = tuple[float, float, float]
Spot: TypeAlias = tuple[float, float]

MAX_OBJECTS = 20
OBJECT_SIZES_M = (0.01, 0.3)
DENSITY = 800.0  # kg/m³: a 5 cm cube weighs 100 g

_VOLUMES = {"cube": 1.0, "cylinder": math.pi / 4, "sphere": math.pi / 6}
_UPRIGHT = math.cos(math.radians(5))
_RESTING_M = 0.004


@dataclass(frozen=True)
class SceneObject:
    """An object with its pose. `size` is its height, and also its width or diameter."""

    name: str
    shape: Shape
    color: str
    size: float
    position: Point  # of the centre
    quaternion: tuple[float, float, float, float] = (1.0, 0.0, 0.0, 0.0)  # w, x, y, z
    uncertainty: float = 0.0  # how far to any side of `position` it may really be
    hidden: bool = False  # the camera has no clear view of it, so its pose is remembered

    @cached_property
    def rotation(self) -> Floats:
        w, x, y, z = self.quaternion
        return np.array(
            [
                [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
                [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
                [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
            ]
        )

    @property
    def pose(self) -> Floats:
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = self.rotation, self.position
        return pose

    @property
    def spot(self) -> Spot:
        return self.position[:2]

    @property
    def top(self) -> float:
        return self.position[2] + self.size / 2

    @property
    def bottom(self) -> float:
        return self.position[2] - self.size / 2

    @property
    def mass(self) -> float:
        return DENSITY * _VOLUMES[self.shape] * self.size**3

    @cached_property
    def upright(self) -> bool:
        """A cube is upright on any face, a cylinder on either end, and a sphere always."""
        ups = np.abs(self.rotation[2])
        return self.shape == "sphere" or bool(
            (ups.max() if self.shape == "cube" else ups[2]) >= _UPRIGHT
        )

    @property
    def fallen(self) -> bool:
        """A cylinder that is nearer to lying than to standing."""
        return self.shape == "cylinder" and abs(self.rotation[2, 2]) < math.sqrt(0.5)

    @property
    def yaw(self) -> float:
        """The heading of its most level axis; of a fallen cylinder, the heading of its length."""
        axis = 2 if self.fallen else int(np.abs(self.rotation[2]).round(2).argmin())
        return math.atan2(self.rotation[1, axis], self.rotation[0, axis])

    @property
    def off_table(self) -> bool:
        return self.position[2] < 0

    def standing_at(self, spot: Spot, height: float = 0.0, yaw: float = 0.0) -> "SceneObject":
        """This object, upright on a surface at `height`."""
        return replace(
            self,
            position=(spot[0], spot[1], height + self.size / 2),
            quaternion=(math.cos(yaw / 2), 0.0, 0.0, math.sin(yaw / 2)),
        )

    def at_pose(self, pose: Floats) -> "SceneObject":
        turn = Rotation.from_matrix(pose[:3, :3]).as_quat(scalar_first=True)
        return replace(self, position=tuple(pose[:3, 3].tolist()), quaternion=tuple(turn.tolist()))

    def standing_on(self, support: "SceneObject") -> "SceneObject":
        return self.standing_at(support.spot, support.top, support.yaw)


@dataclass(frozen=True)
class Scene:
    items: tuple[SceneObject, ...] = ()
    held: str | None = None

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> SceneObject:
        return self._by_name[name]

    def find(self, name: str) -> SceneObject:
        """By a name as a person or a model may write it."""
        for item in self.items:
            if name_key(item.name) == name_key(name):
                return item
        raise UnknownNameError("object", name, self._by_name)

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    @property
    def load(self) -> SceneObject | None:
        return None if self.held is None else self[self.held]

    @cached_property
    def standing(self) -> tuple[SceneObject, ...]:
        """All but what is held or has left the table."""
        return tuple(i for i in self.items if i.name != self.held and not i.off_table)

    def support_of(self, name: str) -> SceneObject | None:
        """The object that this one rests on."""
        return self._supports.get(name)

    def on_table(self, name: str) -> bool:
        """Whether it rests at the height of the table's top."""
        return name != self.held and abs(self[name].bottom) <= _RESTING_M

    def above(self, name: str) -> list[SceneObject]:
        """Everything that it carries, lowest first."""
        carried = [self[other] for other, under in self._supports.items() if under.name == name]
        higher = [item for child in carried for item in self.above(child.name)]
        return sorted([*carried, *higher], key=lambda item: item.position[2])

    def stack_of(self, name: str) -> list[SceneObject]:
        """The stack that it is part of, from the bottom up."""
        while support := self.support_of(name):
            name = support.name
        return [self[name], *self.above(name)]

    def with_item(self, item: SceneObject) -> "Scene":
        """The scene once this object has been set down as given."""
        items = tuple(item if old.name == item.name else old for old in self.items)
        return Scene(items, None if self.held == item.name else self.held)

    def without(self, names: Iterable[str]) -> "Scene":
        gone = set(names)
        items = tuple(item for item in self.items if item.name not in gone)
        return Scene(items, None if self.held in gone else self.held)

    def arrangement(self) -> tuple[TableObject, ...]:
        """As a site file would have it, without what has left the table."""
        return tuple(
            TableObject(i.name, i.shape, i.color, size=i.size, on_top_of=support.name)
            if (support := self.support_of(i.name))
            else TableObject(
                i.name, i.shape, i.color, round(i.spot[0], 3), round(i.spot[1], 3), i.size
            )
            for i in self.items
            if not i.off_table
        )

    @cached_property
    def _by_name(self) -> dict[str, SceneObject]:
        return {item.name: item for item in self.items}

    @cached_property
    def _supports(self) -> dict[str, SceneObject]:
        supports = {}
        for item in self.standing:
            under = [other for other in self.standing if _rests_on(item, other)]
            if under:
                supports[item.name] = min(under, key=lambda o: math.dist(o.spot, item.spot))
        return supports


def _rests_on(item: SceneObject, other: SceneObject) -> bool:
    return (
        item.position[2] > other.position[2]
        and abs(item.bottom - other.top) <= _RESTING_M
        and math.dist(item.spot, other.spot) < (item.size + other.size) / 2
    )


def scene_of(objects: Iterable[TableObject]) -> Scene:
    """The objects of a site or an arrangement, standing where it says."""
    listed = list(objects)
    placed: dict[str, SceneObject] = {}
    for _ in listed:
        for new in listed:
            item = SceneObject(new.name, new.shape, new.color, new.size, (0.0, 0.0, 0.0))
            if new.x is not None and new.y is not None:
                placed[new.name] = item.standing_at((new.x, new.y))
            elif new.on_top_of in placed:
                placed[new.name] = item.standing_on(placed[new.on_top_of])
    for new in listed:
        if new.name not in placed:
            raise InputError(f"The {new.name} has neither a position nor an object to stand on.")
    return Scene(tuple(placed[new.name] for new in listed))
