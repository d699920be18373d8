"""How long the command suites' questions take to say, in the natural voice.

Each line that needs no earlier command is put to the offline interpreter, and its first question
is declined, so nothing moves. The voice is downloaded if it is missing.
"""

import argparse
import asyncio
import json
import os
import tempfile
import time
from collections.abc import Iterator
from functools import cache

import numpy as np
import soxr
from rapidfuzz.distance import Levenshtein

from adapters.site.load import load_site
from adapters.speech import cues
from adapters.speech.audio import RATE
from adapters.speech.narrator import phrases, speakable
from adapters.speech.piper_store import fetch_voice
from adapters.speech.piper_voice import shared_voice
from adapters.speech.spoken_numbers import numbers_in_words
from adapters.speech.whisper import shared_recogniser
from app.voice.announcer import spoken_question
from benchmarks.commands import SUITES
from benchmarks.talking import conversation
from core.dispatch.results import Snapshot
from core.text.approval import HOW_TO_APPROVE
from core.text.words import split_words, spoken

_SITES = {"base": "house.yaml", "arm": "table.yaml"}
_PAUSE_S = 0.16  # of silence, which the speaker plays after each sound
_GOAL_S = 8.0
_HEARD = 10


def _commands(robot: str) -> Iterator[tuple[str, str]]:
    for suite in sorted(SUITES.glob(f"{robot}_*.jsonl")):
        for line in map(json.loads, suite.read_text(encoding="utf-8").splitlines()):
            if not line["before"]:
                yield line.get("site", _SITES[robot]), line["text"]


async def _questions(site: str, commands: list[str]) -> list[str]:
    asked: dict[int, str] = {}

    def note(snapshot: Snapshot) -> None:
        if snapshot.question:
            asked[snapshot.question.id] = spoken_question(snapshot.question)

    async with conversation(load_site(SUITES / site)) as talk:
        talk.answer = False
        talk.runtime.dispatcher.subscribe(note)
        for command in commands:
            await talk.say(command)
    return list(asked.values())


@cache
def _rendered(phrase: str) -> tuple[float, float]:
    """Seconds of sound, and of processor time."""
    voice = shared_voice(fetch_voice())
    began = time.thread_time()
    sound = voice.render(phrase)
    return len(sound.samples) / sound.rate, time.thread_time() - began


def _timed(question: str) -> tuple[float, float]:
    """From the cue to the last word, and the time until the first phrase is ready."""
    parts = [_rendered(p) for text in (question, HOW_TO_APPROVE) for p in phrases(speakable(text))]
    cue_s = len(cues.ASKING.samples) / cues.ASKING.rate
    return cue_s + sum(seconds + _PAUSE_S for seconds, _ in parts), parts[0][1]


def _word_errors(questions: list[str]) -> str:
    """As Whisper hears them, told to expect nothing."""

    def words(text: str) -> list[str]:
        plain = numbers_in_words(speakable(text)).replace("meter", "metre")
        return spoken(split_words(plain)).split()

    wrong = total = 0
    for question in questions:
        sounds = map(shared_voice(fetch_voice()).render, phrases(speakable(question)))
        pause = int(_PAUSE_S * RATE)
        clip = [np.pad(soxr.resample(s.samples, s.rate, RATE), (pause, 0)) for s in sounds]
        heard = shared_recogniser("").transcribe(np.pad(np.concatenate(clip), pause), ()).text
        if errors := Levenshtein.distance(words(question), words(heard)):
            print(f"  {question!r} was heard as {heard!r}")
        wrong, total = wrong + errors, total + len(words(question))
    return f"{wrong} of {total} words wrong in {len(questions)} questions"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take only every nth command")
    every = parser.parse_args().every
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        for robot in _SITES:
            by_site: dict[str, list[str]] = {}
            for site, command in list(_commands(robot))[::every]:
                by_site.setdefault(site, []).append(command)
            questions = [q for each in by_site.items() for q in asyncio.run(_questions(*each))]
            for question in sorted(set(questions), key=_timed):
                print(f"  {_timed(question)[0]:4.1f} s  {question}")
            spoken, first = np.array([_timed(question) for question in questions]).T
            print(
                f"{robot}: {(spoken <= _GOAL_S).sum()} of {len(questions)} within {_GOAL_S:g} s; "
                f"median {np.median(spoken):.1f} s, longest {spoken.max():.1f} s. First phrase: "
                f"median {np.median(first):.2f} s, longest {first.max():.2f} s",
                flush=True,
            )
            print(_word_errors(list(dict.fromkeys(questions))[:_HEARD]), flush=True)


if __name__ == "__main__":
    main()
