"""The fixed goals written so far, and the table as they would leave it."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.arm.scene import Point, Scene, SceneObject, Spot
from core.errors import InputError, UnknownNameError
from core.names import name_key, the
from core.site import Place
from core.tabletop.goals import At, Fixed, Gripper, HandAt, Held, On, Region
from core.tabletop.ik_selection import IkSelector
from core.tabletop.motion_planning import LIFT_M
from core.tabletop.regions import GAPS, free_spots

_SPOTS_TRIED = 60


def whereabouts(scene: Scene, name: str) -> At | On:
    """The goal that says where an object is."""
    if support := scene.support_of(name):
        return On(object=name, support=support.name)
    x, y = scene[name].spot
    return At(object=name, x=round(x, 4), y=round(y, 4))


class ResolvedGoals:
    """Objects that will have to make way are not moved here: they are parked later."""

    def __init__(self, scene: Scene, hand: Point, ik: IkSelector, places: Sequence[Place]) -> None:
        self.scene, self.hand = scene, hand
        self.ik, self.places = ik, places
        self.top = ik.model.table_top
        self.goals: list[Fixed] = []
        self.placed: dict[str, At | On] = {}  # by this request
        self.origins: dict[str, At | On] = {}  # from which this request moved them

    def item(self, name: str) -> SceneObject:
        item = self.scene.find(name)
        if item.off_table:
            raise InputError(f"I can't reach {the(item.name)}: it has fallen off the table.")
        return item

    def items(self, names: Iterable[str]) -> list[SceneObject]:
        return list({item.name: item for item in map(self.item, names)}.values())

    def landmark(self, name: str) -> SceneObject:
        """An object, or a named place as an object of no size."""
        for place in self.places:
            known = map(name_key, (place.name, *place.aliases))
            if name_key(name) in known and name not in self.scene:
                return SceneObject(place.name, "cube", "", 0.0, (place.x, place.y, 0.0))
        if name_key(name) not in (name_key(item.name) for item in self.scene.items):
            everything = [item.name for item in self.scene.items] + [p.name for p in self.places]
            raise UnknownNameError("object or place", name, everything)
        return self.item(name)

    def add(self, goal: Fixed) -> None:
        match goal:
            case At():
                self.put_at(self.item(goal.object), (goal.x, goal.y))
            case On():
                self.put_on(self.item(goal.object), self.item(goal.support))
            case Held():
                self._pick(self.item(goal.object))
            case HandAt():
                self._move_hand(goal)
            case _:
                if goal == Gripper(state="open") and self.scene.load:
                    self.put_down(self.scene.load)
                self.goals.append(goal)

    def put_at(self, item: SceneObject, spot: Spot) -> None:
        self._write(At(object=item.name, x=round(spot[0], 4), y=round(spot[1], 4)))

    def put_on(self, item: SceneObject, support: SceneObject) -> None:
        """On top of whatever else this request has put on the support."""
        if item.name == support.name:
            raise InputError(f"I can't put {the(item.name)} on itself.")
        if support.name in self._riders(item.name):
            both = f"{the(item.name)} and {the(support.name)}"
            raise InputError(f"I can't do that: {both} would each be on top of the other.")
        pile = itertools.takewhile(lambda name: name != item.name, self._riders(support.name))
        self._write(On(object=item.name, support=[support.name, *pile][-1]))

    def put_down(self, item: SceneObject) -> None:
        self.put_at(item, self.free_spot(item, item.spot, gaps=GAPS[1:]))

    def build(self, names: Sequence[str], spot: Spot | None) -> None:
        """A tower at a spot, or where its first object is, whatever was said of them before."""
        for name in names[spot is None :]:
            self.placed.pop(name, None)
        if spot:
            self.put_at(self.scene[names[0]], spot)
        for lower, upper in itertools.pairwise(names):
            self.put_on(self.scene[upper], self.scene[lower])

    def free_spot(
        self,
        item: SceneObject,
        near: Spot,
        region: Region | None = None,
        leaving: Iterable[str] = (),
        gaps: Sequence[float] = GAPS,
    ) -> Spot:
        """The nearest that the hand can get at. If need be, one that the `leaving` vacate."""
        gone = [item.name, *self._riders(item.name)]
        for scene in (self.scene.without(gone), self.scene.without([*gone, *leaving])):
            spots = free_spots(
                self.ik.model, item, near, scene.standing, self.ik.zones, region, gaps
            )
            if spot := self.first_fit(item, spots, scene):
                return spot
        where = f"at the {region.replace('_', ' ')}" if region else "on the table"
        raise InputError(f"There is no free spot {where} for {the(item.name)}.")

    def first_fit(self, item: SceneObject, spots: Iterable[Spot], scene: Scene) -> Spot | None:
        tried = itertools.islice(spots, _SPOTS_TRIED)
        return next((spot for spot in tried if self.ik.fits(scene, item.standing_at(spot))), None)

    def ordered(self) -> tuple[Fixed, ...]:
        """The goals, with what is to stay on an object put there after that object's last move."""
        ordered: list[Fixed] = []
        for goal in self.goals:
            ordered.append(goal)
            if isinstance(goal, At | On) and self.placed.get(goal.object) is goal:
                for rider in (self.placed[name] for name in self._riders(goal.object)):
                    if any(earlier is rider for earlier in ordered):
                        ordered = [*(g for g in ordered if g is not rider), rider]
        return tuple(ordered)

    def _riders(self, name: str) -> list[str]:
        """What this request has piled on an object, lowest first."""
        for goal in self.placed.values():
            if isinstance(goal, On) and goal.support == name:
                return [goal.object, *self._riders(goal.object)]
        return []

    def _write(self, goal: At | On) -> None:
        self._leave(goal.object)
        self.goals.append(goal)
        self.placed[goal.object] = goal
        for moved in (goal, *(self.placed[name] for name in self._riders(goal.object))):
            item = self.scene[moved.object]
            if isinstance(moved, At):
                item = item.standing_at((moved.x, moved.y))
            else:
                item = item.standing_on(self.scene[moved.support])
            self.scene = Scene(self.scene.with_item(item).items)
            self.hand = (*item.spot, item.position[2] + LIFT_M)

    def _pick(self, item: SceneObject) -> None:
        if self.scene.held != item.name:
            self._leave(item.name)
            for name in (*self._riders(item.name), item.name):
                self.placed.pop(name, None)
            self.hand = (*item.spot, item.position[2] + LIFT_M)
            self.scene = Scene(self.scene.items, item.name)
        self.goals.append(Held(object=item.name))

    def _move_hand(self, goal: HandAt) -> None:
        self.goals.append(goal)
        self.hand = (goal.x, goal.y, goal.z)
        if load := self.scene.load:
            moved = self.scene.with_item(replace(load, position=self.hand))
            self.scene = Scene(moved.items, load.name)

    def _leave(self, name: str) -> None:
        if name != self.scene.held:
            self.origins[name] = whereabouts(self.scene, name)
