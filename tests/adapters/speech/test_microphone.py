from contextlib import closing

import numpy as np
import pytest
from scipy.signal import correlate

from adapters.speech import portaudio
from adapters.speech.audio import RATE
from adapters.speech.microphone import PRE_ROLL_S, Microphone, Recording
from adapters.speech.portaudio import sound_system
from tests.support.driven_room import driven_room
from tests.support.virtual_audio import eventually
from tests.support.voices import spoken


def test_a_chosen_device_at_another_rate_records_faithfully(room):
    speech = spoken("Go to the kitchen.")
    pieces = [piece for piece in np.array_split(speech, 12) if piece.std() > 0.02]

    def fit():
        """A loaded machine may drop a block, which shifts all that follows, or the whole take."""
        recording = microphone.record()
        room.start_playing(speech).wait()
        length = len(recording.samples())
        eventually(lambda: len(recording.samples()) > length + RATE / 4)
        recorded = recording.samples()
        return np.median([correlate(recorded, p, "valid").max() / (p @ p) for p in pieces])

    with closing(Microphone("headset", print)) as microphone:
        eventually(lambda: microphone.working)
        assert any(fit() > 0.9 for _ in range(5))


@pytest.fixture
def listening(monkeypatch):
    with driven_room(monkeypatch) as room, closing(Microphone("", print, room)) as microphone:
        eventually(lambda: room.sleep(room.step_s) or microphone.working)
        yield room, microphone


def let_pass(room, seconds):
    for _ in range(round(seconds / room.step_s)):
        room.sleep(room.step_s)


def test_the_level_follows_the_voice(listening):
    room, microphone = listening
    recording, levels = microphone.record(), []
    talker = room.start_playing(spoken("Go to the kitchen."))
    while talker.poll() is None:
        room.sleep(room.step_s)
        levels.append(recording.level)
    let_pass(room, 0.3)
    assert max(levels) > 0.5
    assert recording.level == 0


def test_only_a_moment_before_the_key_is_kept_and_nothing_after_it(listening):
    room, microphone = listening
    let_pass(room, 1.5)
    recording = microphone.record()
    microphone.stop_recording()
    length = len(recording.samples())
    let_pass(room, 0.2)
    assert length == len(recording.samples())
    assert length / RATE == pytest.approx(PRE_ROLL_S, abs=2 * room.step_s)


def test_it_says_when_it_is_unplugged_and_recovers(room):
    reports = []
    with closing(Microphone("", reports.append)) as microphone:
        eventually(lambda: microphone.working)
        recording = microphone.record()
        room.unplug()
        eventually(lambda: reports[-1])
        assert "You can still type" in reports[-1]
        assert recording.has_gaps
        room.plug_in()
        eventually(lambda: reports[-1] == "")
        recording = microphone.record()
        eventually(lambda: len(recording.samples()) > RATE / 4)


def test_a_missing_device_is_named_until_another_is_chosen(room):
    reports = []
    with closing(Microphone("USB Audio", reports.append)) as microphone:
        eventually(lambda: reports)
        assert "'USB Audio' is not plugged in" in reports[0]
        microphone.choose("headset")
        eventually(lambda: microphone.working)


def test_chunks_that_arrived_late_are_dated_by_when_they_were_captured():
    second = np.ones(RATE, np.float32)
    recording = Recording([(11.9, 1 * second), (12.0, 2 * second), (13.5, 3 * second)])
    assert len(recording.samples(since=11.5)) == pytest.approx(1.5 * RATE, abs=1)
    assert len(recording.samples(since=np.inf)) == 0
    assert len(recording.samples()) == 3 * RATE


def test_it_lets_go_so_that_new_devices_can_be_found_and_then_listens_again(listening, monkeypatch):
    monkeypatch.setattr(portaudio, "_LET_GO_S", 120)
    room, microphone = listening
    with sound_system.use(rescan=True, insist=True):
        assert room.restarts == 1
    eventually(lambda: room.sleep(room.step_s) or microphone.working)
