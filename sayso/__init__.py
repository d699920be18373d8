"""Sayso from Python. These names are its interface, and docs/python.md describes them."""

from adapters.ros.profiles import Profile
from app.session import Question, Session
from core.agent.decider import Call, Decider, Deliberation, Reply, Result, Tool
from core.agent.turn import Turn
from core.errors import SaysoError
from core.gate.arm_situation import ArmSituation
from core.gate.arm_sweep import ArmGeometry, Sweep
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Level, Reason, Verdict
from core.site import Floor
from core.version import __version__

__all__ = [
    "ArmGeometry",
    "ArmSituation",
    "BaseSituation",
    "Call",
    "Decider",
    "Deliberation",
    "Floor",
    "Level",
    "Profile",
    "Question",
    "Reason",
    "Reply",
    "Result",
    "SaysoError",
    "Session",
    "Sweep",
    "Tool",
    "Turn",
    "Verdict",
    "__version__",
]
