"""Speech to text on this machine, tuned for short commands."""

import atexit
import os
import re
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from adapters.speech.activity import Speech, find_speech
from adapters.speech.audio import MAX_SPEECH_S, RATE, Heard, Samples, SpeechError
from adapters.speech.engine import faster_whisper
from adapters.speech.hotwords import CONTROL_WORDS, first_that_fit
from adapters.speech.hub import Progress
from adapters.speech.hypotheses import Hypothesis, approval_among, likeliest, share_of
from adapters.speech.wake_phrase import WakePhrase
from adapters.speech.whisper_store import model_folder
from core.text.approval import is_spoken_approval, may_object

# Whisper pads everything to 30 s. A third of that is as accurate; less makes it repeat itself.
_MIN_WINDOW_S = 10.0
_WINDOW_SLACK_S = 4.0
_MAX_HOTWORD_BYTES = 500
# The words that commands begin with, which noise takes first. They name nothing in any site.
_PHRASES = (
    "Navigate to the spot. Could you move there slowly? Drive forward half a metre. "
    "Pick it up. Put it on top. Place it next to that. Stack the rest"
)
_MAX_THREADS = 4
_WARMING_S = 3.0
_MIN_MEAN_LOG_PROB = -1.0
_TOKENS_A_SECOND = 10  # more than anybody says: beyond it, the model is repeating itself

_HYPOTHESES = 5

# Told to expect anything, Whisper hears "confirm" in "conform". So what may be an approval is
# heard again with no expectations, in the full window, which is surer of a word said alone.
_SECOND_HYPOTHESES = 8
_MAX_ANSWER_TOKENS = 12
_MIN_FIRST_SHARE = 0.1  # no answer that held up had under 0.2 in the first hearing

_SPOT_WINDOW_S = 4.0
_SPOT_SLACK_S = 1.0
_SPOT_TOKENS = 8
# Told to expect "Hey Sayso", Whisper hears it in "Hey Sam, so", but among other hypotheses; and
# told nothing, it is sure of what was said. It may then be as sure of "he says so" for the phrase
# itself, so that hearing decides only where the hypotheses leave a doubt.
_CHECK_HYPOTHESES = 6
_CHECK_TOKENS = 6
_MIN_SPOTTED_SHARE, _SURE_SHARE = 0.75, 0.9
_SURE_MEAN_LOG_PROB = -0.45
# Of its own tokens, as a rare command may follow; and said alone, also of the end that follows it.
_MIN_PHRASE_MEAN_LOG_PROB = -0.5


