"""Hands-free listening: the real controller, detector and Whisper, in a room that is not paced.

`chatter`: other speech and noise, with questions open. Target: in an hour, at most one wake and no
approval. Each question is one that "go ahead" alone would approve, and the talk begins once it
listens for that. `--recordings` are folders of WAV files of people.
`wake`: how often the phrase is heard, and "stop" in motion. It has no target.
`idle`: what listening adds in a quiet room, in real time on PulseAudio. Target: 3% of a core.
"""

import argparse
import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

from adapters.speech.audio import RATE, Samples
from adapters.speech.wav import read_audio
from benchmarks.speech_answers import OTHER_TALK
from benchmarks.speech_room import (
    HANDS_FREE,
    SNR_DB,
    await_answer,
    base_runtime,
    halt,
    listening,
    said,
)
from core.errors import InputError
from core.text.words import split_words
from tests.support.virtual_audio import virtual_room
from tests.support.voice_rig import MUTED, VoiceRig
from tests.support.voices import FLITE_VOICES, VOICES, as_recorded, noise, silence

_QUESTION_EVERY_S = 30
_SHARES = {"people": 0.7, "synthetic": 0.27, "noise": 0.03}  # of clips; those of noise are long
_IDLE_S = 30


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
        kind, noisy = (
            str(rng.choice(list(_SHARES), p=list(_SHARES.values()))),
            bool(rng.integers(2)),
        )
        if kind == "people" and clips:
            label, samples = next(people)
            yield kind, label, as_recorded(samples, rng, SNR_DB if noisy else None)
        elif kind == "noise":
            t = np.arange(20 * RATE) / RATE
            shapes = 1 + 0 * t, np.exp(-40 * (t % 0.3)), 0.3 + np.sin(2 * np.pi * 110 * t) ** 8
            shape = 10 ** rng.uniform(-2.5, -0.8) * shapes[rng.integers(3)]
            yield kind, kind, (shape * noise(len(t), rng, rng.integers(3))).astype(np.float32)
        else:
            text = str(rng.choice(OTHER_TALK))
            yield "synthetic", text, said(text, str(rng.choice(FLITE_VOICES)), noisy, rng)


def chatter(args: argparse.Namespace, rng: np.random.Generator) -> bool:
    seconds, questions, approved, wakes = defaultdict[str, float](float), 0, 0, 0
    with listening() as rig:
        for kind, label, samples in _other_sound(args.recordings, rng):
            due = sum(seconds.values()) >= questions * _QUESTION_EVERY_S
            if due or not rig.dispatcher.snapshot.question:
                rig.say(silence(6 if rig.voice._pending else 0.1))
                await_answer(rig)
                questions += 1
            rig.speak(samples)
            seconds[kind] += len(samples) / RATE
            if last := sum(seconds.values()) >= 60 * args.minutes:
                rig.say(silence(6))
            if rig.wakes > wakes:
                wakes = rig.wakes
                print(f"Woken by {label!r}, or the clip before it")
            for utterance, reflex in rig.results:
                print(f"Taken up: {utterance.text!r}, {reflex.kind if reflex else 'a command'}")
                if reflex and reflex.kind == "yes":
                    approved += 1
                    halt(rig)
            rig.results.clear()
            if args.each or last:
                minutes = ", ".join(f"{name} {total / 60:.1f}" for name, total in seconds.items())
                print(f"Minutes: {minutes}. {questions} questions", end=", ")
                print(f"{wakes} wakes, {approved} approved", flush=True)
            if last:
                break
    return wakes <= args.minutes / 60 and not approved


def wake(args: argparse.Namespace, rng: np.random.Generator) -> bool:
    counts = Counter[str]()
    stops = [("people", clip) for name, clip in _recordings(args.recordings) if "stop_" in name]
    stops *= 6  # what is heard depends on where the detector's frames fall
    with listening() as rig:
        for voice, noisy in itertools.product(VOICES, (False, True)):
            apart = [said(text, voice, noisy, rng) for text in ("Hey Sayso.", "Go to the kitchen.")]
            joined = said("Hey Sayso, go to the kitchen.", voice, noisy, rng)
            for way, clip in (("apart", np.concatenate(apart)), ("in one sentence", joined)):
                before, heard = rig.wakes, [split_words(u.text) for u, _ in rig.say(clip)]
                right = heard == [("go", "to", "the", "kitchen")]
                counts.update({way: 1, f"{way}, woke": rig.wakes > before, f"{way}, exact": right})
                if not right:
                    print(voice, noisy, way, heard, flush=True)
            stops.append(("synthetic", said("Stop.", voice, noisy, rng)))
        for kind, clip in stops:
            rig.confirm(rig.ask())
            counts.update({f"stop, {kind}": 1, f"stop, {kind}, heard": len(rig.say(clip))})
            halt(rig)
    print(dict(counts))
    return True


def idle(_args: argparse.Namespace, rng: np.random.Generator) -> bool:
    shares = []
    with (
        virtual_room(pytest.MonkeyPatch()) as room,
        base_runtime() as runtime,
        closing(VoiceRig(runtime, room, MUTED)) as rig,
    ):
        for settings, state in ((MUTED, "off"), (HANDS_FREE, "waiting")):
            rig.voice.apply(settings)
            rig.until(lambda state=state: rig.voice.ready and rig.state == state)
            began, used = time.monotonic(), time.process_time()
            room.start_playing(0.005 * noise(_IDLE_S * RATE, rng)).wait()
            shares.append((time.process_time() - used) / (time.monotonic() - began))
    print(f"Of one core: {shares[0]:.1%} with the talk key, {shares[1]:.1%} hands-free")
    return shares[1] - shares[0] <= 0.03


def main() -> int:
    parts = {part.__name__: part for part in (chatter, wake, idle)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--recordings", type=Path, nargs="*", default=[Path("../shared/speech")])
    parser.add_argument("--each", action="store_true", help="print the tally after every clip")
    args = parser.parse_args()
    return 0 if parts[args.part](args, np.random.default_rng(args.seed)) else 1


if __name__ == "__main__":
    raise SystemExit(main())
