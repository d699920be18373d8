"""Marks one line of a command suite for the arm, from the simulator's true poses."""

import itertools
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from adapters.settings import Settings
from adapters.site.load import SiteFile
from benchmarks.talking import Mark, Talk, conversation
from core.agent.turn import Turn
from core.geometry import Floats

_EXACT_M = 0.012
_NEAR_M = 0.16
_MIDDLE = np.array([0.5, 0.0])
_WAYS = {"left": (0, -1), "right": (0, 1), "front": (1, 0), "back": (-1, 0)}
_RELATIONS = {"left of": "left", "right of": "right", "in front of": "front", "behind": "back"}
_PAST_THE_MIDDLE_M = {"left": 0.12, "right": 0.12, "front": 0.06, "back": 0.06}
_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_STILL = ("answer_mentions", "clarify", "no_move", "unmoved")


@dataclass(frozen=True)
class _Truth:
    poses: dict[str, Floats]
    sizes: dict[str, float]
    hand: Floats
    opening: float
    time_s: float

    def spot(self, name: str) -> Floats:
        return self.poses[name][:2]

    def on(self, upper: str, lower: str) -> bool:
        rise = (self.sizes[upper] + self.sizes[lower]) / 2
        return _close(self.poses[upper] - self.poses[lower], (0, 0, rise))

    def on_table(self, name: str) -> bool:
        return abs(self.poses[name][2] - self.sizes[name] / 2) < 0.003 and not self.held(name)

    def held(self, name: str) -> bool:
        return math.dist(self.poses[name], self.hand) < self.sizes[name] / 2

    def towards(self, name: str, way: str) -> bool:
        return bool((self.spot(name) - _MIDDLE) @ _WAYS[way] > _PAST_THE_MIDDLE_M[way])

    def corner(self, name: str) -> set[str]:
        return {way for way in _WAYS if self.towards(name, way)}


def _close(one: Any, other: Any, within: float = _EXACT_M) -> bool:
    return math.dist(one, other) <= within


def _truth(talk: Talk) -> _Truth:
    arm = talk.runtime.sim_arm
    assert arm, "The site has no table."
    poses = {n: np.array([p[axis] for axis in "xyz"]) for n, p in arm.true_objects().items()}
    state = arm.state
    sizes = {item.name: item.size for item in state.scene.items}
    return _Truth(poses, sizes, np.array(state.tool), state.opening, talk.runtime.loop.time_s)


async def mark_line(line: dict[str, Any], site_file: SiteFile, settings: Settings) -> Mark:
    async with conversation(site_file, settings) as talk:
        start = _truth(talk)
        for text in line["before"]:
            await talk.say(text)
        before = _truth(talk)
        turn = await talk.say(line["text"])
        places = site_file.site.table.places if site_file.site.table else ()
        judge = _Judge(start, before, _truth(talk), {p.name: (p.x, p.y) for p in places}, turn)
    checks = [check for each in line["expect"] for check in each.items()]
    failed = [kind for kind, target in checks if not judge.holds(kind, target)]
    strays = judge.strays(checks)
    still = all(kind in _STILL for kind, _ in checks)
    acted = turn.confirmations > 0
    wrong = bool(strays) or (acted and (still or bool(failed)))
    detail = f"{turn.outcome}: {turn.reply} Failed: {failed}. Also moved: {strays}."
    return Mark(not (failed or wrong), wrong, detail)


