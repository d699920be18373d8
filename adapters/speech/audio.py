"""What the parts of speech hand each other."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.errors import SaysoError

RATE = 16_000  # of everything that is listened to
MAX_SPEECH_S = 30.0

Samples: TypeAlias = NDArray[np.float32]  # mono, -1 to 1
Chunk: TypeAlias = tuple[float, Samples]  # the time of arrival, and the samples
Report: TypeAlias = Callable[[str], None]  # what is wrong at present; empty when all is well


class SpeechError(SaysoError):
    """A microphone, loudspeaker, model, voice or speech service cannot be used."""


@dataclass(frozen=True)
class Heard:
    text: str = ""  # empty: no speech
    doubtful: bool = False  # never a yes


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Samples
    rate: int
