"""The conversation as the Messages API wants it."""

import itertools
from collections.abc import Sequence
from typing import Any

from core.agent.decider import Data, Tool
from core.agent.model.chat import AssistantMessage, Message, ToolMessage

_CACHED = {"cache_control": {"type": "ephemeral"}}


def request_of(system: str, messages: Sequence[Message], tools: Sequence[Tool]) -> dict[str, Any]:
    roles = itertools.groupby(messages, lambda message: isinstance(message, AssistantMessage))
    entries: list[dict[str, Any]] = [
        {
            "role": "assistant" if is_assistant else "user",
            "content": [block for message in group for block in _blocks(message)],
        }
        for is_assistant, group in roles
    ]
    if not tools:
        return {"system": system, "messages": entries}
    # The first mark caches the tools and the system prompt; the second, the talk so far.
    entries[-1]["content"][-1] |= _CACHED
    return {
        "system": [{"type": "text", "text": system, **_CACHED}],
        "tools": [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in tools
        ],
        "tool_choice": {"type": "auto", "disable_parallel_tool_use": True},
        "messages": entries,
    }


def _blocks(message: Message) -> Sequence[Data]:
    if isinstance(message, ToolMessage):
        result = {"tool_use_id": message.call_id, "content": message.text}
        return [{"type": "tool_result", **result, "is_error": message.is_error}]
    text = [{"type": "text", "text": message.text}] if message.text else []
    if not isinstance(message, AssistantMessage):
        return text
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        for call in message.calls
    ]
    return message.verbatim or [*text, *calls]
