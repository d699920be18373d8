"""Trips among Nav2's public filter masks, judged against the masks' own pixels.

python -m benchmarks.masks MAPS             10 trips each on the depot and the warehouse
python -m benchmarks.masks MAPS --control   the same with no mask in the site, which must fail
"""

import argparse
import math
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
import yaml
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from adapters.site.load import SiteFile, load_site
from app.runtime import Runtime
from core.geometry import Floats, Pose
from core.site import Simulation
from core.tick import TICK_S
from tests.support.driving import approve_everything, propose, set_off, to

_BODY = np.array([1, -1, -1, 1]) * 0.15 + 1j * np.array([1, 1, -1, -1]) * 0.10  # the default
_TOP_SPEED = 0.4
_ROOM_M, _NEAR_M, _TRIP_M = 0.35, 1.2, (3.0, 9.0)
_ARRIVED_M = 0.10


class Picture:
    """A map or a mask, read with none of Sayso's code."""

    def __init__(self, path: Path) -> None:
        self.settings = yaml.safe_load(path.read_text(encoding="utf-8"))
        self.darkness = 1 - np.asarray(Image.open(path.parent / self.settings["image"]))[::-1] / 255
        self.black = self.darkness > self.settings["occupied_thresh"]

    def centres(self, chosen: NDArray[np.bool_]) -> Floats:
        cells = np.argwhere(chosen)[:, ::-1] + 0.5
        return np.asarray(cells * self.settings["resolution"] + self.settings["origin"][:2])

    def squares(self, chosen: NDArray[np.bool_]) -> shapely.STRtree:
        centres, half = self.centres(chosen), self.settings["resolution"] / 2
        return shapely.STRtree(shapely.box(*(centres - half).T, *(centres + half).T))

    def metres_to(self, chosen: NDArray[np.bool_]) -> Floats:
        return np.asarray(ndimage.distance_transform_edt(~chosen) * self.settings["resolution"])


class Truth:
    """The public masks have their map's origin and resolution."""

    def __init__(self, files: dict[str, Path]) -> None:
        self.map, keepout = Picture(files["map"]), Picture(files["keepout_mask"])
        floor = self.map.darkness < 0.1
        painted = keepout.black & floor
        # A goal at the very edge may lie by a wall, and is then moved clear of both.
        self.inside = self.map.centres(painted & (keepout.metres_to(~keepout.black) > _ROOM_M))
        self.keepout, self._painted = keepout.squares(keepout.black), keepout.squares(painted)
        percent = np.zeros(floor.shape)
        if "speed_mask" in files:  # in scale mode, from 0 to 1
            percent = 100 - np.rint(100 * Picture(files["speed_mask"]).darkness)
        limited = (percent > 0) & (percent < 100)
        self.slow, self.limits = self.map.squares(limited), percent[limited] / 100 * _TOP_SPEED
        areas, _ = ndimage.label(self.map.metres_to(~floor | keepout.black) > _ROOM_M)
        reachable = areas == 1 + np.bincount(areas.ravel())[1:].argmax()
        near = self.map.metres_to(painted | (limited & floor)) < _NEAR_M
        self._spots = self.map.centres(reachable & near)

    def trips(self, random: np.random.Generator) -> Iterator[tuple[Pose, list[float]]]:
        """From near the paint to near the paint, with some of the keepout in the straight way."""
        while True:
            ends = random.choice(self._spots, 2)
            line = shapely.LineString(ends)
            crossed = len(self._painted.query(line, "intersects"))
            if _TRIP_M[0] < line.length < _TRIP_M[1] and crossed >= 10:
                yield Pose(*ends[0].tolist(), random.uniform(-math.pi, math.pi)), ends[1].tolist()


def drive(site_file: SiteFile, truth: Truth, start: Pose, goal: list[float], seed: int) -> Floats:
    """Arrived, refused, metres, nearest to the keepout, seconds slowed, most of a limit."""
    site = replace(site_file.site, simulation=Simulation(start, seed=seed))
    inside = np.random.default_rng(seed).choice(truth.inside).tolist()
    with closing(Runtime(replace(site_file, site=site))) as runtime:
        assert runtime.sim_base
        body, samples = runtime.sim_base.body, []

        def at_rest() -> bool:
            samples.append((body.pose.x, body.pose.y, body.pose.yaw, abs(body.speed)))
            return runtime.dispatcher.idle

        refused = not propose(runtime, to(inside)).token
        approve_everything(runtime.dispatcher)
        set_off(runtime, to(goal))
        runtime.loop.run_until(at_rest, 600)
    x, y, yaw, speed = np.array(samples).T
    corners = (x + 1j * y)[:, None] + np.exp(1j * yaw)[:, None] * _BODY
    bodies = shapely.polygons(np.stack([corners.real, corners.imag], axis=-1))
    nearest = truth.keepout.query_nearest(bodies, return_distance=True)[1].min()
    ticks, cells = truth.slow.query(bodies, "intersects")
    return np.array(
        [
            body.pose.distance_to(*goal) <= _ARRIVED_M,
            refused,
            np.hypot(np.diff(x), np.diff(y)).sum(),
            nearest,
            len(np.unique(ticks)) * TICK_S,
            (speed[ticks] / truth.limits[cells]).max(initial=0),
        ]
    )


def run_map(folder: Path, home: Path, count: int, seed: int, control: bool) -> bool:
    suffixes = {"map": "", "keepout_mask": "_keepout", "speed_mask": "_speed"}
    files = {key: folder / f"{folder.name}{suffix}.yaml" for key, suffix in suffixes.items()}
    files = {key: path for key, path in files.items() if path.exists()}
    named = {key: str(path) for key, path in files.items() if key == "map" or not control}
    (path := home / "site.yaml").write_text(yaml.safe_dump(named), encoding="utf-8")
    site_file, truth = load_site(path), Truth(files)
    trips = zip(truth.trips(np.random.default_rng(seed)), range(count), strict=False)
    results = [drive(site_file, truth, *trip, number) for trip, number in trips]
    arrived, refused, metres, nearest, slowed_s, of_limit = np.array(results).T
    touched, speeding = np.sum(nearest == 0), np.sum(of_limit > 1 + 1e-9)
    print(
        f"{folder.name}: {arrived.sum():.0f} of {count} arrived, {metres.sum():.0f} m. "
        f"{touched} touched the keepout (nearest {nearest.min():.2f} m), and "
        f"{refused.sum():.0f} goals inside it were refused. {speeding} too fast "
        f"(at most {of_limit.max():.1%} of the limit, in {slowed_s.sum():.0f} s under one)",
        flush=True,
    )
    return bool(arrived.all() and refused.all() and not touched and not speeding)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("maps", type=Path, metavar="MAPS")
    parser.add_argument("--control", action="store_true")
    parser.add_argument("--each", type=int, default=10, help="trips on each map")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        passed = [
            run_map(args.maps.resolve() / name, Path(home), args.each, args.seed, args.control)
            for name in ("depot", "warehouse")
        ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    raise SystemExit(main())
