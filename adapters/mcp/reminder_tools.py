"""Reminders. Only the built-in agent has them, since it is what takes the command up again."""

import re
from datetime import datetime, timedelta
from typing import Self

from pydantic import BaseModel, Field, model_validator

from adapters.mcp.toolbox import Arguments, Call, Toolbox
from core.dispatch.reminders import Reminder, Reminders, next_time
from core.names import listed

_TIME = r"^(([01]?\d|2[0-3]):([0-5]\d))( ?[ap]m)?$"
_DAY_S = 24 * 3600


class ReminderArguments(Arguments):
    command: str = Field(min_length=1, max_length=300, description="The request, without its time.")
    seconds: float | None = Field(None, gt=0, le=_DAY_S, strict=True, description="From now.")
    at: str | None = Field(
        None, pattern=_TIME, description="18:00, 06:00 or 6:00 pm. 6:00 is whichever comes next."
    )

    @model_validator(mode="after")
    def _one_time(self) -> Self:
        if (self.seconds is None) == (self.at is None):
            raise ValueError("give either seconds or at")
        return self


class ReminderResult(BaseModel):
    text: str


def add_reminder_tools(toolbox: Toolbox, reminders: Reminders) -> None:
    @toolbox.add("acts")
    def set_reminder(call: Call, arguments: ReminderArguments) -> ReminderResult:
        """Put a command off until later. It is then taken up anew, and the person is asked then."""
        reminder = Reminder(_due(arguments, datetime.now()), arguments.command)
        reminders.add(reminder)
        return ReminderResult(text=f"I will ask about {reminder.text}, if this site is still open.")

    @toolbox.add("acts")
    def cancel_reminders(call: Call, arguments: Arguments) -> ReminderResult:
        """Drop every reminder. get_status lists them."""
        dropped = [reminder.text for reminder in reminders.cancel_all()]
        text = f"I will not ask about {listed(dropped)}." if dropped else "There is no reminder."
        return ReminderResult(text=text)


def _due(arguments: ReminderArguments, now: datetime) -> datetime:
    if not (time := re.match(_TIME, arguments.at or "")):
        return now.astimezone() + timedelta(seconds=arguments.seconds or 0)
    hour, half = int(time[2]), (time[4] or "").strip()
    if hour > 12 or (time[2].startswith("0") and not half):
        hours = [hour]
    else:
        hours = [hour % 12 + shift for shift, other in ((0, "pm"), (12, "am")) if half != other]
    return next_time(now, hours, int(time[3]))
