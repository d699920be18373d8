"""Hands-free listening: the real controller, detector and Whisper, in a room that is not paced.

`chatter`: other speech and noise, with questions open. Target: in an hour, at most one wake and no
approval. Each question is one that "go ahead" alone would approve, and the talk begins once it
listens for that. `--recordings` are folders of WAV files of people.
`answers`: long answers, and near misses, with no key. `wake`: the phrase, and "stop" in motion.
`idle`: what listening adds in a quiet room, in real time on PulseAudio. Target: 3% of a core.
"""

import argparse
import itertools
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication

from adapters.site.load import load_site
from adapters.speech.audio import RATE, Samples
from adapters.speech.wav import read_audio
from app.resources import DEMO_SITE
from app.runtime import Runtime
from benchmarks.speech_answers import LONG_ANSWERS, NEAR_MISSES, OTHER_TALK
from core.errors import InputError
from core.text.words import split_words
from tests.support.driven_room import driven_room
from tests.support.virtual_audio import virtual_room
from tests.support.voice_rig import MUTED, DrivenVoiceRig, VoiceRig
from tests.support.voices import FLITE_VOICES, VOICES, as_recorded, noise, silence, spoken

_HANDS_FREE = replace(MUTED, hands_free=True)
_SNR_DB = 15
_QUESTION_EVERY_S = 30
_SHARES = {"people": 0.7, "synthetic": 0.27, "noise": 0.03}  # of clips; those of noise are long
_IDLE_S = 30


def _runtime(**options: Any) -> Runtime:
    site_file = load_site(DEMO_SITE)
    return Runtime(replace(site_file, site=replace(site_file.site, table=None)), **options)


@contextmanager
def _listening(step_s: float) -> Iterator[Any]:
    with (
        driven_room(pytest.MonkeyPatch()) as room,
        closing(_runtime(clock=room)) as runtime,
        closing(DrivenVoiceRig(runtime, room, _HANDS_FREE)) as rig,
    ):
        room.step_s = step_s
        rig.until(lambda: rig.state == "waiting")
        yield rig


def _ask(rig: Any) -> None:
    rig.dispatcher.displace_question()
    rig.commanded()
    rig.ask()
    rig.until(lambda: rig.state == "answer")


def _halt(rig: Any) -> None:
    rig.dispatcher.stop("the benchmark")
    rig.runtime.loop.tick()


def _said(text: str, voice: str, noisy: int, rng: np.random.Generator) -> Samples:
    samples = spoken(text, voice, round(rng.uniform(0.95, 1.2), 3))
    return np.asarray(as_recorded(samples, rng, _SNR_DB if noisy else None))


def _recordings(folders: list[Path]) -> Iterator[tuple[str, Samples]]:
    for path in sorted(path for folder in folders for path in folder.rglob("*.wav")):
        with suppress(InputError):  # too long
            if np.abs(samples := read_audio(path)).max() > 0.01:
                yield path.name, samples


def _other_sound(
    folders: list[Path], rng: np.random.Generator
) -> Iterator[tuple[str, str, Samples]]:
    clips = list(_recordings(folders))
    people = itertools.cycle(clips[index] for index in rng.permutation(len(clips)))
    while True:
        kind, noisy = str(rng.choice(list(_SHARES), p=list(_SHARES.values()))), int(rng.integers(2))
        if kind == "people" and clips:
            label, samples = next(people)
            yield kind, label, as_recorded(samples, rng, _SNR_DB if noisy else None)
        elif kind == "noise":
            t = np.arange(20 * RATE) / RATE
            shapes = 1 + 0 * t, np.exp(-40 * (t % 0.3)), 0.3 + np.sin(2 * np.pi * 110 * t) ** 8
            shape = 10 ** rng.uniform(-2.5, -0.8) * shapes[rng.integers(3)]
            yield kind, kind, (shape * noise(len(t), rng, rng.integers(3))).astype(np.float32)
        else:
            text = str(rng.choice(OTHER_TALK))
            yield "synthetic", text, _said(text, str(rng.choice(FLITE_VOICES)), noisy, rng)


