"""A day's patrol on one yes, with people crossing and the battery running down.

python -m benchmarks.patrol [--hours 8]     the demo's base, in simulation

The simulated battery lasts 40 minutes of driving, so its drain is slowed to last the hours.
"""

import argparse
import math
import os
import tempfile
from collections import Counter
from dataclasses import replace

import numpy as np
import psutil

import sayso
from adapters.site.load import load_site
from app.resources import DEMO_SITE
from core.base.footprint import body_distance
from core.site import Obstacle

_RADIUS_M, _WALKING_MPS = 0.2, 1.0
_POLITE_M = 0.1  # nobody steps nearer to the robot than this
_EVERY_S = (20, 120)
_LINGER_S = (0, 25)
_AHEAD_M = (0.9, 2.0)
_FROM_M = 1.5
_DRIVING_MPS = 0.25  # on average, with the waits


class People:
    """One at a time walks onto the route ahead of the base, lingers there and walks on."""

    def __init__(self, runtime, random):
        self._runtime, self._random = runtime, random
        self.crossings, self.least_gap_m = 0, math.inf
        self._walk = self._walks()

    def advance(self, dt):
        spot = next(self._walk)
        body = self._runtime.sim_base.body
        body.obstacles = () if spot is None else (Obstacle(*spot.tolist(), _RADIUS_M),)
        if spot is not None:
            self.least_gap_m = min(self.least_gap_m, self._gap(spot))

    def _gap(self, spot):
        body = self._runtime.sim_base.body
        ahead, left = body.pose.to_local(spot[None]).T
        return float(body_distance(ahead, left, body.floor.limits)[0]) - _RADIUS_M

    def _ticks(self, between):
        return round(self._random.uniform(*between) / 0.02)

    def _walks(self):
        while True:
            yield from [None] * self._ticks(_EVERY_S)
            run = self._runtime.navigator.last_trip
            if not hasattr(run, "trip") or run.ending:
                continue
            route = run.trip.route
            here = int(run.trip.share_done * len(route.poses))
            ahead_m = route.distances[here] + self._random.uniform(*_AHEAD_M)
            if ahead_m > route.length_m:
                continue
            x, y, yaw = route.poses[np.searchsorted(route.distances, ahead_m)]
            across = self._random.choice([-1, 1]) * np.array([-math.sin(yaw), math.cos(yaw)])
            offsets = np.arange(-_FROM_M, _FROM_M, _WALKING_MPS * 0.02)
            spots = (x, y) + offsets[:, None] * across
            self.crossings += 1
            for number, spot in enumerate(spots):
                if self._gap(spot) < _POLITE_M:
                    break
                yield from [spot] * (1 + self._ticks(_LINGER_S) * (number == len(spots) // 2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    demo = load_site(DEMO_SITE)
    site_file = replace(demo, site=replace(demo.site, table=None))
    stops = [place.name for place in demo.site.floor.places if not place.charger][:3]
    command = f"patrol the {', the '.join(stops)} for 11 hours, waiting ten seconds at each"
    asked, resident_mb = [], []
    with (
        tempfile.TemporaryDirectory() as os.environ["SAYSO_HOME"],
        sayso.Session(
            site_file, approve=lambda q: not asked.append(q), decider="offline"
        ) as session,
    ):
        runtime = session.runtime
        battery, loop = runtime.sim_base.battery, runtime.loop
        usual = battery._IDLE_V_PER_S + battery._DRIVING_V_PER_M * _DRIVING_MPS
        slower = (battery.resting_v - 11.45) / (args.hours * 3600) / usual
        battery._IDLE_V_PER_S *= slower
        battery._DRIVING_V_PER_M *= slower
        people, seen = People(runtime, np.random.default_rng(args.seed)), Counter()

        def watch(dt):
            run = runtime.navigator.last_trip
            seen["blocked_s"] += dt * (getattr(run, "blocked_since", None) is not None)
            if loop.time_s >= 1800 * len(resident_mb):
                resident_mb.append(psutil.Process().memory_info().rss / 1e6)
                print(
                    f"{loop.time_s / 3600:4.1f} h: {resident_mb[-1]:.0f} MB, "
                    f"{battery.resting_v:.2f} V, {people.crossings} crossings",
                    flush=True,
                )

        loop.add_step(people.advance)
        loop.add_step(watch)
        turn = session.say(command)
        charger = next(place for place in demo.site.floor.places if place.charger)
        off_m = runtime.sim_base.true_pose.distance_to(charger.x, charger.y)
    print(f"{command}\n" + "\n".join(map(str, asked)) + f"\n{turn.outcome}: {turn.reply}")
    print(
        f"{loop.time_s / 3600:.2f} h, {people.crossings} crossings, "
        f"{seen['blocked_s'] / 60:.0f} minutes of waiting for them, "
        f"nearest {people.least_gap_m:.2f} m, {runtime.sim_base.collisions} contacts, "
        f"{len(asked)} questions, {off_m:.2f} m from the charger"
    )
    return int(runtime.sim_base.collisions > 0 or people.least_gap_m <= 0 or off_m > 0.2)


if __name__ == "__main__":
    raise SystemExit(main())
