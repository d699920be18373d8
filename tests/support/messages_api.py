"""A loopback stand-in for Claude, direct or on Bedrock, that holds requests to the Messages API."""

import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import get_args
from urllib.parse import unquote

from anthropic.types import (
    Model,
    OutputConfigParam,
    TextBlockParam,
    ThinkingBlockParam,
    ToolParam,
    ToolResultBlockParam,
    ToolUseBlockParam,
)
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from jsonschema import Draft202012Validator

KEY = "dummy-claude-key"
ACCESS_KEY = "DUMMYACCESSKEY"
HANG = object()  # an answer that never comes

_MODELS = {name for part in get_args(Model) for name in get_args(part)}
_BLOCKS = {
    "user": {"text": TextBlockParam, "tool_result": ToolResultBlockParam},
    "assistant": {
        "text": TextBlockParam,
        "thinking": ThinkingBlockParam,
        "tool_use": ToolUseBlockParam,
    },
}
_MAX_CACHE_MARKS = 4
_ids = itertools.count()


def says(text, stop_reason="end_turn"):
    return {"content": [{"type": "text", "text": text}], "stop_reason": stop_reason}


def calls(tool, stop_reason="tool_use", **arguments):
    block = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": tool, "input": arguments}
    return {"content": [block], "stop_reason": stop_reason}


def last_result(request):
    """What the newest tool result holds: JSON, or the text of an error."""
    block = request["messages"][-1]["content"][0]
    return block["content"] if block["is_error"] else json.loads(block["content"])


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _check_fields(value, declared):
    assert not value.keys() - declared.__annotations__.keys(), f"extra inputs in {value}"


def check_request(request, may_prefill=False):
    """Raises AssertionError for what the API would answer with 400."""
    _check_fields(request, MessageCreateParamsNonStreaming)
    assert isinstance(request["max_tokens"], int)
    _check_fields(request.get("output_config", {}), OutputConfigParam)
    tools = request.get("tools", [])
    assert len({tool["name"] for tool in tools}) == len(tools), "tool names must be unique"
    assert tools or "tool_choice" not in request
    for tool in tools:
        _check_fields(tool, ToolParam)
        assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["name"])
        assert tool["input_schema"]["type"] == "object"
        assert not tool["input_schema"].keys() & {"oneOf", "anyOf", "allOf"}
    assert sum(marked for _, marked in _prompt(request)) <= _MAX_CACHE_MARKS
    _check_messages(request["messages"], may_prefill)


def _check_messages(messages, may_prefill):
    assert all(message["content"] for message in messages), "content must not be empty"
    turns = [
        (role, [block for message in group for block in _blocks(message["content"])])
        for role, group in itertools.groupby(messages, lambda message: message["role"])
    ]
    assert turns[0][0] == "user"
    assert turns[-1][0] == "user" or may_prefill, "this model does not support prefill"
    used, waiting = [], []
    for role, blocks in turns:
        for block in blocks:
            _check_fields(block, _BLOCKS[role][block["type"]])
            assert block["type"] != "text" or block["text"].strip(), "text must not be empty"
            assert block["type"] != "thinking" or block["signature"] == _signed(block["thinking"])
            assert not block.get("is_error") or block["content"], "an error must have content"
        answered = [block.get("tool_use_id") for block in blocks]
        assert set(answered[: len(waiting)]) == set(waiting), "tool_use without its tool_result"
        assert not any(answered[len(waiting) :]), "tool_result without its tool_use"
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        used += waiting
    assert not waiting, "tool_use without its tool_result"
    assert len(set(used)) == len(used), "tool_use ids must be unique"


def _signed(thinking):
    return thinking[::-1]


def thinks(thinking, answer):
    block = {"type": "thinking", "thinking": thinking, "signature": _signed(thinking)}
    return {**answer, "content": [block, *answer["content"]]}


