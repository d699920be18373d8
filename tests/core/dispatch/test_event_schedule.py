from types import SimpleNamespace

from core.dispatch.event_schedule import EventSchedule
from core.site import Event


def test_events_fire_in_order_counted_from_the_first_motion_even_once_it_has_ended():
    snapshot, fired = SimpleNamespace(running=None), []
    events = [Event(0.8), Event(0.0), Event(0.1)]
    schedule = EventSchedule(
        events, lambda event: fired.append((tick, event.at)), SimpleNamespace(snapshot=snapshot)
    )
    for tick in range(-3, 12):
        snapshot.running = tick == 0
        schedule.advance(0.1)
    assert fired == [(0, 0.0), (1, 0.1), (8, 0.8)]  # eight tenths add up to less than 0.8
