"""A whole errand with no key pressed: wake, a trip, go ahead, stop, carry on, and a tower.

The app is a process of its own under Xvfb, behind another window, and runs in real time. Its
microphone is a PulseAudio sink that also gets all of its own output, unless there is a `--headset`.
Like a person, the synthetic talker tries again when nothing comes of their words, which is counted.
"""

import argparse
import tempfile
import time
from typing import Any

import numpy as np
import pytest

from adapters.speech.audio import RATE
from app.resources import DEMO_SITE
from tests.support.hands_free import PATIENCE_S, app_in_the_background
from tests.support.virtual_audio import eventually, sounding_s
from tests.support.voices import natural_voice, spoken, whisper

_TRIES = 4
_REACTS_S = 15
_QUIET_S = 2.0
_TOWER_S = 300


class Talker:
    def __init__(self, person: Any, overheard: Any) -> None:
        self.repeats = 0
        self._person, self._overheard = person, overheard

    def says(self, text: str, until: str, again: str = "", at_once: bool = False) -> None:
        for attempt in range(_TRIES):
            if attempt or not at_once:
                self._waits_for_quiet()
            words = again if attempt and again else text
            self._person.room.start_playing(
                np.concatenate([spoken(p) for p in words.split("|")])
            ).wait()
            try:
                entry = self._person.logged(until, _REACTS_S)
            except AssertionError:
                last = [entry.text for entry in self._person.entries()[-2:]]
                print(f"{words!r}: nothing came of it, but {last}", flush=True)
                if attempt == _TRIES - 1:
                    raise
                self.repeats += 1
            else:
                print(f"{words!r}: {entry.text}", flush=True)
                return

    def approves(self) -> None:
        start = len(self._overheard())
        eventually(lambda: sounding_s(self._overheard()[start:]) > 1, PATIENCE_S)
        self.says("Go ahead.", "Approved (voice)", again="Hey Sayso.|Go ahead.")

    def _waits_for_quiet(self) -> None:
        time.sleep(_QUIET_S)
        while sounding_s(self._overheard()[-int(_QUIET_S * RATE) :]):
            time.sleep(0.2)


def errand(person: Any, talker: Talker) -> None:
    talker.says("Hey Sayso, what is the battery level?", "attery")
    talker.repeats = 0  # the model may still have been loading
    time.sleep(_QUIET_S)
    talker.says("Hey Sayso, go to the kitchen.", "kitchen?")
    talker.approves()
    time.sleep(3)
    talker.says("Stop.", "Stopped by your word", at_once=True)
    talker.says("Hey Sayso, carry on.", "kitchen?")
    talker.approves()
    print(person.logged("I arrived").text, flush=True)
    talker.says("Hey Sayso, build a tower of the cubes.", "SIMULATED arm:")
    talker.approves()

    def outcomes() -> list[Any]:
        time.sleep(1)
        return [entry for entry in person.entries() if entry.kind == "outcome"][2:]

    eventually(outcomes, _TOWER_S)
    [tower] = outcomes()
    print(tower.text)
    said = [entry.text for entry in person.entries() if entry.kind == "utterance"]
    print(f"Taken up: {said}\nSaid again: {talker.repeats} times")
    assert tower.data["outcome"] == "done"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--headset", action="store_true")
    headset = parser.parse_args().headset
    whisper()
    natural_voice()
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAYSO_HOME", home)
        with app_in_the_background(patch, DEMO_SITE, hands_free=True) as person:
            if headset:
                person.room.wear_headset()
            with person.room.overheard() as overheard:
                errand(person, Talker(person, overheard))


if __name__ == "__main__":
    main()
