"""One request to an OpenAI-compatible server, with every failure put in plain words."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import openai
from pydantic import BaseModel, ValidationError

from adapters.openai.address import OPENAI, address_of, host_of, is_the_environments, key_for
from adapters.openai.messages import Completion, answer_of, request_of
from adapters.service_errors import OR_OFFLINE, detail_of, usable_key
from adapters.settings import Settings
from core.agent.decider import Tool, Usage
from core.agent.model.chat import AssistantMessage, ContextFullError, Message, UnusableAnswerError
from core.errors import SaysoError
from core.names import listed

TIMEOUT_S = 300.0  # a local server may first load its model, and read the prompt on a CPU
_LISTING_S = 15.0
# Small models need these. OpenAI's reasoning models turn them down by name, and then get none.
_OPTIONS = {"temperature": 0.2, "max_tokens": 4096}
_NO_KEY = "none"  # the SDK needs one
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?")
_CONTEXT_FULL = re.compile(r"context[ _](size|length|window)", re.IGNORECASE)
_NAMED_MODELS = 8


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model] | None  # Ollama gives null for none


class OpenAiService:
    """Looks for its key again after a refusal, so a new one needs no restart."""

    def __init__(self, settings: Settings) -> None:
        self.model = settings.model.strip()
        self._settings = settings
        self._options: dict[str, Any] = dict(_OPTIONS)
        self._client: openai.AsyncOpenAI | None = None

    async def models(self) -> list[str]:
        async with self._connected(_LISTING_S) as client:
            response = await client.models.with_raw_response.list()
            return sorted(m.id for m in _Models.model_validate_json(response.content).data or ())

    async def answer(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], usage: Usage
    ) -> AssistantMessage:
        self.model = self.model or await self._only_model()
        usage.model_calls += 1
        async with self._connected(TIMEOUT_S) as client:
            completion = await self._complete(client, request_of(system, messages, tools))
        if used := completion.usage:
            cached = (used.prompt_tokens_details and used.prompt_tokens_details.cached_tokens) or 0
            usage.input_tokens += used.prompt_tokens - cached
            usage.cached_tokens += cached
            usage.output_tokens += used.completion_tokens
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            raise UnusableAnswerError("The model's answer was cut off at its length limit.")
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise UnusableAnswerError("The model declined to help with that.")
        return answer_of(choice)

    async def aclose(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    async def _only_model(self) -> str:
        models = await self.models()
        if not models:
            raise SaysoError("The server lists no model. Load one there first.")
        if len(models) > 1:
            some = listed(models[:_NAMED_MODELS], "or")
            raise SaysoError(
                f"The server has {len(models)} models. Choose one in Settings: {some}."
            )
        return models[0]

    async def _complete(self, client: openai.AsyncOpenAI, request: dict[str, Any]) -> Completion:
        create = client.chat.completions.with_raw_response.create
        while True:
            options = self._options
            try:
                response = await create(model=self.model, **request, **options)
                return Completion.model_validate_json(response.content)
            except openai.BadRequestError as error:
                self._options = {k: v for k, v in options.items() if k not in error.message}
                if self._options == options:
                    raise

    @asynccontextmanager
    async def _connected(self, timeout_s: float) -> AsyncIterator[openai.AsyncOpenAI]:
        address = address_of(self._settings)
        server = f"The server at {host_of(address)}"
        client = self._client = self._client or await asyncio.to_thread(_connect, address)
        try:
            async with asyncio.timeout(timeout_s):
                yield client
        except (TimeoutError, openai.APITimeoutError) as error:
            raise SaysoError(f"{server} did not answer within {timeout_s:g} s.") from error
        except openai.APIConnectionError as error:
            raise SaysoError(f"{server} cannot be reached. Start it, {OR_OFFLINE}") from error
        except openai.APIStatusError as error:
            if error.status_code in (401, 403):
                await self.aclose()
            raise _explained(error, server, client.api_key) from error
        except (ValidationError, openai.OpenAIError) as error:
            raise SaysoError(
                f"{server} did not answer as a model server does. Check its address."
            ) from error


def _explained(error: openai.APIStatusError, server: str, key: str) -> SaysoError:
    status, detail = error.status_code, detail_of(error.body, None if key == _NO_KEY else key)
    if status == 401:  # its text may quote a part of the key
        problem = "needs a key" if key == _NO_KEY else "did not accept the key"
        return SaysoError(f"{server} {problem}. Enter one in Settings.")
    if _CONTEXT_FULL.search(detail):
        return ContextFullError(
            "That was more than the model can take, so I have begun a new conversation. "
            f"If it happens again, give the model a context of 16,384 tokens or more.{detail}"
        )
    if status == 404:
        return SaysoError(f"{server} does not know this model or address. Check Settings.{detail}")
    what = "failed" if status >= 500 else "is at its limit" if status == 429 else "refused"
    return SaysoError(f"{server} {what} ({status}).{detail}")


def _connect(address: str) -> openai.AsyncOpenAI:
    key = usable_key(key_for(address), "The server's")
    if key is None and address == OPENAI:
        raise SaysoError(
            "No model server is set. Enter its address in Settings, or set OPENAI_BASE_URL. "
            "For OpenAI itself, enter a key or set OPENAI_API_KEY."
        )
    headers: dict[str, Any] = {}
    if not is_the_environments(address):
        # The SDK would send these to any server, and they may hold secrets too.
        custom = re.findall(r"^\s*(.+?)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""), re.M)
        names = ["OpenAI-Organization", "OpenAI-Project", *custom]
        headers = {name: openai.omit for name in names if name.lower() != "authorization"}
        headers["Authorization"] = f"Bearer {key or _NO_KEY}"
    # No proxy for this computer's own server, and no redirect of a conversation to another.
    local = _LOOPBACK.fullmatch(host_of(address)) is not None
    return openai.AsyncOpenAI(
        base_url=address,
        api_key=key or _NO_KEY,
        admin_api_key="",
        default_headers=headers,
        timeout=TIMEOUT_S,
        max_retries=1,
        http_client=openai.DefaultAsyncHttpxClient(trust_env=not local, follow_redirects=False),
    )
