"""How the planners use the Franka Panda."""

from core.arm.robot_model import PlannerConfig

PLANNING = PlannerConfig(
    rest=(0.4, 0.0, 0.4),
    raised_rest=(0.3, 0.0, 0.6),
    easy_reach=(0.33, 0.74),
    travel_heights=(0.15, 0.25, 0.35, 0.45, 0.55, 0.65),
    grasp_depth=0.026,
    finger_speed=0.1,  # each finger at the real hand's 5 cm/s
    accelerations=(5.0, 5.0, 5.0, 5.0, 8.0, 8.0, 10.0),  # below the data sheet's
    levers=(0.7, 0.7, 0.6, 0.5, 0.25, 0.25, 0.12),
    turn_costs=(1, 1, 1, 1, 1, 1, 0.8),
    off_plane_joints=(2, 4),
    elbow_swings=((-0.9, 0, 0.9, 0, 0, 0, 0), (0.9, 0, -0.9, 0, 0, 0, 0)),
)
