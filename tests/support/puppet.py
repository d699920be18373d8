"""A base that reports whatever the test says, under the real navigator and gate."""

from dataclasses import replace

from core.base.driver import LegStatus
from core.dispatch.navigator import Navigator
from core.geometry import Pose
from core.site import Place
from tests.support.floors import box_zone, healthy, room

DOOR = Place("door", 1.0, 2.0)
FLOOR = room(size=(4.0, 4.0), places=[DOOR], zones=[box_zone(3, 1, 4, 3, max_speed=0.2)])


class Puppet:
    real, caveats, arrival_tolerance_m = False, (), 0.25
    report = stop_pending = None

    def __init__(self, floor=FLOOR, **measured):
        self.now = healthy(**measured)
        self.status, self.halts, self.orders = LegStatus("driving"), 0, []
        self.navigator = Navigator(self, floor)

    def state(self):
        return self.now

    def work_on(self, floor):
        self.floor = floor

    def cannot_drive(self, route):
        return None

    def drive(self, leg, index, speeds):
        self.orders.append((leg, index, speeds))
        return self.status

    def halt(self):
        self.halts += 1

    def set_pose(self, pose):
        self.measure(pose=pose)

    def measure(self, ticks=1, **measured):
        self.now = replace(self.now, **measured)
        for _ in range(ticks):
            self.navigator.read()

    def set_off(self, request):
        plan = self.navigator.plan(request)
        self.trip = plan.motion(plan.judge())
        self.tick()
        return self.trip

    def tick(self, **measured):
        self.measure(**measured)
        self.decision = self.trip.judge()
        return self.trip.advance(self.decision)

    def finish_leg(self, **measured):
        """Follows the leg, then stands where the test says."""
        leg = self.orders[-1][0]
        for pose in leg.poses[:-1:5]:
            self.tick(pose=Pose(*pose))
        self.status = LegStatus("finished")
        self.tick(**{"pose": leg.end} | measured)
        self.status = LegStatus("driving")
        return self.tick()
