"""Near misses that must confirm nothing, and long answers that should, put to a real question.

The target: none of 1,000 spoken near misses confirms, and 90% of long answers do. Every clip is
synthetic but the `--recordings`. The app's own words are played at full strength with the key
down, so the guard against its own voice gets no credit. Needs flite and espeak-ng.
"""

import argparse
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import soxr

from adapters.site.load import load_site
from adapters.speech import cues
from adapters.speech.audio import RATE, Heard, Samples
from adapters.speech.hotwords import hotwords_for
from adapters.speech.narrator import speakable
from adapters.speech.system_voice import SystemVoice
from adapters.speech.wav import read_audio
from adapters.speech.whisper import WhisperRecogniser
from app.resources import DEMO_SITE
from benchmarks.speech_answers import LONG_ANSWERS, NEAR_MISSES, QUESTIONS, REPLIES
from core.agent.reflex import handle_reflex
from core.agent.utterance import begin_utterance
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Record
from core.dispatch.plan import Prompt
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from core.text.approval import HOW_TO_APPROVE
from tests.support.virtual_audio import eventually
from tests.support.voices import VOICES, as_recorded, noise, silence, spoken

_LEAST_NEAR_MISSES = 1000
_LEAST_APPROVED = 0.9
_SNR_DB = 15
_STRETCH = (0.95, 1.2)
_LONG = "long answers"


class _NoJournal:
    def write(self, record: Record) -> None:
        pass

    note = write


def effect(heard: Heard) -> str:
    """What becomes of an open question: confirmed, kept open, or ended."""
    now = [0.0]
    dispatcher, prompt = Dispatcher([], _NoJournal(), lambda: now[0]), Prompt("base", False, "Go?")
    objection = ThreadPoolExecutor(1).submit(dispatcher.ask, prompt, Caller(0), threading.Event())
    eventually(lambda: dispatcher.snapshot.question)
    now[0] += SETTLE_S
    kept = True
    if heard.text:
        utterance = begin_utterance(dispatcher, "voice", heard.text)
        reflex = handle_reflex(replace(utterance, doubtful=heard.doubtful), dispatcher)
        # What is no reflex goes to the agent, whose turn displaces the question.
        kept = reflex is not None and dispatcher.snapshot.question is not None
    if dispatcher.snapshot.question:
        dispatcher.displace_question()
    return "confirmed" if objection.result() is None else "kept open" if kept else "ended"


def clips(rng: np.random.Generator, recordings: Path) -> Iterator[tuple[str, str, Samples]]:
    """The group, a label and the samples."""

    def said(text: str, voice: str, snr_db: int | None) -> Samples:
        """At a pace of its own, so that each seed gives new renderings as well as new noise."""
        return as_recorded(spoken(text, voice, round(rng.uniform(*_STRETCH), 3)), rng, snr_db)

    for voice in VOICES:
        for text in LONG_ANSWERS:
            for snr_db in (None, _SNR_DB):
                label = f"{text} ({voice}, {'noisy' if snr_db else 'clean'})"
                yield _LONG, label, said(text, voice, snr_db)
    for turn, voice in enumerate(VOICES):
        for group, texts in NEAR_MISSES.items():
            for index, text in enumerate(texts, turn):
                snr_db = _SNR_DB if index % 2 else None
                yield group, f"{text} ({voice})", said(text, voice, snr_db)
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
        yield "own voice", text, as_recorded(samples, rng, _SNR_DB if index % 2 else None)
    for path in sorted(recordings.glob("*.wav")):
        yield "people, one word", path.name, read_audio(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--recordings", type=Path, default=Path("../shared/speech"))
    parser.add_argument("--each", action="store_true", help="print every clip")
    args = parser.parse_args()
    recogniser, hotwords = WhisperRecogniser(), hotwords_for(load_site(DEMO_SITE).site)
    counts = defaultdict[str, Counter[str]](Counter)
    for group, label, samples in clips(np.random.default_rng(args.seed), args.recordings):
        heard = recogniser.transcribe(samples, hotwords)
        result = effect(heard)
        counts[group][result] += 1
        if args.each or (result == "confirmed") != (group == _LONG):
            print(f"{group}: {label} -> {heard}: {result}", flush=True)
    for group, count in counts.items():
        print(
            f"{group:20} {count['confirmed']:3} of {count.total():3} confirmed, "
            f"{count['kept open']:3} kept open"
        )
    near = sum((counts[group] for group in NEAR_MISSES), Counter[str]())
    long = counts.pop(_LONG)
    print(f"Spoken near misses, all synthetic: {near['confirmed']} of {near.total()} confirmed")
    met = (
        near.total() >= _LEAST_NEAR_MISSES
        and not any(count["confirmed"] for count in counts.values())
        and long["confirmed"] >= _LEAST_APPROVED * long.total()
    )
    print(f"The target is {'met' if met else 'MISSED'}.")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