def _prompt(request):
    """Each block as text, in the order of caching, and whether it has a cache mark."""
    said = [block for message in request["messages"] for block in _blocks(message["content"])]
    for block in [*request.get("tools", []), *_blocks(request.get("system", [])), *said]:
        plain = {key: block[key] for key in sorted(block) if key != "cache_control"}
        yield json.dumps(plain), "cache_control" in block


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        bedrock = re.fullmatch(r"/model/(.+)/invoke", self.path)
        if not self._authorised(bedrock):
            return self._refuse(403 if bedrock else 401, "invalid key")
        try:
            model = self._model(request, bedrock)
            check_request(request, server.paused)
        except (AssertionError, KeyError) as error:
            server.violations.append(repr(error))
            return self._refuse(400, repr(error))
        if "output_config" in request and "haiku-4" in model:
            return self._refuse(400, "This model does not support the effort parameter.")
        if model not in _MODELS:
            return self._refuse(404, f"model: {model}")
        server.requests.append({**request, "model": model})
        return self._answer(server.next_answer(request), request, model)

    def _authorised(self, bedrock):
        given = self.headers.get("Authorization", "")
        signed = re.match(rf"AWS4-HMAC-SHA256 Credential={ACCESS_KEY}/\d+/[\w-]+/bedrock/", given)
        return given == f"Bearer {KEY}" or (bedrock and signed)

    def _model(self, request, bedrock):
        if not bedrock:
            assert self.path == "/v1/messages"
            assert self.headers["anthropic-version"]
            return request["model"]
        assert request.pop("anthropic_version")
        assert "model" not in request
        profile = re.fullmatch(r"(global|us|eu)\.anthropic\.(.+)", unquote(bedrock[1]))
        assert profile, "Bedrock takes an inference profile"
        return profile[2]

    def _answer(self, answer, request, model):
        server = self.server
        if answer is HANG:
            server.hanging.set()
            self.rfile.read(1)  # returns once the client has hung up
            server.hung_up.set()
        elif isinstance(answer, int):
            self._refuse(answer, "something went wrong")
        elif isinstance(answer, tuple):
            self._refuse(*answer)
        elif isinstance(answer, bytes):
            self._send(200, answer, "text/html")
        else:
            server.paused = answer["stop_reason"] == "pause_turn"
            message = {"id": "msg_0", "type": "message", "role": "assistant", "model": model}
            self._send(
                200, json.dumps(message | answer | {"usage": server.usage(request)}).encode()
            )

    def _refuse(self, status, message):
        direct = {"type": "error", "error": {"type": "api_error", "message": message}}
        body = direct if self.path == "/v1/messages" else {"message": message}
        self._send(status, json.dumps(body).encode())

    def _send(self, status, body, content_type="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class MockClaude(ThreadingHTTPServer):
    """Gives the answers of `script` in turn, and then `otherwise`.

    An answer is a message, an error's status with or without its text, a page's bytes, HANG, or a
    function of the request.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.otherwise = [], says("Done.")
        self.requests, self.violations = [], []
        self.paused = False
        self.hanging, self.hung_up = threading.Event(), threading.Event()
        self._cache = set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def next_answer(self, request):
        answer = self.script.pop(0) if self.script else self.otherwise
        return answer(request) if callable(answer) else answer

    def check_schemas(self):
        """Slow, so not done for each request."""
        for tool in self.requests[-1]["tools"]:
            Draft202012Validator.check_schema(tool["input_schema"])

    def usage(self, request):
        """A token is four characters. A prefix is read from the cache if one was marked before."""
        prefix, read, marked = "", 0, 0
        for text, has_mark in _prompt(request):
            prefix += text
            read = len(prefix) if prefix in self._cache else read
            if has_mark:
                self._cache.add(prefix)
                marked = len(prefix)
        read = min(read, marked)
        return {
            "cache_read_input_tokens": read // 4,
            "cache_creation_input_tokens": (marked - read) // 4,
            "input_tokens": (len(prefix) - marked) // 4,
            "output_tokens": 10,
        }

    def close(self):
        self.shutdown()
        self.server_close()
