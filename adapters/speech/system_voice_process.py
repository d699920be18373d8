"""What runs in the voice's own process. It starts for every sentence, so it imports little."""

import contextlib
import io
import sys
import threading
from multiprocessing.connection import Connection

_WORDS_A_MINUTE = 180


def serve_once(pipe: Connection) -> None:
    """Send the voices; write one (text, voice, rate, path) and send None. Errors go as text."""
    try:
        import pyttsx3

        engine = pyttsx3.init(debug=False)
        voices = {}
        with contextlib.suppress(Exception):  # on Windows, one odd voice spoils the whole list
            voices = {voice.id: voice.name for voice in engine.getProperty("voices")}
        pipe.send(voices)
        text, voice, rate, path = pipe.recv()
        written = threading.Event()
        engine.connect("finished-utterance", lambda **_: written.set())
        if voice in voices:
            engine.setProperty("voice", voice)
        engine.setProperty("rate", round(rate * _WORDS_A_MINUTE))
        engine.save_to_file(text, path)
        with contextlib.redirect_stdout(io.StringIO()):
            engine.runAndWait()
            if sys.platform not in ("win32", "darwin"):
                written.wait()  # with eSpeak, runAndWait returns before the file exists
        pipe.send(None)
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        pass  # the app has gone
    except Exception as error:  # noqa: BLE001 - the top of the process
        pipe.send(str(error) or type(error).__name__)
