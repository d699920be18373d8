import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.voice.talk_key import End, TalkKey


def play(events, toggles=False, until=5.0, taps=False):
    """Run (time, method, *arguments) events; return the times of beginnings, and the endings."""
    now, begun, ended = 0.0, [], []
    key = TalkKey(lambda: begun.append(now), lambda how: ended.append((now, how)), lambda: now)
    key.toggles, key.taps = toggles, taps
    ticks = [(step / 50, "tick") for step in range(int(until * 50))]
    for now, method, *arguments in sorted([*events, *ticks], key=lambda event: event[0]):  # noqa: B007
        getattr(key, method)(*arguments)
        assert len(begun) - len(ended) in (0, 1)
    return begun, ended


def held(source, start, end, false_releases=False):
    events = [(start, "down", source)]
    for step in range(12, int((end - start) * 25)):
        if false_releases:
            events.append((start + step / 25 - 0.03, "up", source))
        events.append((start + step / 25, "down", source))
    return [*events, (end, "up", source)]


def about(seconds, how=End.RELEASED):
    return pytest.approx(seconds + 0.1, abs=0.11), how


@pytest.mark.parametrize("source", ["window", "system"])
def test_a_held_key_with_false_releases_is_one_utterance(source):
    assert play(held(source, 1, 3, false_releases=True)) == ([1], [about(3)])


@given(
    lengths=st.lists(st.floats(0.03, 2), min_size=1, max_size=4),
    lag=st.floats(-0.05, 0.8),
    toggles=st.booleans(),
)
def test_a_press_reported_twice_counts_once(lengths, lag, toggles):
    events = []
    for index, length in enumerate(lengths):
        start = 1 + 3.2 * index
        events += held("system", start, start + length)
        events += held("window", start + lag, start + lag + length, false_releases=True)
    begun, ended = play(events, toggles, until=15)
    presses = len(lengths)
    assert len(begun) == ((presses + 1) // 2 if toggles else presses)
    assert [how for _, how in ended] == [End.RELEASED] * (presses // 2 if toggles else presses)


def test_a_late_report_of_one_press_does_not_end_the_next():
    system = held("system", 1, 1.1) + held("system", 1.5, 3)
    window = held("window", 1.45, 1.55) + held("window", 1.9, 3.4)
    assert play(system + window) == ([1, 1.5], [about(1.1), about(3)])


def test_a_window_that_catches_up_all_at_once_adds_nothing():
    system = held("system", 1, 1.3)
    window = [(1.8, "down", "window"), (1.8, "up", "window")]
    assert play(system + window, toggles=True) == ([1], [])


def test_losing_focus_cuts_it_short_unless_the_system_sees_the_key():
    window = [(1, "down", "window"), (1.4, "focus_lost")]
    assert play(window) == ([1], [(1.4, End.CUT_SHORT)])
    assert play(window + held("system", 1, 3)) == ([1], [about(3)])


def test_losing_focus_leaves_a_toggled_utterance_alone():
    assert play([*held("window", 1, 1.1), (2, "focus_lost")], toggles=True) == ([1], [])


def test_a_lost_release_ends_at_the_limit_or_at_the_next_press():
    lost = [(1, "down", "system")]
    assert play(lost, until=40) == ([1], [about(31, End.TOO_LONG)])
    assert play(lost + held("system", 3, 4)) == ([1, 3], [(3, End.CUT_SHORT), about(4)])


def test_a_stuck_key_does_not_listen_again():
    assert play(held("system", 1, 50), until=60) == ([1], [about(31, End.TOO_LONG)])


def test_the_button_and_the_key_can_end_what_the_other_began():
    assert play([(1, "toggle"), *held("window", 2, 2.1)]) == ([1], [about(2.1)])
    assert play([*held("window", 1, 4), (2, "toggle")]) == ([1], [about(2)])


def test_a_shortcut_that_repeats_the_command_is_one_utterance_for_as_long_as_it_is_held():
    repeats = [(1.5 + step / 10, "command") for step in range(16)]
    assert play([(1, "command"), *repeats]) == ([1], [about(3.7)])
    assert play([(1, "command"), (3, "command")]) == ([1], [about(3)])


def test_a_pause_ends_a_tap_but_never_a_held_key():
    assert play([*held("window", 1, 1.1), (3, "pause")], taps=True) == ([1], [about(3)])
    assert play([*held("window", 1, 4), (3, "pause")], taps=True) == ([1], [about(4)])
    assert play([*held("window", 1, 1.1), *held("window", 2, 2.1)], taps=True)[1] == [about(2.1)]
