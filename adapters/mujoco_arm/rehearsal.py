"""Standing an arrangement up in a scratch copy of the physics."""

from collections.abc import Sequence

import mujoco
import numpy as np

from adapters.mujoco_arm.model import STEP_S, scratch_model
from core.arm.robot_model import TableTop
from core.arm.scene import SceneObject

_ASKEW_M = 0.0015  # several times the error that the arm places with
_FALLEN_M = 0.004
_AT_REST = 0.002  # m/s and rad/s
_LOOK_EVERY_S, _LONGEST_S = 0.1, 2.0


def stands(items: Sequence[SceneObject], top: TableTop, seed: int) -> bool:
    model = scratch_model(items, top)
    data = mujoco.MjData(model)
    positions = data.qpos.reshape(-1, 7)[:, :3]
    # Neighbours are offset in roughly opposite directions, so none is centred by chance.
    headings = np.random.default_rng(seed).uniform(0, 1, len(items)) + np.pi * np.arange(len(items))
    positions[:, :2] += _ASKEW_M * np.column_stack([np.cos(headings), np.sin(headings)])
    # All move so that the lowest is offset towards the table's nearest edge.
    x, y, _ = items[0].position
    room = {
        (-1, 0): x - top.back,
        (1, 0): top.front - x,
        (0, -1): y + top.half_width,
        (0, 1): top.half_width - y,
    }
    positions[:, :2] += (
        (x, y) + _ASKEW_M * np.array(min(room, key=room.__getitem__)) - positions[0, :2]
    )
    start = positions.copy()
    for look in range(round(_LONGEST_S / _LOOK_EVERY_S)):
        mujoco.mj_step(model, data, nstep=round(_LOOK_EVERY_S / STEP_S))
        if not np.abs(positions - start).max() < _FALLEN_M:
            return False
        if look and np.abs(data.qvel).max() < _AT_REST:
            break
    return True
