"""What the tools may reach. Nothing here can answer a question or change a zone or a limit."""

from typing import TYPE_CHECKING, Protocol

from adapters.journal.store import SqliteJournal
from core.dispatch.control_loop import ControlLoop
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.navigator import Navigator
from core.dispatch.remembering import Memory
from core.dispatch.reminders import Reminders
from core.site import Site

if TYPE_CHECKING:
    from core.dispatch.arm_operator import ArmOperator


class Workplace(Protocol):
    dispatcher: Dispatcher
    journal: SqliteJournal
    loop: ControlLoop
    reminders: Reminders
    navigator: Navigator | None
    arm: "ArmOperator | None"

    @property
    def site(self) -> Site: ...

    def keep(self, memory: Memory) -> None:
        """Save the site with what the person agreed to remember."""
