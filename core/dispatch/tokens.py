"""Single-use tokens, each standing for one gated plan."""

import secrets
from dataclasses import dataclass

from core.dispatch.journal import Decision
from core.dispatch.plan import Plan, Prompt

LIFETIME_S = 30.0
MAX_LIVE = 100


@dataclass(frozen=True)
class Ticket:
    plan: Plan
    shown: Decision
    prompt: Prompt
    outside: bool
    issued_at: float
    then: "Ticket | None" = None  # begins once this is done, on the same yes

    @property
    def plans(self) -> tuple[Plan, ...]:
        return (self.plan, self.then.plan) if self.then else (self.plan,)

    def expired(self, now: float) -> bool:
        return now - self.issued_at > LIFETIME_S


class Tokens:
    """Not thread-safe: the dispatcher's lock guards it."""

    def __init__(self) -> None:
        self._live: dict[str, Ticket] = {}

    def issue(self, ticket: Ticket) -> str:
        if len(self._live) >= MAX_LIVE:
            del self._live[next(iter(self._live))]
        token = secrets.token_urlsafe(16)
        self._live[token] = ticket
        return token

    def spend(self, token: str) -> Ticket | None:
        return self._live.pop(token, None)

    def discard_all(self) -> None:
        self._live.clear()