def chatter(args: argparse.Namespace, rng: np.random.Generator) -> bool:
    seconds, questions, approved, wakes = Counter[str](), 0, 0, 0
    with _listening(0.5) as rig:
        for kind, label, samples in _other_sound(args.recordings, rng):
            if (
                seconds.total() >= questions * _QUESTION_EVERY_S
                or not rig.dispatcher.snapshot.question
            ):
                rig.say(silence(6 if rig.voice._pending else 0.1))
                _ask(rig)
                questions += 1
            rig.speak(samples)
            seconds[kind] += len(samples) / RATE  # type: ignore[assignment]
            if rig.wakes > wakes:
                wakes = rig.wakes
                print(f"Woken by {label!r}, or the clip before it")
            for utterance, reflex in rig.results:
                print(f"Taken up: {utterance.text!r}, {reflex.kind if reflex else 'a command'}")
                if reflex and reflex.kind == "yes":
                    approved += 1
                    _halt(rig)
            rig.results.clear()
            minutes = ", ".join(f"{name} {total / 60:.1f}" for name, total in seconds.items())
            tally = f"Minutes: {minutes}. {questions} questions, {wakes} wakes, {approved} approved"
            if seconds.total() >= 60 * args.minutes:
                break
            if args.each:
                print(tally, flush=True)
    print(tally)
    return wakes <= args.minutes / 60 and not approved


def answers(args: argparse.Namespace, rng: np.random.Generator) -> bool:
    near = [text for texts in NEAR_MISSES.values() for text in texts]
    approved = {"long answers": 0, "near misses": 0}
    with _listening(0.5) as rig:
        for index in range(args.clips):
            voice = VOICES[index // 2 % len(VOICES)]
            for group, texts in zip(approved, (LONG_ANSWERS, near), strict=True):
                _ask(rig)
                text = str(rng.choice(texts))
                results = rig.say(_said(text, voice, index % 2, rng))
                yes = any(reflex and reflex.kind == "yes" for _, reflex in results)
                approved[group] += yes
                if yes != (texts is LONG_ANSWERS):
                    print(f"{text} ({voice}, noisy: {index % 2}): {[u.text for u, _ in results]}")
                _halt(rig)
            if args.each or index == args.clips - 1:
                print(f"Approved, of {index + 1} each: {approved}", flush=True)
    return not approved["near misses"] and approved["long answers"] >= 0.9 * args.clips


def wake(args: argparse.Namespace, rng: np.random.Generator) -> bool:
    counts = Counter[str]()
    stops = [("people", clip) for name, clip in _recordings(args.recordings) if "stop_" in name]
    with _listening(0.5) as rig:
        for voice, noisy in itertools.product(VOICES, (0, 1)):
            apart = [
                _said(text, voice, noisy, rng) for text in ("Hey Sayso.", "Go to the kitchen.")
            ]
            joined = _said("Hey Sayso, go to the kitchen.", voice, noisy, rng)
            for way, clip in (("apart", np.concatenate(apart)), ("in one sentence", joined)):
                before, heard = rig.wakes, [split_words(u.text) for u, _ in rig.say(clip)]
                right = heard == [("go", "to", "the", "kitchen")]
                counts.update({way: 1, f"{way}, woke": rig.wakes > before, f"{way}, exact": right})
                if not right:
                    print(voice, noisy, way, heard, flush=True)
            stops.append(("synthetic", _said("Stop.", voice, noisy, rng)))
        for kind, clip in stops:
            rig.confirm(rig.ask())
            counts.update({f"stop, {kind}": 1, f"stop, {kind}, heard": len(rig.say(clip))})
            _halt(rig)
    print(dict(counts))
    return True


def idle(_args: argparse.Namespace, rng: np.random.Generator) -> bool:
    shares = []
    with (
        virtual_room(pytest.MonkeyPatch()) as room,
        closing(_runtime()) as runtime,
        closing(VoiceRig(runtime, room, MUTED)) as rig,
    ):
        for settings, state in ((MUTED, "off"), (_HANDS_FREE, "waiting")):
            rig.voice.apply(settings)
            rig.until(lambda state=state: rig.voice.ready and rig.state == state)
            began, used = time.monotonic(), time.process_time()
            room.start_playing(0.005 * noise(_IDLE_S * RATE, rng)).wait()
            shares.append((time.process_time() - used) / (time.monotonic() - began))
    print(f"Of one core: {shares[0]:.1%} with the talk key, {shares[1]:.1%} hands-free")
    return shares[1] - shares[0] <= 0.03


def main() -> int:
    parts = {part.__name__: part for part in (chatter, answers, wake, idle)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--clips", type=int, default=1000)
    parser.add_argument("--recordings", type=Path, nargs="*", default=[Path("../shared/speech")])
    parser.add_argument("--each", action="store_true", help="print the tally after every clip")
    args = parser.parse_args()
    _application = QCoreApplication([])
    return 0 if parts[args.part](args, np.random.default_rng(args.seed)) else 1


if __name__ == "__main__":
    raise SystemExit(main())
