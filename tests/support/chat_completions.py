"""A loopback stand-in for an OpenAI-compatible server. Its answers are shaped as llama-server's."""

import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

HANG = object()  # an answer that never comes
_ids = itertools.count()


def says(text, finish_reason="stop", **more):
    return {
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": text, **more},
    }


def writes(tool, arguments, finish_reason="tool_calls", **changes):
    """A call with its arguments just as given."""
    function = {"name": tool, "arguments": arguments}
    call = {"type": "function", "function": function, "id": f"id{next(_ids)}"} | changes
    return says("", finish_reason, tool_calls=[call])


def calls(tool, **arguments):
    return writes(tool, json.dumps(arguments))


def last_result(request):
    """What the newest tool message holds: JSON, or the text of an error."""
    text = request["messages"][-1]["content"]
    return text if text.startswith("Error: ") else json.loads(text)


def check_request(request):
    """Raises AssertionError for what OpenAI, llama-server or a strict chat template turns down."""
    assert not request.keys() - CompletionCreateParamsNonStreaming.__annotations__.keys()
    assert request.get("tools") != []
    for tool in request.get("tools", ()):
        assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["function"]["name"])
        assert tool["function"]["parameters"]["type"] == "object"
    roles = "".join(message["role"][0] for message in request["messages"])
    assert re.fullmatch(r"su(at+u?|au)*", roles), roles
    waiting = []
    for message in request["messages"]:
        assert isinstance(message["content"], str)
        if message["role"] == "tool":
            assert message["tool_call_id"] == waiting.pop(0)
            continue
        assert not waiting, "a call without its result"
        for call in message.get("tool_calls", ()):
            assert call["id"]
            assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", call["function"]["name"])
            assert isinstance(json.loads(call["function"]["arguments"]), dict)
            waiting.append(call["id"])
    assert not waiting, "a call without its result"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self._admitted("/v1/models"):
            models = [{"id": name, "object": "model"} for name in self.server.models]
            self._send(200, {"object": "list", "data": models})

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self._admitted("/v1/chat/completions"):
            return
        try:
            check_request(request)
        except (AssertionError, LookupError, ValueError) as error:
            server.violations.append(repr(error))
        server.requests.append(request)
        answer = server.script.pop(0) if server.script else server.otherwise
        answer = answer(request) if callable(answer) else answer
        if answer is HANG:
            server.hanging.set()
            self.rfile.read(1)  # returns once the client has hung up
            server.hung_up.set()
        elif isinstance(answer, tuple):
            self._refuse(*answer)
        elif isinstance(answer, bytes):
            self._send(200, answer)
        else:
            usage = {"prompt_tokens": len(json.dumps(request)) // 4, "completion_tokens": 10}
            usage["prompt_tokens_details"] = {"cached_tokens": 3}
            choices = [{"index": 0, **answer}]
            self._send(200, {"choices": choices, "object": "chat.completion", "usage": usage})

    def _admitted(self, path):
        server = self.server
        server.headers.append(str(self.headers))
        if self.path != path:
            return self._refuse(404, "File Not Found")
        if server.key and self.headers["Authorization"] != f"Bearer {server.key}":
            return self._refuse(401, f"Invalid API Key: {self.headers['Authorization']}")
        return True

    def _refuse(self, status, message):
        self._send(status, {"error": {"code": status, "message": message}})

    def _send(self, status, body):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """Gives the answers of `script` in turn, and then `otherwise`.

    An answer is a choice, an error's status and text, bytes, HANG, or a function of the request.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models, self.key = ["small.gguf"], None
        self.script, self.otherwise = [], says("Done.")
        self.requests, self.headers, self.violations = [], [], []
        self.hanging, self.hung_up = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
        assert not self.violations
