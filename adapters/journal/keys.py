"""The keys under which the journal stores each kind of value. See docs/journal.md.

A stored key never changes. For a field that is renamed, keep the key and name the field:
`Key("joints", field="positions")`. For a new field, add one line that says what a record
without it means: `Key("rules", absent=[])`.
"""

import math
from dataclasses import dataclass

from core.arm.scene import Scene, SceneObject
from core.arm.steps import Step
from core.base.route import Leg, Route
from core.base.state import BaseState, LaserFit
from core.gate.arm_situation import ArmSituation, Mandate, Move
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Reason, Verdict
from core.geometry import Pose
from core.limits import BaseLimits
from core.occupancy_grid import OccupancyGrid
from core.site import (
    Arrangement,
    Event,
    Floor,
    Intruder,
    Obstacle,
    Pause,
    Place,
    Push,
    Repeat,
    Routine,
    Simulation,
    Site,
    Table,
    TableCamera,
    TableObject,
    Waypoint,
    Zone,
)

REQUIRED = object()


@dataclass(frozen=True)
class Key:
    name: str
    field: str = ""  # the dataclass's, where it is called otherwise
    absent: object = REQUIRED  # in its stored form, for records from before there was this key


def _keys(names: str) -> list[Key]:
    return [Key(name) for name in names.split()]


KEYS: dict[type, list[Key]] = {
    Pose: _keys("x y yaw"),
    # The site
    Site: [
        *_keys("name floor table simulation routines arrangements"),
        Key("rules", absent=[]),
        Key("assistant_names", absent=[]),
        Key("brief", absent=""),
        Key("intended_warnings", absent=[]),
    ],
    Floor: [*_keys("grid limits places zones"), Key("doubt", absent=None), Key("rules", absent=[])],
    OccupancyGrid: _keys("cells resolution origin_x origin_y"),
    BaseLimits: [
        *_keys("width length max_speed max_turn_rate limit_speed braking reaction_time"),
        *_keys("max_age max_age_moving max_position_deviation max_heading_deviation"),
        *_keys("battery_stop_v battery_limit_v battery_recovery_v"),
        *_keys("battery_stop_percent battery_limit_percent battery_recovery_percent"),
        *_keys("max_route_deviation obstacle_distance"),
        *_keys("stop_gap_ratio stop_gap_margin limit_gap_ratio limit_gap_margin"),
        Key("footprint", absent=[]),
        Key("unknown", absent=[]),
    ],
    Place: _keys("name x y yaw aliases charger"),
    Zone: [
        *_keys("name polygon reason max_speed height"),
        Key("holes", absent=[]),
        Key("from_mask", absent=False),
    ],
    Table: [
        *_keys("objects places zones"),
        Key("rules", absent=[]),
        Key("arm", absent="panda"),
        Key("camera", absent=None),
    ],
    TableCamera: [Key("source"), Key("device", absent=None)],
    TableObject: _keys("name shape color x y size on_top_of"),
    Simulation: _keys("start battery_v seed events"),
    Event: [
        *_keys("at obstacle silence lost battery_v push drop"),
        Key("camera", absent=None),
        Key("intruder", absent=None),
    ],
    Intruder: _keys("kind x y z"),
    Obstacle: _keys("x y radius"),
    Push: _keys("object x y"),
    Routine: _keys("name stops"),
    Waypoint: _keys("x y yaw"),
    Pause: [Key("wait", field="seconds")],
    Repeat: _keys("times seconds"),
    Arrangement: _keys("name objects"),
    # A verdict
    Verdict: _keys("reasons"),
    Reason: _keys("rule level text numbers speed spans"),
    # What the base's gate was given
    BaseSituation: [
        *_keys("state battery_mean charge_before route"),
        Key("hindrance", field="cannot_drive"),
        *_keys("under_way index granted_speed too_fast_s"),
        Key("granted_turn_rate", absent=math.inf),
        Key("turning_too_fast_s", absent=0.0),
        Key("speed_before", absent=math.inf),
        Key("held_up", absent=False),
    ],
    BaseState: [
        *_keys("time_s pose pose_age_s position_deviation heading_deviation speed turn_rate"),
        *_keys("laser laser_age_s battery_v battery_age_s battery_percent"),
        Key("battery_watched", absent=True),
        Key("laser_trouble", absent=""),
        Key("fit", absent={"finding": "unchecked", "offset_m": 0.0, "offset_rad": 0.0}),
        Key("other_map", absent=False),
    ],
    LaserFit: _keys("finding offset_m offset_rad"),
    Route: _keys("legs"),
    Leg: _keys("kind poses stop"),
    # What the arm's gate was given
    ArmSituation: [
        *_keys("age_s moves mandate collapse"),
        Key("obstacles", absent=[]),
        Key("faults", absent=[]),
    ],
    Move: _keys("step phase scene joints openings"),
    Step: _keys("action object on x y z seconds other_grasp"),
    Scene: _keys("items held"),
    SceneObject: [
        *_keys("name shape color size position quaternion"),
        Key("uncertainty", absent=0.0),
        Key("hidden", absent=False),
    ],
    Mandate: [*_keys("objects steps actions_left required regrasps"), Key("limits", absent=[])],
}
