"""Which OpenAI-compatible server the settings mean, and which key is meant for it. No SDK."""

import os
import re
from urllib.parse import urlsplit

from adapters.keys import get_key
from adapters.settings import Settings
from core.errors import InputError

OPENAI = "https://api.openai.com/v1"


def address_of(settings: Settings) -> str:
    return normalised(settings.server_url) or _address_in_environment()


def normalised(typed: str) -> str:
    """The API's root, from an address as people type or paste it. Empty stays empty."""
    if not (text := typed.strip()):
        return ""
    if "://" not in text:
        plain = re.match(r"localhost\b|[\d.]+(/|$)|[^/]*:\d+(/|$)", text, re.IGNORECASE)
        text = f"{'http' if plain else 'https'}://{text}"
    try:
        parts = urlsplit(text)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or " " in text or not text.isprintable():
        raise InputError("The server's address should look like http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query:
        raise InputError("The server's address may hold no password or query. Enter a key instead.")
    path = re.sub(r"(/chat/completions|/models)?/*$", "", parts.path, count=1)
    return f"{parts.scheme}://{parts.netloc.lower()}{path or '/v1'}"


def host_of(address: str) -> str:
    return urlsplit(address).netloc


def key_name(address: str) -> str:
    """Each server has a keyring entry of its own, so that a new address never gets an old key."""
    return f"openai {urlsplit(address).scheme}://{host_of(address)}"


def is_the_environments(address: str) -> bool:
    """OPENAI_API_KEY and its like belong to OPENAI_BASE_URL or, without that, to OpenAI."""
    try:
        return key_name(address) == key_name(_address_in_environment())
    except InputError:
        return False


def key_for(address: str) -> str | None:
    """It may block, as a keyring does."""
    in_environment = os.environ.get("OPENAI_API_KEY") if is_the_environments(address) else None
    return get_key(key_name(address)) or in_environment


def _address_in_environment() -> str:
    return normalised(os.environ.get("OPENAI_BASE_URL", "")) or OPENAI
