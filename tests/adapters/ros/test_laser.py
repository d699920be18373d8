"""Among the table legs of a public map, where a few degrees of error hide the fit."""

import math

import numpy as np
import pytest

from adapters.ros.laser import LaserFix
from adapters.simulated_base.body import Body
from adapters.simulated_base.sensors import Laser
from adapters.site.nav2_map import load_map
from core.base.scan_match import Scan
from core.geometry import Pose
from core.limits import BaseLimits
from core.site import Floor

TRUE, ODOMETRY = Pose(5.2, 1.8, 1.2), Pose(1.0, 0.0, 0.0)


@pytest.mark.parametrize(("fitted_before", "least"), [(False, 55), (True, 60)])
def test_a_localiser_that_is_a_little_out_is_not_lost(shared, fitted_before, least):
    floor = Floor(load_map(shared / "maps/aws_small_house/map.yaml")[0], BaseLimits())
    random, fix = np.random.default_rng(0), LaserFix()
    laser = Laser(Body(floor, TRUE), random)
    ranges = laser.ranges()
    scan = Scan(np.zeros(2), laser.angles, np.where(ranges < 8, ranges, math.nan), 8.0)
    if fitted_before:
        fix.note("fits", TRUE, ODOMETRY, (0.0, 0.0), 0.0)
    errors = random.uniform(-0.15, 0.15, (60, 3)).tolist()
    findings = [fix.match(scan, TRUE.compose(Pose(*e)), ODOMETRY, floor)[0] for e in errors]
    assert findings.count("fits") >= least
