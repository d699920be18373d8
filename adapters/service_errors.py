"""What the model services share in telling a person why they cannot be used."""

from core.errors import SaysoError

OR_OFFLINE = "or choose the offline interpreter."
_DETAIL_CHARACTERS = 300


def usable_key(key: str | None, whose: str) -> str | None:
    key = (key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SaysoError(f"{whose} key has characters that no key has. Enter it again in Settings.")
    return key or None


def detail_of(body: object, key: str | None) -> str:
    """The service's own explanation, as a sentence to add, or nothing."""
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or body.get("Message") or body.get("detail")
    if not isinstance(body, str) or body.lstrip().startswith("<"):
        return ""
    # Only the first line: after it, AWS quotes the request with its session token.
    line = body.strip().partition("\n")[0]
    line = (line.replace(key, "…") if key else line)[:_DETAIL_CHARACTERS].rstrip(". \r")
    return f" It said: {line}." if line else ""
