"""The arms that Sayso knows. A table names one of them."""

from core.arm.panda import PANDA
from core.arm.robot_model import RobotModel
from core.arm.so101 import SO101
from core.errors import UnknownNameError
from core.site import Table

ROBOT_MODELS = {model.name: model for model in (PANDA, SO101)}


def robot_model(table: Table | None = None) -> RobotModel:
    """Of the arm at this table; without one, of the arm that a table has unless it says."""
    name = (table or Table()).arm
    if name not in ROBOT_MODELS:
        raise UnknownNameError("arm", name, ROBOT_MODELS)
    return ROBOT_MODELS[name]
