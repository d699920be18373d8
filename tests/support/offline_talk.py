"""A conversation with the offline interpreter, in a world where every proposal comes true."""

import math
from dataclasses import dataclass

from pydantic import TypeAdapter

from adapters.mcp.base_tools import MoveArguments
from adapters.mcp.job_tools import JobArguments
from adapters.mcp.reminder_tools import ReminderArguments
from core.agent.decider import Result
from core.arm.robot_models import robot_model
from core.arm.scene import scene_of
from core.errors import InputError
from core.language.interpreter import Interpreter
from core.site import Arrangement, Place, Table, TableObject
from core.tabletop.goals import Goal
from core.tabletop.ik_selection import IkSelector
from core.tabletop.resolve import Memory, resolve
from core.tabletop.resolved_goals import ResolvedGoals

HOUSE = (
    Place("charger", -2.1, -4.0, aliases=("dock", "home"), charger=True),
    Place("living room", 3.2, -2.0, aliases=("lounge",)),
    Place("kitchen", 7.5, -3.5),
    Place("fridge", 7.8, -1.0, aliases=("refrigerator",)),
    Place("dining table", 5.2, 0.0),
    Place("bedroom", -6.0, 0.0),
    Place("wardrobe", -3.2, 1.4),
    Place("balcony door", -0.5, 5.0),
    Place("treadmill", 1.6, 4.3),
)
BENCH = Table(
    (
        TableObject("red cube", "cube", "red", 0.40, -0.20),
        TableObject("green cube", "cube", "green", 0.55, -0.10),
        TableObject("yellow cube", "cube", "yellow", 0.42, 0.05),
        TableObject("blue cylinder", "cylinder", "blue", 0.58, 0.12),
        TableObject("orange cylinder", "cylinder", "orange", 0.38, 0.22),
        TableObject("white sphere", "sphere", "white", 0.52, 0.28),
    ),
    (Place("tray", 0.35, -0.34),),
)
_GOALS = TypeAdapter(list[Goal])
_MAT = {"name": "play mat", "reason": "a child plays here", "forbidden": True}
_MAT["bounds"] = (3.6, -3.6, 5.8, -1.8)
_BASE = {
    **{"x": 0.0, "y": 0.5, "yaw": 0.0, "moving": False, "zones": [], "unfinished": []},
    **{"battery_v": 12.4, "battery_percent": None, "battery": "good", "nearest_place": None},
    "max_speed": 0.4,
}
_AROUND = {"ahead": 1.0, "left": 2.0, "right": None, "behind": 0.5, "unmapped_m": None}


@dataclass
class Heard:
    """`asked` is each proposal in short: "kitchen+fridge; turn 90; on red cube green cube"."""

    asked: str
    kind: str
    text: str


def places_named(*names):
    return tuple(Place(name, 10.0 * number, 0.0) for number, name in enumerate(names, 1))


def _short(value):
    if isinstance(value, list | tuple):
        return "+".join(value)
    return f"{round(value, 3) + 0:g}" if isinstance(value, float) else str(value)


def _in_short(fields):
    return " ".join(
        key if value is True else _short(value)
        for key, value in fields.items()
        if value is not False and value not in (None, [], ())
    )


def _move_in_short(move):
    words = {"stops": [*move.pop("via", []), *filter(None, [move.pop("place", None)])]}
    if "turn" in move:
        move["turn"] = round(math.degrees(move["turn"]))
    for key, value in move.items():
        words |= {key: True} if value is True else {key: True, f"{key}=": value}
    return _in_short(words)


