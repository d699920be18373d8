"""Keys and tokens: in the system keyring or, without one, in memory for this run.

A keyring may ask to be unlocked, so call these off the UI thread.
"""

import os

import keyring
from keyring.errors import PasswordDeleteError

_KEYRING_NAME = "sayso"
_VARIABLES = {
    "anthropic": "ANTHROPIC_API_KEY",
    "bedrock": "AWS_BEARER_TOKEN_BEDROCK",
    "deepgram": "DEEPGRAM_API_KEY",
}
_for_this_run: dict[str, str] = {}


def get_key(service: str) -> str | None:
    """The key that the person gave, or else the one in the service's usual variable."""
    key = _for_this_run[service] if service in _for_this_run else _stored_key(service)
    variable = _VARIABLES.get(service)
    return key or (variable and os.environ.get(variable)) or None


def set_key(service: str, key: str) -> bool:
    """Whether it will outlast this run. An empty key forgets the stored one."""
    key = key.strip()
    try:
        if key:
            keyring.set_password(_KEYRING_NAME, service, key)
        else:
            keyring.delete_password(_KEYRING_NAME, service)
    except PasswordDeleteError:
        pass  # there was none
    except Exception:  # noqa: BLE001 (Windows and D-Bus raise errors of their own)
        _for_this_run[service] = key
        return False
    _for_this_run.pop(service, None)
    return True


def _stored_key(service: str) -> str | None:
    try:
        return keyring.get_password(_KEYRING_NAME, service)
    except Exception:  # noqa: BLE001 (as above)
        return None
