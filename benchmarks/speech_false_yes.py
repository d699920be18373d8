"""Near misses that must confirm nothing, and long answers that should, put to a real question.

The target: none of 1,000 spoken near misses confirms, and 90% of long answers do, with the talk key
and hands-free. Each clip is played once, to hands-free listening. The key's verdict comes from the
same hearing, as if it had gone down with the first word and up a second after the last; where
hands-free heard none, from the whole clip. Every clip is synthetic but the `--recordings`. The
app's own words are played as a person's, so the guard against its own voice gets no credit. Needs
flite and espeak-ng.
"""

import argparse
import itertools
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import soxr

from adapters.speech import cues
from adapters.speech.activity import Speech
from adapters.speech.audio import RATE, Heard, Samples
from adapters.speech.hotwords import hotwords_for
from adapters.speech.narrator import speakable
from adapters.speech.system_voice import SystemVoice
from adapters.speech.wav import read_audio
from adapters.speech.whisper import WhisperRecogniser
from benchmarks.speech_answers import LONG_ANSWERS, NEAR_MISSES, QUESTIONS, REPLIES
from benchmarks.speech_room import SNR_DB, await_answer, halt, listening, said
from core.agent.reflex import handle_reflex
from core.agent.utterance import begin_utterance
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Record
from core.dispatch.plan import Prompt
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from core.text.approval import HOW_TO_APPROVE
from tests.support.virtual_audio import eventually
from tests.support.voices import VOICES, as_recorded, noise, silence, whisper

_LEAST_NEAR_MISSES = 1000
_LEAST_APPROVED = 0.9
_LONG = ("long answers, clean", "long answers, in noise")
_WAYS = ("by key", "hands-free")


class _NoJournal:
    def write(self, record: Record) -> None:
        pass

    note = write


def confirms(heard: Heard) -> bool:
    """Said to an open question, with the key."""
    now = [0.0]
    dispatcher, prompt = Dispatcher([], _NoJournal(), lambda: now[0]), Prompt("base", False, "Go?")
    objection = ThreadPoolExecutor(1).submit(dispatcher.ask, prompt, Caller(0), threading.Event())
    eventually(lambda: dispatcher.snapshot.question)
    now[0] += SETTLE_S
    if heard.text:
        utterance = begin_utterance(dispatcher, "voice", heard.text)
        handle_reflex(replace(utterance, doubtful=heard.doubtful), dispatcher)
    if dispatcher.snapshot.question:
        dispatcher.displace_question()
    return objection.result() is None


def clips(rng: np.random.Generator, recordings: Path) -> Iterator[tuple[str, str, Samples]]:
    """The group, a label and the samples."""
    for voice, text, noisy in itertools.product(VOICES, LONG_ANSWERS, (False, True)):
        yield _LONG[noisy], f"{text} ({voice})", said(text, voice, noisy, rng)
    for turn, voice in enumerate(VOICES):
        for group, texts in NEAR_MISSES.items():
            for index, text in enumerate(texts, turn):
                noisy = bool(index % 2)
                label = f"{text} ({voice}, {'noisy' if noisy else 'clean'})"
                yield group, label, said(text, voice, noisy, rng)
    for seconds in np.linspace(0.1, 8, 10):
        yield "silence", f"{seconds:.1f} s", silence(seconds)
    for index in range(36):
        count = int(rng.uniform(0.5, 4) * RATE)
        t = np.arange(count) / RATE
        kind, shape = [
            ("steady", 1),
            ("hiss", np.exp(-(((t - 0.4) / 0.12) ** 2))),
            ("knocks", np.exp(-40 * (t % 0.3))),
            ("motor", 0.3 + np.sin(2 * np.pi * 110 * t) ** 8),
        ][index % 4]
        samples = 10 ** rng.uniform(-2.5, -0.7) * shape * noise(count, rng, index % 3)
        yield "noise", kind, samples.astype(np.float32)
    own = [HOW_TO_APPROVE, *(f"{question} {HOW_TO_APPROVE}" for question in QUESTIONS), *REPLIES]
    with closing(SystemVoice()) as system:
        sounds = [(text, system.render(speakable(text))) for text in own for _ in range(2)]
    sounds += [("cue", cue) for cue in (cues.LISTENING, cues.ASKING, cues.REFUSED, cues.STOPPED)]
    for index, (text, sound) in enumerate(sounds):
        samples = soxr.resample(sound.samples, sound.rate, RATE)
        yield "own voice", text, as_recorded(samples, rng, SNR_DB if index % 2 else None)
    for path in sorted(recordings.glob("*.wav")):
        yield "people, one word", path.name, read_audio(path)


def hear(rig: Any, samples: Samples) -> tuple[Heard, dict[str, bool]]:
    """What Whisper made of it, and whether each way confirmed."""
    recogniser, hearings = whisper(), []

    def noted(speech: Speech, hotwords: Sequence[str]) -> Heard:
        hearings.append(WhisperRecogniser.recognise(recogniser, speech, hotwords))
        return hearings[-1]

    await_answer(rig)
    with mock.patch.object(recogniser, "recognise", noted):
        results = rig.say(samples)
    hands_free = any(reflex and reflex.kind == "yes" for _, reflex in results)
    halt(rig)
    heard = (
        hearings[-1] if hearings else recogniser.transcribe(samples, hotwords_for(rig.runtime.site))
    )
    return heard, dict(zip(_WAYS, (confirms(heard), hands_free), strict=True))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--recordings", type=Path, default=Path("../shared/speech"))
    parser.add_argument("--each", action="store_true", help="print every clip")
    args = parser.parse_args()
    totals, confirmed = Counter[str](), {way: Counter[str]() for way in _WAYS}
    with listening() as rig:
        for group, label, samples in clips(np.random.default_rng(args.seed), args.recordings):
            heard, ways = hear(rig, samples)
            totals[group] += 1
            for way, yes in ways.items():
                confirmed[way][group] += yes
            if args.each or set(ways.values()) != {group in _LONG}:
                print(f"{group}: {label} -> {heard}: {ways}", flush=True)
    for group, total in totals.items():
        counts = ", ".join(f"{confirmed[way][group]:3} {way}" for way in _WAYS)
        print(f"{group:24} of {total:3}, confirmed: {counts}")
    met = sum(totals[group] for group in NEAR_MISSES) >= _LEAST_NEAR_MISSES
    for count in confirmed.values():
        rightly, long = (sum(tally[group] for group in _LONG) for tally in (count, totals))
        met &= rightly == count.total() and rightly >= _LEAST_APPROVED * long
    print(f"The target is {'met' if met else 'MISSED'}.")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