class Talk:
    def __init__(self, places=None, table=None, approves=True):
        self.places, self.table, self.approves = places, table, approves
        self.scene, self.hand = (
            scene_of(table.objects if table else ()),
            robot_model(table).planning.rest,
        )
        self._interpreter = Interpreter()
        self._origins, self._last_moved = {}, ()
        self._asked = []

    def say(self, *texts):
        """What came of the last one."""
        return [self._turn(text) for text in texts][-1]

    def _turn(self, text):
        script, self._asked, self._notes = self._interpreter.respond(text), [], []
        try:
            call = next(script)
            while True:
                self._notes += [call.remark] if call.remark else []
                call = script.send(getattr(self, f"_{call.tool}")(**call.arguments))
        except StopIteration as end:
            said = " ".join([*self._notes, end.value.text, end.value.left_out]).strip()
            return Heard("; ".join(self._asked), end.value.kind, said)

    def _get_status(self):
        arm = dict(zip("xyz", self.hand, strict=True), holding=self.scene.held, opening=0.08)
        arm["model"] = "panda"
        return Result({"base": self.places and _BASE, "arm": self.table and arm, "reminders": []})

    def _list_places(self):
        floor = {"places": self.places or (), "zones": [_MAT], "routines": ["mail round"]}
        table = {"table_places": self.table.places if self.table else (), "table_zones": []}
        table["table_zones"] = [
            {"name": zone.name, "bounds": zone.bounds}
            for zone in (self.table.zones if self.table else ())
        ]
        listing = floor | table | {"arrangements": ["lesson one"]}
        return Result(listing | {k: [*map(vars, listing[k])] for k in ("places", "table_places")})

    def _get_scene(self):
        objects = [
            vars(i) | dict(zip("xyz", i.position, strict=True)) | {"yaw": 0, "upright": True}
            for i in self.scene.items
        ]
        return Result({"base": self.places and _AROUND, "objects": objects})

    def _explain_stop(self):
        return Result({"text": "Nothing has been refused or stopped."})

    def _wait(self, seconds, idle):
        self._asked.append(f"wait {seconds:g}")
        return Result()

    def _remember(self, what, name):
        self._asked.append(f"remember {what} {name}")
        return Result({"status": "saved"})

    def _propose_move(self, **move):
        try:
            MoveArguments(**move)
        except ValueError as error:
            return Result(error=str(error))
        self._asked.append(_move_in_short(move))
        if not self.approves:
            return Result({"status": "declined"})
        return Result({"status": "started", "ending": {"outcome": "done"}})

    def _propose_job(self, goals=(), **job):
        JobArguments(goals=goals, **job)
        for part in ("first", "steps", "then"):
            job[part] = [_move_in_short(dict(step)) for step in job.get(part, ())]
        keys = ["first", "steps", *sorted(job.keys() - {"first", "steps", "then"}), "then"]
        self._asked.append(f"job {_move_in_short({key: job[key] for key in keys if job[key]})}")
        if goals:
            return self._propose_task(goals)
        ending = {"status": "started", "ending": {"outcome": "done"}}
        return Result(ending if self.approves else {"status": "declined"})

    def _set_reminder(self, **reminder):
        ReminderArguments(**reminder)
        self._asked.append(f"remind {_in_short(reminder)}")
        return Result({"text": "I will ask."})

    def _cancel_reminders(self):
        self._asked.append("cancel reminders")
        return Result({"text": "There is no reminder."})

    def _propose_task(self, goals):
        self._asked += map(_in_short, goals)
        if not self.approves:
            return Result({"status": "declined"})
        ik = IkSelector(robot_model(self.table))
        draft = ResolvedGoals(self.scene, self.hand, ik, self.table.places)
        start = self.table.objects
        memory = Memory(start, (Arrangement("lesson one", start),), self._origins, self._last_moved)
        try:
            resolve(draft, _GOALS.validate_python(goals), memory)
        except InputError as error:
            return Result(error=str(error))
        self.scene, self.hand = draft.scene, draft.hand
        self._origins, self._last_moved = self._origins | draft.origins, tuple(draft.origins)
        return Result({"status": "started", "task": "key", "goals": goals})

    def _finish_task(self, task):
        return Result({"outcome": "done", "next": None})


def cases(table):
    """From lines such as "go to the lab / the second one => lab 2"."""
    lines = (line.partition("=>") for line in table.strip().splitlines())
    return [(said.strip().split(" / "), expected.strip()) for said, _, expected in lines]
