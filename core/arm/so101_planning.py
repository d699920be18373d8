"""How the planners use the SO-101."""

import math

from core.arm.robot_model import PlannerConfig

PLANNING = PlannerConfig(
    rest=(0.22, 0.0, 0.14),
    raised_rest=(0.22, 0.0, 0.22),
    easy_reach=(0.16, 0.29),
    travel_heights=(0.06, 0.09, 0.12, 0.16, 0.2),
    grasp_depth=0.012,
    finger_speed=0.08,
    accelerations=(4.0, 4.0, 4.0, 6.0, 8.0),
    levers=(0.3, 0.3, 0.3, 0.17, 0.06),
    turn_costs=(1, 1, 1, 1, 0.8),
    carrying_tilt=math.radians(60),
    scale=0.5,
)
