"""The conversation as Chat Completions wants it, and its answers as servers really give them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from core.agent.decider import Tool
from core.agent.model.chat import (
    AssistantMessage,
    Message,
    ToolCall,
    ToolMessage,
    UserMessage,
    new_call_id,
)

# Where a server leaves it in the text. The opening tag may have been part of the prompt.
_THINKING = re.compile(r"^.*</think>|<think>.*$", re.DOTALL)
_CALL_AS_TEXT = re.compile(r'"name"\s*:\s*"(\w+)"\s*,\s*"(arguments|parameters)"')
_NOT_JSON = "The arguments were not a JSON object. Make the call again."
_NOT_A_CALL = "That was written as text, so it was not run. Make it as a tool call."


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _Call(BaseModel):
    id: str | None = None
    function: _Function


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _Details | None = None


class Completion(BaseModel):
    """The SDK checks nothing of what it is sent, and its types ask more than servers give."""

    choices: list[Choice] = Field(min_length=1)
    usage: _Usage | None = None


def request_of(system: str, messages: Sequence[Message], tools: Sequence[Tool]) -> dict[str, Any]:
    request = {"messages": [{"role": "system", "content": system}, *map(_entry, messages)]}
    functions = [
        {"name": tool.name, "description": tool.description, "parameters": tool.schema}
        for tool in tools
    ]
    if functions:
        request["tools"] = [{"type": "function", "function": each} for each in functions]
    return request


def answer_of(choice: Choice) -> AssistantMessage:
    """Calls count whatever `finish_reason` says: several servers give "stop" with them."""
    text = _THINKING.sub("", choice.message.content or "").strip()
    calls = tuple(map(_call, choice.message.tool_calls or ()))
    if not calls and (written := _CALL_AS_TEXT.search(text)):
        return AssistantMessage(calls=(ToolCall(new_call_id(), written[1], {}, _NOT_A_CALL),))
    return AssistantMessage(text, calls)


def _entry(message: Message) -> dict[str, Any]:
    if isinstance(message, UserMessage):
        return {"role": "user", "content": message.text}
    if isinstance(message, ToolMessage):
        text = f"Error: {message.text}" if message.is_error else message.text
        return {"role": "tool", "tool_call_id": message.call_id, "content": text}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for call in message.calls
    ]
    return {"role": "assistant", "content": message.text} | ({"tool_calls": calls} if calls else {})


def _call(call: _Call) -> ToolCall:
    """Broken arguments are not kept: a server parses each earlier call, and fails on them."""
    name = re.sub(r"[^\w-]", "_", call.function.name or "unnamed", flags=re.ASCII)[:64]
    arguments, call_id = call.function.arguments or {}, call.id or new_call_id()
    try:
        while isinstance(arguments, str):  # they may be encoded twice, or not at all
            arguments = json.loads(arguments)
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        arguments = None
    if isinstance(arguments, dict):
        return ToolCall(call_id, name, arguments)
    return ToolCall(call_id, name, {}, _NOT_JSON)
