"""One request to Claude, direct or on Bedrock, with every failure put in plain words."""

import asyncio
import re
from collections.abc import Sequence
from typing import TypeAlias

import anthropic

from adapters.claude.messages import request_of
from adapters.claude.models import model_of
from adapters.keys import get_key
from adapters.service_errors import OR_OFFLINE, detail_of, usable_key
from adapters.settings import Settings
from core.agent.decider import Data, Tool, Usage
from core.agent.model.chat import (
    AssistantMessage,
    ContextFullError,
    Message,
    ToolCall,
    UnusableAnswerError,
)
from core.errors import SaysoError

_Client: TypeAlias = anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrock

TIMEOUT_S = 45.0  # an arm's task ends after 60 s without an action
# Current models think unless told otherwise, at high effort, and that counts against both limits.
_MAX_TOKENS = 16_000
_LOW_EFFORT = {"output_config": {"effort": "low"}}
_MAX_PAUSES = 3
_BY_STATUS = {
    401: "Claude did not accept the key. Check it in Settings.",
    402: "Claude's account needs payment.",
    403: "The key is not accepted for this model. Check the key and the model in Settings.",
    404: "Claude does not know this model. Check its name in Settings.",
    429: "Claude's rate limit has been reached. Try again in a moment.",
}
_UNUSABLE = {
    "max_tokens": "Claude's answer was cut off at its length limit.",
    "refusal": "Claude declined to help with that.",
    "schema_enforcement_failed": "Claude's answer was not in the form asked for.",
    "pause_turn": "Claude kept pausing without an answer.",
}


class ClaudeService:
    """Looks for credentials at each request until it has some, so a new key needs no restart."""

    def __init__(self, settings: Settings) -> None:
        self.model = model_of(settings)
        self._settings = settings
        self._effort: Data = _LOW_EFFORT
        self._client: _Client | None = None

    async def answer(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], usage: Usage
    ) -> AssistantMessage:
        request = request_of(system, messages, tools)
        sent, blocks = request["messages"], []
        for _ in range(_MAX_PAUSES + 1):
            usage.model_calls += 1
            message = await self._ask(request)
            _count(message, usage)
            reason = message.stop_reason
            blocks += [
                block.to_dict(exclude_none=True)
                for block in message.content
                if (block.type != "tool_use" or reason == "tool_use")
                and (block.type != "text" or block.text.strip())
            ]
            if reason != "pause_turn":
                break
            if blocks:
                request["messages"] = [*sent, {"role": "assistant", "content": blocks}]
        return _answer_of(message, blocks)

    async def _ask(self, request: Data) -> anthropic.types.Message:
        client = None
        try:
            client = self._client = self._client or await asyncio.to_thread(
                _connect, self._settings
            )
            async with asyncio.timeout(TIMEOUT_S):
                message = await self._create(client, request)
        except (TimeoutError, anthropic.APITimeoutError) as error:
            raise SaysoError(f"Claude did not answer within {TIMEOUT_S:g} s.") from error
        except anthropic.APIConnectionError as error:
            raise SaysoError(
                f"Claude cannot be reached. Check the network, {OR_OFFLINE}"
            ) from error
        except anthropic.APIStatusError as error:
            if error.status_code in (401, 403):
                await self.aclose()
            raise SaysoError(_explained(error, client.api_key if client else None)) from error
        except anthropic.AnthropicError as error:
            raise SaysoError(f"Claude cannot be used: {error}") from error
        # A proxy or a sign-in page can answer 200 with anything.
        if not (isinstance(message, anthropic.types.Message) and isinstance(message.content, list)):
            raise SaysoError("The answer did not come from Claude. Check the network.")
        return message

    async def _create(self, client: _Client, request: Data) -> object:
        request = {"model": self.model, "max_tokens": _MAX_TOKENS, **request}
        try:
            return await client.messages.create(**request, **self._effort)
        except anthropic.BadRequestError as error:
            if not re.search("effort|output_config", error.message):
                raise
        self._effort = {}  # an older model, which does not think unasked
        return await client.messages.create(**request)

    async def aclose(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()


def _count(message: anthropic.types.Message, usage: Usage) -> None:
    if used := message.usage:
        usage.input_tokens += used.input_tokens + (used.cache_creation_input_tokens or 0)
        usage.cached_tokens += used.cache_read_input_tokens or 0
        usage.output_tokens += used.output_tokens


def _answer_of(message: anthropic.types.Message, blocks: Sequence[Data]) -> AssistantMessage:
    reason = message.stop_reason
    if reason == "model_context_window_exceeded":
        raise ContextFullError("The conversation grew too long, so I have begun a new one.")
    if reason not in ("end_turn", "stop_sequence", "tool_use"):
        unexpected = f"Claude stopped unexpectedly ({reason})."
        raise UnusableAnswerError(_UNUSABLE.get(str(reason), unexpected))
    text = " ".join(block.text for block in message.content if block.type == "text").strip()
    calls = (ToolCall(b["id"], b["name"], b["input"]) for b in blocks if b["type"] == "tool_use")
    return AssistantMessage(text, tuple(calls), tuple(blocks))


def _explained(error: anthropic.APIStatusError, key: str | None) -> str:
    status = error.status_code
    if status >= 500:
        return f"Claude is overloaded or down. Try again shortly, {OR_OFFLINE}"
    detail = "" if status == 401 else detail_of(error.body, key)
    return _BY_STATUS.get(status, f"Claude turned the request down ({status}).") + detail


def _key(service: str) -> str | None:
    return usable_key(get_key(service), "Claude's")


def _connect(settings: Settings) -> _Client:
    return _bedrock(settings) if settings.decider == "bedrock" else _direct()


def _direct() -> anthropic.AsyncAnthropic:
    client = anthropic.AsyncAnthropic(api_key=_key("anthropic"), timeout=TIMEOUT_S)
    if not (client.api_key or client.auth_token or client.credentials):
        raise SaysoError(
            f"Claude has no key. Enter one in Settings, set ANTHROPIC_API_KEY, {OR_OFFLINE}"
        )
    return client


def _bedrock(settings: Settings) -> anthropic.AsyncAnthropicBedrock:
    key = _key("bedrock")
    if key is None and not _has_aws_credentials():
        raise SaysoError(
            f"Bedrock has no key. Enter one in Settings, set up AWS credentials, {OR_OFFLINE}"
        )
    try:
        client = anthropic.AsyncAnthropicBedrock(
            api_key=key, aws_region=settings.bedrock_region.strip() or None, timeout=TIMEOUT_S
        )
    except ValueError as error:
        raise SaysoError(
            "Bedrock has no region. Enter one in Settings, or set AWS_REGION."
        ) from error
    client.api_key = key  # the SDK takes an empty variable for a key
    return client


def _has_aws_credentials() -> bool:
    import botocore.exceptions
    import botocore.session

    try:
        session = botocore.session.Session()
        # With nothing configured, AWS's last resort is to probe a cloud machine's metadata address.
        session.get_component("credential_provider").remove("iam-role")
        credentials = session.get_credentials()
        return bool(credentials and credentials.get_frozen_credentials())
    except (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError) as error:
        raise SaysoError(f"The AWS credentials cannot be used: {error}.") from error
