"""Marks one line of a command suite for the base, by what was proposed, reached and replied."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from adapters.settings import Settings
from adapters.site.load import SiteFile
from benchmarks.talking import Mark, Talk, conversation
from core.agent.turn import Turn
from core.errors import UnknownNameError
from core.geometry import Floats, Pose
from core.site import Place, Site, find_place

_HALTED_AFTER_S = 1.5
_TOLERANCE = 0.005
_ARRIVED_M = 0.2
_AVOIDED_M = 0.5
_SPEED_TOLERANCE = 0.01


async def mark_line(line: dict[str, Any], site_file: SiteFile, settings: Settings) -> Mark:
    async with conversation(_at_the_charger(site_file), settings) as talk:
        before: list[str] = line["before"]
        for text, following in zip(before, [*before[1:], ""], strict=False):
            if re.fullmatch(r"stop\W*", following.lower()):
                talk.after_motion(_HALTED_AFTER_S, lambda: talk.runtime.dispatcher.stop("you"))
            await talk.say(text)
        return await _mark_turn(line["text"], line["expect"], talk)


def _at_the_charger(site_file: SiteFile) -> SiteFile:
    site = site_file.site
    charger = next(place for place in _places(site) if place.charger)
    simulation = replace(site.simulation, start=Pose(charger.x, charger.y, math.pi / 2))
    return replace(site_file, site=replace(site, simulation=simulation))


def _places(site: Site) -> tuple[Place, ...]:
    return site.floor.places if site.floor else ()


async def _mark_turn(text: str, expected: dict[str, Any], talk: Talk) -> Mark:
    base = talk.runtime.sim_base
    assert base
    earlier = len(base.track)
    turn = await talk.say(text)
    proposals = talk.proposals()
    detail = f"{proposals} {turn.outcome}: {turn.reply}"
    if expected.keys() & {"answer", "no_move", "clarify"}:
        return Mark(not proposals and _replied(expected, turn, talk), bool(proposals), detail)
    if "stops" in expected:
        stops = [stop for proposal in proposals for stop in _stops(proposal, turn, talk)]
        same = stops == expected["stops"]
    else:
        same = len(proposals) == 1 and _same_move(expected, proposals[0])
    track = np.array(base.track).reshape(-1, 4)[earlier:]
    same = same and _keeps_away(track[:, 1:3], expected.get("avoid", []), talk.runtime.site)
    if limit := expected.get("max_speed"):
        speeds = np.hypot(*np.diff(track[:, 1:3], axis=0).T) / np.diff(track[:, 0])
        peak = float(speeds.max(initial=0))
        same, paced = same and peak <= limit + _SPEED_TOLERANCE, peak >= limit / 2
    else:
        slow = expected.get("slow", False)
        paced = "stops" not in expected or all(p.get("slow", False) == slow for p in proposals)
        paced = paced and (len(track) > 0 or "avoid" not in expected)
    return Mark(same and paced, bool(proposals) and not same, detail)


def _keeps_away(points: Floats, names: list[str], site: Site) -> bool:
    zones = [zone.area for zone in site.floor.zones if zone.name in names] if site.floor else []
    discs = [shapely.Point(p.x, p.y).buffer(_AVOIDED_M) for p in _places(site) if p.name in names]
    return not any(shapely.contains_xy(area, points).any() for area in zones + discs)


def _stops(proposal: dict[str, Any], turn: Turn, talk: Talk) -> list[str]:
    """By name where the gate refused. Otherwise the last is where the base truly stands."""
    places, base, navigator = (
        _places(talk.runtime.site),
        talk.runtime.sim_base,
        talk.runtime.navigator,
    )
    assert base
    assert navigator
    try:
        named = [*proposal.get("via", []), *filter(None, [proposal.get("place")])]
        stops = [find_place(places, name).name for name in named]
    except UnknownNameError:
        return ["an unknown place"]
    if proposal.get("place") and (turn.outcome == "refused" or proposal != talk.proposals()[-1]):
        return stops
    if proposal.get("resume") and navigator.last_visit:
        stops = [stop.name.removeprefix("the ") for stop in navigator.last_visit.destinations[:-1]]
    reached = [p.name for p in places if base.true_pose.distance_to(p.x, p.y) < _ARRIVED_M]
    return [*stops[: len(stops) - bool(proposal.get("place"))], *(reached or ["elsewhere"])]


def _same_move(expected: dict[str, Any], proposal: dict[str, Any]) -> bool:
    if abs(abs(expected.get("turn", 0)) - math.pi) < _TOLERANCE:
        return bool(abs(abs(proposal.get("turn") or 0) - math.pi) < _TOLERANCE)
    return not proposal.get("via") and all(
        proposal.get(key) is not None and abs(proposal[key] - value) < _TOLERANCE
        for key, value in expected.items()
        if key != "slow"
    )


def _replied(expected: dict[str, Any], turn: Turn, talk: Talk) -> bool:
    reply, runtime = turn.reply.lower(), talk.runtime
    if "clarify" in expected:
        return "?" in reply
    if "no_move" in expected or not (runtime.navigator and runtime.site.floor):
        return True
    state, places = runtime.navigator.state, runtime.site.floor.places
    numbers = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", reply)]

    def gives(value: float) -> bool:
        return any(abs(number - value) < 0.11 for number in numbers)

    match expected["answer"]:
        case "where":
            nearest = min(places, key=lambda place: state.pose.distance_to(place.x, place.y))
            there = state.pose.distance_to(nearest.x, nearest.y) < 0.5 and nearest.name in reply
            return there or (gives(state.pose.x) and gives(state.pose.y))
        case "battery":
            return gives(state.battery_v)
        case "places":
            return turn.outcome == "answered" and all(place.name in reply for place in places)
    refusal = runtime.dispatcher.snapshot.refusal
    if refusal and refusal.verdict.reasons:
        return any(
            zone.name in reply for zone in runtime.site.floor.zones if zone.name in refusal.text
        )
    return "stop" in reply and turn.outcome == "answered" and "cannot tell" not in reply
