"""The real voice controller, listening hands-free in a room whose time is not paced."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication

from adapters.site.load import load_site
from adapters.speech.audio import Samples
from app.resources import DEMO_SITE
from app.runtime import Runtime
from tests.support.driven_room import driven_room
from tests.support.voice_rig import MUTED, DrivenVoiceRig
from tests.support.voices import as_recorded, spoken, whisper

HANDS_FREE = replace(MUTED, hands_free=True)
SNR_DB = 15
_STRETCH = (0.95, 1.2)
_STEP_S = 0.5


@contextmanager
def base_runtime(**options: Any) -> Iterator[Runtime]:
    """The demo without its arm, and with a journal that is not the person's."""
    _application = QCoreApplication([])
    whisper()
    demo = load_site(DEMO_SITE)
    flat = replace(demo, site=replace(demo.site, table=None))
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAYSO_HOME", home)
        with closing(Runtime(flat, **options)) as runtime:
            yield runtime


@contextmanager
def listening() -> Iterator[Any]:
    with (
        driven_room(pytest.MonkeyPatch()) as room,
        base_runtime(clock=room) as runtime,
        closing(DrivenVoiceRig(runtime, room, HANDS_FREE)) as rig,
    ):
        room.step_s = _STEP_S
        rig.until(lambda: rig.state == "waiting")
        yield rig


def await_answer(rig: Any) -> None:
    """Opens a question that "go ahead" alone would approve, and waits until it listens for that."""
    rig.dispatcher.displace_question()
    rig.until(lambda: rig.state == "waiting" and not rig.dispatcher.snapshot.question)
    rig.commanded()
    rig.ask()
    rig.until(lambda: rig.state == "answer")


def halt(rig: Any) -> None:
    rig.dispatcher.stop("the benchmark")
    rig.runtime.loop.tick()


def said(text: str, voice: str, noisy: bool, rng: np.random.Generator) -> Samples:
    """At a pace of its own, so that each seed gives new renderings as well as new noise."""
    samples = spoken(text, voice, round(rng.uniform(*_STRETCH), 3))
    return np.asarray(as_recorded(samples, rng, SNR_DB if noisy else None))
