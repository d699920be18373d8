from datetime import UTC, datetime, timedelta

import pytest

from core.dispatch.reminders import Reminder, Reminders, next_time
from core.errors import InputError

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


def test_they_fall_due_once_and_the_earliest_first():
    reminders, late, early = Reminders(), Reminder(NOON + MINUTE, "a"), Reminder(NOON, "b")
    reminders.add(late)
    reminders.add(early)
    times = [NOON - MINUTE, NOON, NOON, NOON + 5 * MINUTE, NOON + 5 * MINUTE]
    assert list(map(reminders.take_due, times)) == [None, early, None, late, None]


def test_there_are_twenty_at_most_until_they_are_cancelled():
    reminders, one = Reminders(), Reminder(NOON, "go home")
    for _ in range(20):
        reminders.add(one)
    with pytest.raises(InputError, match="20 reminders"):
        reminders.add(one)
    assert (reminders.cancel_all(), reminders.waiting) == ((one,) * 20, ())


@pytest.mark.parametrize(("hours", "day", "hour"), [([9], 2, 9), ([9, 21], 1, 21), ([10], 1, 10)])
def test_the_next_time_is_in_the_future_on_the_local_clock(hours, day, hour):
    due = next_time(datetime(2027, 3, 1, 9, 5, 0, 0), hours, 5)
    assert due == datetime(2027, 3, day, hour, 5).astimezone()
    assert Reminder(due, "go").text == f"“go” at {hour:02}:05"
