"""A loopback stand-in for Deepgram that holds requests to its published API."""

import contextlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np
import soundfile

KEY = "dummy-deepgram-key"
_LISTEN_OPTIONS = {"model", "language", "punctuate", "smart_format", "keyterm", "mip_opt_out"}
_SPEAK_OPTIONS = {"model", "encoding", "container", "sample_rate", "mip_opt_out"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url = urlsplit(self.path)
        options = parse_qs(url.query)
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((url.path, options, body))
        if self.server.failure == "hang":
            self.server.closed.wait()
        elif self.server.failure == "trickle":
            with contextlib.suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n")
                while not self.server.closed.wait(0.01):
                    self.wfile.write(b" ")
        elif self.server.failure:
            self._send(*self.server.failure)
        elif self.headers["Authorization"] != f"Token {KEY}":
            self._refuse(401, "INVALID_AUTH", "Invalid credentials.")
        else:
            try:
                {"/v1/listen": self._listen, "/v1/speak": self._speak}[url.path](options, body)
            except (AssertionError, KeyError, ValueError, soundfile.LibsndfileError) as error:
                self._refuse(400, "Bad Request", repr(error))

    def _listen(self, options, body):
        terms = options.get("keyterm", [])
        assert set(options) <= _LISTEN_OPTIONS
        assert options["model"] == ["nova-3"], "only Nova-3 takes key terms"
        assert len(terms) <= 100
        assert sum(len(term.encode()) for term in terms) <= 500, "may be over 500 tokens"
        assert self.headers["Content-Type"] == "audio/wav"
        recording = soundfile.info(io.BytesIO(body))
        best = {"transcript": self.server.transcript, "confidence": self.server.confidence}
        answer = {
            "metadata": {"request_id": "0", "duration": recording.duration, "channels": 1},
            "results": {"channels": [{"alternatives": [{**best, "words": []}]}]},
        }
        self._send(200, "application/json", json.dumps(answer).encode())

    def _speak(self, options, body):
        assert set(options) <= _SPEAK_OPTIONS
        assert options["model"][0].startswith("aura-2-")
        assert (options["encoding"], options["container"]) == (["linear16"], ["none"])
        assert self.headers["Content-Type"] == "application/json"
        assert 0 < len(json.loads(body)["text"]) <= 2000
        rate = int(options["sample_rate"][0])
        assert rate in (8000, 16000, 24000, 32000, 48000)
        tone = 16384 * np.sin(2 * np.pi * 440 * np.arange(rate // 2) / rate)
        self._send(200, f"audio/l16;rate={rate}", tone.astype("<i2").tobytes())

    def _refuse(self, status, code, message):
        error = {"err_code": code, "err_msg": message, "request_id": "0"}
        self._send(status, "application/json", json.dumps(error).encode())

    def _send(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class MockDeepgram(ThreadingHTTPServer):
    """Set `failure` to "hang" or "trickle", or to a status, a content type and a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.transcript, self.confidence = "Go to the wardrobe.", 0.99
        self.failure = None
        self.closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()