class WhisperRecogniser:
    def __init__(self, model: str = "") -> None:
        self._name = model
        self._model: Any = None
        self._tokenizer: Any = None
        self._loading = threading.Lock()
        self.loading = False  # in the background
        self.ready = threading.Event()

    def load_in_background(
        self, progress: Progress, done: Callable[[SpeechError | None], None], fetch: bool
    ) -> None:
        def run() -> None:
            failure = None
            try:
                self.load(progress, fetch)
            except SpeechError as error:
                failure = error
            except Exception as error:  # noqa: BLE001 - the thread's top
                failure = SpeechError(f"The speech model cannot be loaded: {error}.")
            self.loading = False  # first, since whoever is told may try again at once
            done(failure)

        self.loading = True
        loader = threading.Thread(target=run, name="speech model", daemon=True)
        loader.start()
        # Python aborts if it exits while the model is warming. A download is not waited for.
        atexit.register(loader.join, _WARMING_S)

    def load(self, progress: Progress | None = None, fetch: bool = True) -> None:
        """Fetch the model if need be and allowed, and warm it. Slow; raises SpeechError."""
        with self._loading:
            if self.ready.is_set():
                return
            folder = model_folder(self._name, progress, fetch)
            library = faster_whisper()
            threads = min(_MAX_THREADS, max(1, (os.cpu_count() or 1) // 2))
            try:
                model = library.WhisperModel(str(folder), "cpu", 0, "int8", cpu_threads=threads)
            except (RuntimeError, ValueError, OSError) as error:
                raise SpeechError(f"The speech model in {folder} is damaged: {error}") from error
            self._tokenizer = library.tokenizer.Tokenizer(
                model.hf_tokenizer, model.model.is_multilingual, "transcribe", "en"
            )
            self._model = model
            silence = np.zeros(RATE, np.float32)
            find_speech(silence)
            self._decode(self._encode(silence), "", 1)
            self.ready.set()

    def transcribe(self, samples: Samples, hotwords: Sequence[str]) -> Heard:
        speech = find_speech(samples)
        return self.recognise(speech, hotwords) if speech else Heard()

    def recognise(self, speech: Speech, hotwords: Sequence[str]) -> Heard:
        self.load()
        encoded = self._encode(speech.samples)
        max_tokens = int(_TOKENS_A_SECOND * (1 + speech.talking_s))
        names = [word for word in hotwords if word not in CONTROL_WORDS]
        hypotheses = self._hypotheses(encoded, _prompt(hotwords), max_tokens, _HYPOTHESES)
        hypothesis = likeliest(hypotheses, names)
        text = _once(hypothesis.text)
        if not _words(text):
            return Heard()
        if share := share_of(hypotheses, is_spoken_approval):
            hopeless = share < _MIN_FIRST_SHARE or may_object(text)
            approval = None if hopeless else self._unprompted_approval(speech)
            if approval is None:
                return Heard(text, doubtful=True)
            hypothesis, text = approval, approval.text
        sure = (
            hypothesis.log_prob >= _MIN_MEAN_LOG_PROB * (hypothesis.tokens + 1)  # and the end mark
            and hypothesis.tokens < max_tokens
            and speech.talking_s <= 1 + len(_words(text)) / 2  # else some words are missing
        )
        return Heard(text, not sure)

    def spot(self, samples: Samples, expected: str) -> str:
        """The opening words, roughly, at a fifth of the cost. They may come twice."""
        encoded = self._encode(samples, _SPOT_WINDOW_S, _SPOT_SLACK_S)
        return self._text(self._decode(encoded, expected, _SPOT_TOKENS).sequences_ids[0])

    def bears_out(self, samples: Samples, phrase: WakePhrase) -> bool:
        """Whether the phrase that `spot` heard was heard surely, and in other hearings too."""
        expected, holds = phrase.prompt, phrase.opens
        encoded = self._encode(samples, _SPOT_WINDOW_S, _SPOT_SLACK_S)
        own = self._decode(encoded, expected, len(self._tokenizer.encode(f" {phrase.text}")))
        whole = self._decode(encoded, expected, _SPOT_TOKENS)
        alone = phrase.is_all_of(self._text(whole.sequences_ids[0]))
        if min(own.scores[0], whole.scores[0] if alone else 0) < _MIN_PHRASE_MEAN_LOG_PROB:
            return False
        hypotheses = self._hypotheses(encoded, expected, _CHECK_TOKENS, _CHECK_HYPOTHESES)
        if not _MIN_SPOTTED_SHARE <= (share := share_of(hypotheses, holds)) < _SURE_SHARE:
            return share >= _SURE_SHARE
        plain = self._decode(encoded, "", _CHECK_TOKENS)
        return plain.scores[0] < _SURE_MEAN_LOG_PROB or holds(self._text(plain.sequences_ids[0]))

    def _hypotheses(
        self, encoded: Any, expected: str, max_tokens: int, count: int
    ) -> list[Hypothesis]:
        search = {"beam_size": count, "num_hypotheses": count, "length_penalty": 0}
        result = self._decode(encoded, expected, max_tokens, **search)
        return [
            Hypothesis(self._text(tokens), len(tokens), log_prob)
            for tokens, log_prob in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def _unprompted_approval(self, speech: Speech) -> Hypothesis | None:
        encoded = self._encode(speech.samples, MAX_SPEECH_S)
        hypotheses = self._hypotheses(encoded, "", _MAX_ANSWER_TOKENS, _SECOND_HYPOTHESES)
        approval = approval_among(hypotheses)
        # One that ran to the limit is unfinished, and may have gone on with "but".
        return approval if approval and approval.tokens < _MAX_ANSWER_TOKENS else None

    def _encode(
        self, samples: Samples, least_s: float = _MIN_WINDOW_S, slack_s: float = _WINDOW_SLACK_S
    ) -> Any:
        window_s = min(MAX_SPEECH_S, max(least_s, len(samples) / RATE + slack_s))
        features = self._model.feature_extractor(samples)
        frames = int(window_s) * self._model.frames_per_second
        return self._model.encode(faster_whisper().audio.pad_or_trim(features, frames))

    def _decode(self, encoded: Any, expected: str, max_tokens: int, **options: int) -> Any:
        prompt = self._model.get_prompt(self._tokenizer, [], True, hotwords=expected)
        # CTranslate2 counts the prompt, and generates at most half of max_length.
        length = min(self._model.max_length, max(len(prompt), max_tokens) + max_tokens)
        [result] = self._model.model.generate(
            encoded, [prompt], max_length=length, return_scores=True, **{"beam_size": 1} | options
        )
        return result

    def _text(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens)).strip()


@lru_cache(maxsize=1)
def shared_recogniser(model: str) -> WhisperRecogniser:
    """It stays loaded from one site to the next."""
    return WhisperRecogniser(model)


def _prompt(hotwords: Sequence[str]) -> str:
    """Whisper continues its prompt. After a bare list it goes on listing, so sentences end it."""
    fitting = first_that_fit(hotwords, _MAX_HOTWORD_BYTES)
    names = ", ".join(word for word in fitting if word not in CONTROL_WORDS)
    controls = [word.capitalize() for word in fitting if word in CONTROL_WORDS]
    return " ".join(
        f"{sentence}." for sentence in (names, _PHRASES if fitting else "", *controls) if sentence
    )


def _once(text: str) -> str:
    """In a short window Whisper may write a sentence twice, and the robot would turn twice."""
    return re.sub(r"^(.{12,}[.?!])(?: \1)+$", r"\1", text)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)
