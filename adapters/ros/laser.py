"""What the laser sees, whether to believe it, and where it puts the robot."""

import itertools
import math
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from adapters.ros import incoming
from core.base.footprint import body_distance
from core.base.scan_match import Finding, Scan, match_scan
from core.base.state import RESTING_SPEED, RESTING_TURN_RATE, LaserFit
from core.geometry import Floats, Pose, wrap_angle
from core.limits import BaseLimits
from core.site import Floor

_SCANS_TO_LEARN = 10
_OWN_PART_M = 0.03
_SKIN_M = 0.015
_MOVED_M, _MOVED_RAD = 0.03, 0.05
_SMEARING_RATE = 0.5  # rad/s; faster, and a spinning laser's scan is bent out of shape
_DOUBT_S = 0.4
_FIT_LASTS_S = 5.0
_SMOOTHING = 0.4
_JUMP = 0.15  # in metres and in radians


class OwnParts:
    """Posts and masts: what lies inside the body when the laser is first heard."""

    def __init__(self, body: BaseLimits) -> None:
        self.body = body
        self._points: Floats = np.empty((0, 2))
        self._scans = 0

    def removed_from(self, scan: Scan) -> Scan:
        points = scan.points
        inside = np.flatnonzero(body_distance(points[:, 0], points[:, 1], self.body) < _SKIN_M)
        new = inside[cdist(points[inside], self._points).min(axis=1, initial=1) > _OWN_PART_M]
        self._scans += 1
        if self._scans <= _SCANS_TO_LEARN:
            self._points, new = np.concatenate([self._points, points[new]]), new[:0]
        ranges = scan.ranges.copy()
        ranges[np.setdiff1d(inside, new) if len(new) > 1 else inside] = math.nan  # one is dust
        return replace(scan, ranges=ranges)


class Repeats:
    """A driver that has lost its device may go on sending its last scan, freshly stamped."""

    def __init__(self) -> None:
        self._ranges: Floats = np.empty(0)
        self._first_at = Pose(0.0, 0.0)
        self._noisy_scans = 0

    def is_repeat(self, ranges: Floats, odometry: Pose, moving: bool) -> bool:
        """A simulator's laser may have no noise, and then rightly repeats itself at rest."""
        returned, alike = np.isfinite(ranges), ranges.shape == self._ranges.shape
        if alike and returned.any() and np.array_equal(ranges, self._ranges, equal_nan=True):
            step = self._first_at.inverse().compose(odometry)
            moved = math.hypot(step.x, step.y) > _MOVED_M or abs(step.yaw) > _MOVED_RAD
            return moved or self._noisy_scans >= _SCANS_TO_LEARN
        if alike and not moving and self._noisy_scans < _SCANS_TO_LEARN:
            changed = np.count_nonzero((ranges != self._ranges) & returned)
            self._noisy_scans = self._noisy_scans + 1 if 2 * changed > returned.sum() else 0
        self._ranges, self._first_at = ranges, odometry
        return False


class LaserFix:
    """Where the odometry's frame lies on the map, by the scans.

    AMCL is up to 0.2 m out, which is more than a doorway leaves to spare.
    """

    def __init__(self) -> None:
        self._fit = LaserFit()
        self._map_from_odometry: Pose | None = None
        self._fitted_at = -math.inf

    def match(
        self, scan: Scan, believed: Pose, odometry: Pose, floor: Floor
    ) -> tuple[Finding, Pose]:
        """From the localiser's pose. If that is too far out, from where the last scans fitted."""
        found = match_scan(scan, believed, floor.grid)
        tracked = self.refined(believed, odometry, floor.limits)[0]
        if found[0] != "fits" and tracked is not believed:
            again = match_scan(scan, tracked, floor.grid)
            return again if again[0] == "fits" else found
        return found

    def note(
        self, finding: Finding, pose: Pose, odometry: Pose, speeds: tuple[float, float], now: float
    ) -> None:
        """`pose` is where the scan fits, and `odometry` the odometry's pose at the scan."""
        if abs(speeds[1]) > _SMEARING_RATE and self._map_from_odometry:
            self._fitted_at = max(self._fitted_at, now - _DOUBT_S / 2)
            return
        last = self._map_from_odometry.compose(odometry) if self._map_from_odometry else pose
        step = last.inverse().compose(pose)
        follows_on = finding == "fits" and max(math.hypot(step.x, step.y), abs(step.yaw)) < _JUMP
        moving = abs(speeds[0]) > RESTING_SPEED or abs(speeds[1]) > RESTING_TURN_RATE
        if moving and not follows_on and now - self._fitted_at < _DOUBT_S:
            return  # one odd scan stops nothing
        if follows_on:
            pose = last.compose(
                Pose(_SMOOTHING * step.x, _SMOOTHING * step.y, _SMOOTHING * step.yaw)
            )
        if finding == "fits":
            self._map_from_odometry, self._fitted_at = pose.compose(odometry.inverse()), now
        elif finding == "contradicts" or now - self._fitted_at > _FIT_LASTS_S:
            self._map_from_odometry = None
        self._fit = LaserFit("unclear" if finding == "blind" else finding)

    def refined(self, believed: Pose, odometry: Pose, limits: BaseLimits) -> tuple[Pose, LaserFit]:
        """Where the two disagree by more than the limits, the robot is lost and neither counts."""
        map_from_odometry, fit = self._map_from_odometry, self._fit
        if map_from_odometry is None or math.isnan(believed.x):
            return believed, fit
        pose = map_from_odometry.compose(odometry)
        metres, angle = (
            pose.distance_to(believed.x, believed.y),
            wrap_angle(pose.yaw - believed.yaw),
        )
        near = (
            metres <= limits.max_position_deviation and abs(angle) <= limits.max_heading_deviation
        )
        return pose if near else believed, LaserFit(fit.finding, metres, abs(angle))


def mounted(message: incoming.LaserScan, base_from_laser: Floats) -> Scan:
    angles, ranges = message.beams()
    ahead, left = base_from_laser[:2, :2] @ np.stack([np.cos(angles), np.sin(angles)])
    ranges *= np.hypot(ahead, left)  # a tilted laser reaches less far across the floor
    return Scan(base_from_laser[:2, 3], np.arctan2(left, ahead), ranges, message.reach)


def measured_mount(message: incoming.LaserScan, believed: Pose, floor: Floor) -> Floats | None:
    """For a laser that TF does not place: the one way of mounting it that fits the map, if any."""
    found = []
    for quarters, upright in itertools.product(range(4), (1.0, -1.0)):
        mount = _matrix(Pose(0.0, 0.0, quarters * math.pi / 2), upright)
        finding, pose = match_scan(mounted(message, mount), believed, floor.grid)
        shift = believed.inverse().compose(pose)
        if finding == "fits" and shapely.contains_xy(
            shapely.Polygon(floor.limits.outline), shift.x, shift.y
        ):
            found.append(_matrix(shift) @ mount)
    return found[0] if len(found) == 1 else None


def _matrix(pose: Pose, upright: float = 1.0) -> Floats:
    matrix = np.eye(4)
    matrix[:2, :2] = Pose(0.0, 0.0, pose.yaw).to_parent(np.diag([1.0, upright])).T
    matrix[:2, 3] = pose.x, pose.y
    return matrix