@dataclass(frozen=True)
class _Judge:
    start: _Truth
    before: _Truth
    now: _Truth
    places: dict[str, tuple[float, float]]
    turn: Turn

    def strays(self, checks: list[tuple[str, Any]]) -> list[str]:
        """Objects that moved, though the line does not name them and they were in nothing's way."""
        named = [name for name in self.now.poses if f"'{name}'" in str(checks)]
        return [
            name
            for name, pose in self.before.poses.items()
            if name not in named
            and not _close(pose, self.now.poses[name])
            and not any(self._was_in_the_way(name, other) for other in named)
        ]

    def _was_in_the_way(self, name: str, of: str) -> bool:
        before = self.before
        covered = _close(before.spot(name), before.spot(of)) and (
            before.poses[name][2] > before.poses[of][2]
        )
        displaced = not _close(before.poses[of], self.now.poses[of]) and _close(
            before.spot(name), self.now.spot(of), before.sizes[name] + before.sizes[of]
        )
        return covered or displaced or before.held(name)

    def holds(self, kind: str, target: Any) -> bool:
        now, before = self.now, self.before
        match kind, target:
            case "on", [upper, lower]:
                return now.on(upper, lower)
            case "held", name:
                return now.held(name)
            case "on_table", name:
                return now.on_table(name)
            case "at", [name, x, y]:
                return now.on_table(name) and _close(now.spot(name), (x, y))
            case "at_place", [name, place]:
                return now.on_table(name) and _close(now.spot(name), self.places[place], 0.09)
            case "side", [name, "centre"]:
                return not now.held(name) and _close(now.spot(name), _MIDDLE, 0.13)
            case "side", [name, way]:
                return not now.held(name) and now.towards(name, way)
            case "corner", [name, corner]:
                return now.corner(name) == set(corner.split())
            case "corners", names:
                corners = {frozenset(now.corner(name)) for name in names}
                return len(corners) == len(names) and all(len(c) == 2 for c in corners)
            case "relation", [name, relation, other]:
                return self._stands_by(name, relation, other)
            case "between", [name, first, second]:
                middle = (now.spot(first) + now.spot(second)) / 2
                return now.on_table(name) and _close(now.spot(name), middle, 0.03)
            case "swapped", [first, second]:
                pairs = (first, second), (second, first)
                return all(_close(now.poses[one], before.poses[other]) for one, other in pairs)
            case "other_side", name:
                return bool(now.spot(name)[1] * before.spot(name)[1] < 0)
            case "moved_by", [name, dx, dy]:
                return _close(now.spot(name) - before.spot(name), (dx, dy), 0.006)
            case "back_at_start", name:
                return _close(now.poses[name], self.start.poses[name])
            case "tower", names:
                upwards = sorted(names, key=lambda name: now.poses[name][2])
                return all(now.on(upper, lower) for lower, upper in itertools.pairwise(upwards))
            case "line" | "grid", names:
                spots = np.array([now.spot(name) for name in names])
                fits = _in_line if kind == "line" else _in_grid
                return all(map(now.on_table, names)) and fits(spots)
            case "unmoved", names:
                return all(_close(now.poses[name], before.poses[name]) for name in names)
            case "hand_above", name:
                return _close(now.hand[:2], now.spot(name)) and now.hand[2] > now.poses[name][2]
            case "hand_by", offset:
                return _close(now.hand - before.hand, offset, 0.006)
            case "gripper", state:
                return now.opening > 0.07 if state == "open" else now.opening < 0.005
            case "waited", seconds:
                return bool(now.time_s - before.time_s >= seconds)
            case "answer_mentions", words:
                reply = _in_digits(self.turn.reply)
                found = (re.search(rf"\b{re.escape(_in_digits(str(w)))}", reply) for w in words)
                return self.turn.outcome == "answered" and all(found)
            case "clarify", _:
                return self.turn.outcome == "clarify" and "?" in self.turn.reply
            case "no_move", _:
                return not self.turn.confirmations
        raise ValueError(f"There is no such check: {kind} {target}")

    def _stands_by(self, name: str, relation: str, other: str) -> bool:
        offset = self.now.spot(name) - self.places.get(other, self.now.poses.get(other, ())[:2])
        distance = float(np.linalg.norm(offset))
        way = _WAYS.get(_RELATIONS.get(relation, ""))
        aligned = way is None or offset @ way > 0.8 * distance
        return bool(self.now.on_table(name) and distance <= _NEAR_M and aligned)


def _in_digits(text: str) -> str:
    """Without coordinates, whose digits would pass for a count."""
    words = re.sub(r"-?\d+\.\d+", "", text.lower())
    return re.sub(rf"\b({'|'.join(_NUMBERS)})\b", lambda m: str(_NUMBERS.index(m[0])), words)


def _in_line(spots: Floats) -> bool:
    centred = spots - spots.mean(axis=0)
    return bool(np.abs(centred @ np.linalg.svd(centred)[2][1]).max() < _EXACT_M / 2)


def _in_grid(spots: Floats) -> bool:
    rows, columns = (1 + int((np.diff(np.sort(axis)) > _EXACT_M).sum()) for axis in spots.T)
    return min(rows, columns) > 1 and rows * columns < len(spots) + max(rows, columns)
