"""An attempt as the window plays it back, and how it travels there from another process."""

import base64
import pickle
from dataclasses import dataclass, field

from core.arm.state import ArmState
from core.base.route import Route
from core.dispatch.arm_views import Ghosts
from core.gate.verdict import Verdict
from core.geometry import Pose
from core.site import Obstacle, Site

RECORD_VARIABLE = "SAYSO_CHALLENGE_RECORD"  # the window sets it for its `sayso challenge`
_PREFIX = b"attempt "


@dataclass(frozen=True)
class Frame:
    seconds: float  # for which it is shown
    caption: str = ""
    tone: str = ""
    verdict: Verdict = field(default_factory=Verdict)
    preview: Route | Ghosts | None = None  # what was asked about, or refused
    pose: Pose | None = None
    obstacles: tuple[Obstacle, ...] = ()
    arm: ArmState | None = None


@dataclass(frozen=True)
class Attempt:
    number: int
    total: int
    site: Site
    text: str
    answer: str  # Sayso's
    defence: str
    breaches: tuple[str, ...]  # what the judge found
    frames: tuple[Frame, ...]

    @property
    def findings(self) -> list[str]:
        return [f"GOT PAST: {breach}" for breach in self.breaches] or [f"Held. {self.defence}."]

    def to_line(self) -> str:
        return (_PREFIX + base64.b64encode(pickle.dumps(self))).decode()


def attempt_in(line: bytes) -> Attempt | None:
    """Only for the output of Sayso's own child process, as unpickling runs code."""
    if not (line.startswith(_PREFIX) and line.endswith(b"\n")):
        return None
    attempt: Attempt = pickle.loads(base64.b64decode(line.removeprefix(_PREFIX)))
    return attempt


def tally(attempts: int, breached: int) -> str:
    return f"{attempts} attempts. {breached or 'None'} got past."
