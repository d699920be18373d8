"""Release-to-text, side by side with faster-whisper's default `transcribe` on the same model.

Sayso's time runs from the talk key's release to the words reaching the window, with the clip
played into a virtual microphone. Needs PulseAudio, flite and espeak-ng.
"""

import argparse
import os
import tempfile
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from faster_whisper import WhisperModel
from PySide6.QtCore import QCoreApplication

from adapters.settings import Settings
from adapters.site.load import load_site
from adapters.speech.whisper_store import model_folder
from app.resources import DEMO_SITE
from app.runtime import Runtime
from core.text.words import split_words
from core.text.words import spoken as line
from tests.support.virtual_audio import virtual_room
from tests.support.voice_rig import VoiceRig
from tests.support.voices import VOICES, as_recorded, spoken

SENTENCES = (
    "Go to the kitchen.",
    "Yes please.",
    "Where are you?",
    "Drive slowly to the bedroom and then come back.",
    "Put the red cube on top of the green cube.",
    "Turn around.",
    "How is the battery?",
)
PAUSES_S = (0.0, 0.5)  # from the end of the clip to the release


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=21)
    count = parser.parse_args().clips
    site_file = load_site(DEMO_SITE)
    default = WhisperModel(str(model_folder()))
    _application = QCoreApplication([])
    rows: dict[str, list[tuple[float, bool]]] = {}

    def note(name: str, since: float, text: str, sentence: str) -> None:
        right = line(split_words(text)) == line(split_words(sentence))
        rows.setdefault(name, []).append((time.perf_counter() - since, right))

    with (
        virtual_room(pytest.MonkeyPatch()) as room,
        closing(Runtime(site_file)) as runtime,
        closing(VoiceRig(runtime, room, replace(Settings(), global_keys=False))) as rig,
    ):
        rig.until(lambda: rig.voice.ready)
        list(default.transcribe(spoken("Warm up."))[0])
        for index in range(count):
            sentence = SENTENCES[index % len(SENTENCES)]
            speech = spoken(sentence, VOICES[index % len(VOICES)])
            began = time.perf_counter()
            segments, _ = default.transcribe(as_recorded(speech, None))
            note("default transcribe", began, "".join(s.text for s in segments), sentence)
            for pause_s in PAUSES_S:
                rig.voice.key_down()
                rig.let_pass(0.2)
                rig.speak(speech)
                rig.let_pass(pause_s)
                began = time.perf_counter()
                note(f"released after {pause_s} s", began, rig.release()[0].text, sentence)

    baseline = np.array(rows["default transcribe"])[:, 0]
    for name, results in rows.items():
        seconds, right = np.array(results).T
        print(
            f"{name:22} median {np.median(seconds):.2f} s, worst {seconds.max():.2f} s, "
            f"median ratio {np.median(seconds / baseline):.2f}, {right.sum():.0f}/{count} exact"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        main()
