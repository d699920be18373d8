"""Deepgram's Nova-3 and Aura-2: two plain requests."""

import io
import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

import httpx2
import numpy as np
import soundfile
from pydantic import BaseModel, Field, ValidationError

from adapters.keys import get_key
from adapters.speech.audio import RATE, Heard, Samples, Sound, SpeechError
from adapters.speech.hotwords import first_that_fit

_URL = "https://api.deepgram.com"
_TIMEOUT_S = 4.0  # the local engine is waiting
_VOICE = "aura-2-thalia-en"
_VOICE_RATE = 24_000
_MAX_KEY_TERMS = 100
_MAX_KEY_TERM_BYTES = 500  # the limit is 500 tokens, and no token is shorter than a byte
_MIN_CONFIDENCE = 0.8
_REFUSALS = {
    401: "it does not accept the key",
    402: "the account has no credit",
    403: "the key lacks permission",
    429: "too many requests",
}


class _Alternative(BaseModel):
    transcript: str
    confidence: float = Field(0.0, allow_inf_nan=False)


class _Channel(BaseModel):
    alternatives: list[_Alternative] = Field(min_length=1)


class _Results(BaseModel):
    channels: list[_Channel] = Field(min_length=1)


class _Transcription(BaseModel):
    results: _Results


def _new_client() -> httpx2.Client:
    return httpx2.Client(base_url=os.environ.get("DEEPGRAM_BASE_URL") or _URL, timeout=_TIMEOUT_S)


class Deepgram:
    """Both methods block, and raise SpeechError with a clause that says what failed."""

    def __init__(self) -> None:
        self._client = _new_client()

    def transcribe(self, samples: Samples, hotwords: Sequence[str]) -> Heard:
        recording = io.BytesIO()
        soundfile.write(recording, samples.clip(-1, 1), RATE, "PCM_16", format="WAV")
        terms = list(first_that_fit(hotwords[:_MAX_KEY_TERMS], _MAX_KEY_TERM_BYTES))
        options = {"model": "nova-3", "language": "en", "punctuate": True, "keyterm": terms}
        response = self._post("/v1/listen", options, "audio/wav", content=recording.getvalue())
        try:
            results = _Transcription.model_validate_json(response.content).results
        except ValidationError as error:
            raise SpeechError("its answer holds no transcript") from error
        best = results.channels[0].alternatives[0]
        return Heard(best.transcript.strip(), best.confidence < _MIN_CONFIDENCE)

    def render(self, text: str) -> Sound:
        options = {
            "model": _VOICE,
            "encoding": "linear16",
            "container": "none",
            "sample_rate": _VOICE_RATE,
        }
        response = self._post("/v1/speak", options, "application/json", json={"text": text})
        count = len(response.content) // 2
        kind = response.headers.get("content-type", "")
        if not (count and kind.startswith(("audio/", "application/octet-stream"))):
            raise SpeechError("its answer holds no sound")
        pcm = np.frombuffer(response.content, "<i2", count)
        return Sound(pcm.astype(np.float32) / np.float32(32768), _VOICE_RATE)

    def close(self) -> None:
        self._client.close()

    def _post(
        self, path: str, options: dict[str, Any], content_type: str, **body: Any
    ) -> httpx2.Response:
        key = (get_key("deepgram") or "").strip()
        if not key:
            raise SpeechError("there is no key for it in the settings")
        if not (key.isascii() and key.isprintable()):
            raise SpeechError("the key holds characters that no key has")
        headers = {"Authorization": f"Token {key}", "Content-Type": content_type}
        # Without the opt-out, Deepgram may keep the audio to train its models.
        options = {**options, "mip_opt_out": True}
        try:
            response = self._post_in_time(path, params=options, headers=headers, **body)
        except (httpx2.TimeoutException, TimeoutError) as error:
            raise SpeechError("it did not answer in time") from error
        except httpx2.HTTPError as error:
            raise SpeechError("it cannot be reached") from error
        status = response.status_code
        if status != 200:
            raise SpeechError(_REFUSALS.get(status, f"it answered with error {status}"))
        return response

    def _post_in_time(self, path: str, **request: Any) -> httpx2.Response:
        """The client's timeout is for each read, so an answer that trickles would never meet it."""
        client, outcome = self._client, Future[httpx2.Response]()

        def post() -> None:
            try:
                outcome.set_result(client.post(path, **request))
            except Exception as error:  # noqa: BLE001 - raised again on the caller's thread
                outcome.set_exception(error)

        threading.Thread(target=post, name="deepgram", daemon=True).start()
        try:
            return outcome.result(_TIMEOUT_S)
        except TimeoutError:
            self._client = _new_client()
            client.close()  # which ends the request
            raise
