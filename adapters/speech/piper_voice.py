"""The natural voice: a Piper model, run on ONNX Runtime."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from adapters.speech.audio import Sound, SpeechError
from adapters.speech.engine import onnxruntime
from adapters.speech.phonemes import phonemes
from adapters.speech.piper_store import CONFIG, MODEL

_PEAK = 0.7
_SILENT = 0.02  # of the peak
_MARGIN_S = 0.04


class PiperVoice:
    def __init__(self, folder: Path) -> None:
        runtime = onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # the other core is the window's and the control loop's
        options.enable_cpu_mem_arena = False  # which would keep the longest sentence's memory
        try:
            self._config = json.loads((folder / CONFIG).read_bytes())
            self._session = runtime.InferenceSession(str(folder / MODEL), options)
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            raise SpeechError(f"its files in {folder} are damaged; delete that folder") from error

    def render(self, text: str, rate: float = 1.0) -> Sound:
        """`rate` is a multiple of the voice's own pace."""
        ids, usual = self._config["phoneme_id_map"], self._config["inference"]
        sample_rate = self._config["audio"]["sample_rate"]
        # Before a question mark, this voice tends to swallow the end of a word.
        if not (symbols := phonemes(text).replace("?", ".")):
            return Sound(np.zeros(0, np.float32), sample_rate)
        padded = [i for symbol in f"^{symbols}" for i in (*ids[symbol], *ids["_"])]
        tokens = np.array([padded + ids["$"]], np.int64)
        scales = usual["noise_scale"], usual["length_scale"] / rate, usual["noise_w"]
        inputs = {
            "input": tokens,
            "input_lengths": np.array([tokens.shape[1]], np.int64),
            "scales": np.array(scales, np.float32),
        }
        samples = self._session.run(None, inputs)[0].ravel()
        samples /= np.abs(samples).max()
        # The loudspeaker leaves a pause of its own between sounds.
        loud, margin = np.flatnonzero(np.abs(samples) > _SILENT), int(_MARGIN_S * sample_rate)
        return Sound(_PEAK * samples[max(loud[0] - margin, 0) : loud[-1] + margin], sample_rate)


@cache
def shared_voice(folder: Path) -> PiperVoice:
    """Loaded once, whichever site is open."""
    return PiperVoice(folder)
