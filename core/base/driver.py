"""Where the dispatcher meets a mobile base, simulated or real."""

from dataclasses import dataclass
from typing import Literal, Protocol

from core.base.route import Leg, Route
from core.base.self_report import SelfReport
from core.base.state import BaseState
from core.geometry import Floats, Pose
from core.light import Light
from core.site import Floor


@dataclass(frozen=True)
class LegStatus:
    """What the base claims of the leg. Arrival is measured apart from this."""

    state: Literal["driving", "finished", "failed"]
    detail: str = ""  # why it failed, as a sentence for the person


class Base(Protocol):
    """No method may block: `halt` and `drive` run under the dispatcher's lock."""

    @property
    def real(self) -> bool: ...

    @property
    def arrival_tolerance_m(self) -> float: ...

    @property
    def caveats(self) -> tuple[str, ...]:
        """Sentences that belong in every question about this base. Speech ends one at a colon."""

    @property
    def alarm(self) -> str | None:
        """Set while a Stop has not been seen to take effect, or could not be sent."""

    @property
    def stop_pending(self) -> str | None:
        """From a halt until it is measured at rest: why it cannot be said to have stopped."""

    @property
    def ready(self) -> bool:
        """It has been heard from in full."""

    @property
    def report(self) -> SelfReport | None:
        """The same object for as long as the robot says nothing new."""

    def work_on(self, floor: Floor) -> None:
        """The site was edited."""

    def state(self) -> BaseState: ...

    def cannot_drive(self, route: Route | None) -> str | None:
        """Why this route cannot be driven now and what to do about it. The gate refuses on it."""

    def drive(self, leg: Leg, index: int, speeds: Floats) -> LegStatus:
        """Go on along `leg`, or begin it if it is another object than last time or after a halt.

        Called every tick, each time after a fresh verdict. `index` is the pose that the base was
        measured at, and `speeds` the granted m/s at each of the leg's poses, never zero, already
        lowered ahead of slow stretches. Without these calls the base must come to rest.
        """

    def halt(self) -> None:
        """Brake and forget the leg. Safe from any thread. Called on a Stop or a failure."""

    def set_pose(self, pose: Pose) -> None:
        """Tell the localiser where the base is."""

    def show(self, light: Light) -> None:
        """Called every tick of the control loop, so it is also the sign that Sayso is alive."""

    def close(self) -> None: ...
