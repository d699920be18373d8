"""The typed output of the tools that are not the arm's own."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from core.dispatch.results import Offer, Status
from core.gate.verdict import Verdict


class ReasonResult(BaseModel):
    rule: str
    level: str
    text: str
    numbers: dict[str, float | None]


def verdict_fields(verdict: Verdict) -> dict[str, Any]:
    reasons = [
        ReasonResult(rule=r.rule, level=r.level.name, text=r.text, numbers=dict(r.numbers))
        for r in verdict.reasons
    ]
    return {"verdict": verdict.level.name, "reasons": reasons}


class ProposalResult(BaseModel):
    verdict: Literal["ALLOW", "LIMIT", "STOP", "busy"]
    reasons: list[ReasonResult]
    token: str | None = Field(description="For confirm_move. Null on STOP or when busy.")
    text: str = Field(description="The question that the person would be asked, or why not.")


class MoveProposalResult(ProposalResult):
    job: bool = Field(description="It waits at a blocked way, and ends at a low battery.")


def proposal_fields(offer: Offer) -> dict[str, Any]:
    if offer.busy:
        reason = ReasonResult(rule="busy", level="STOP", text=offer.busy, numbers={})
        return {"verdict": "busy", "reasons": [reason], "token": None, "text": offer.busy}
    text = offer.prompt.text if offer.prompt else f"I can't: {offer.verdict.why}."
    return {**verdict_fields(offer.verdict), "token": offer.token, "text": text}


class ConfirmResult(BaseModel):
    status: Status
    text: str
    task: str | None = Field(default=None, description="For arm_action and finish_task.")


class EndingResult(BaseModel):
    outcome: Literal["done", "partial", "failed", "stopped"]
    text: str
    rule: str | None = Field(description="The rule that stopped it, if one did.")


class WaitResult(BaseModel):
    moving: bool
    arm_is_next: bool = Field(description="A job's trips are done, and its task is open.")
    waited_s: float
    ending: EndingResult | None = Field(description="How the last motion ended.")


class StopResult(BaseModel):
    stopped: Literal[True] = True
    pending: str | None = Field(description="Why a real robot is not yet known to be at rest.")


class ExplanationResult(BaseModel):
    text: str
    reasons: list[ReasonResult]


class BaseStatus(BaseModel):
    """A number that is not known is null."""

    x: float | None
    y: float | None
    yaw: float | None
    moving: bool
    battery_v: float | None
    battery_percent: float | None
    battery: Literal["good", "low", "flat", "unknown"]
    max_speed: float
    real: bool
    nearest_place: str | None
    nearest_place_m: float | None
    zones: list[str] = Field(description="The zones that it stands in.")
    unfinished: list[str] = Field(description="Stops left of a trip that was cut short.")
    job: str | None = Field(description="How the job under way stands.")


class ArmStatus(BaseModel):
    model: str
    x: float
    y: float
    z: float
    moving: bool
    holding: str | None
    opening: float = Field(description="Metres between the fingers.")
    task_open: bool
    trouble: str | None = Field(description="Why it cannot move, or see its table.")


class StatusResult(BaseModel):
    site: str
    base: BaseStatus | None
    arm: ArmStatus | None
    question: str | None = Field(description="The question that is waiting for the person.")
    reminders: list[str] = []


class PlaceResult(BaseModel):
    name: str
    x: float
    y: float
    aliases: list[str]
    charger: bool


class ZoneResult(BaseModel):
    name: str
    reason: str
    forbidden: bool
    max_speed: float | None
    bounds: tuple[float, float, float, float] = Field(description="Least x and y, most x and y.")


class PlacesResult(BaseModel):
    places: list[PlaceResult]
    zones: list[ZoneResult]
    routines: list[str] = Field(description="Remembered trips, for propose_move.")
    table_places: list[PlaceResult]
    table_zones: list[ZoneResult]
    arrangements: list[str] = Field(description="Remembered states of the table.")


class Surroundings(BaseModel):
    """Metres from the base's body to the nearest laser return. Null: nothing seen."""

    ahead: float | None
    left: float | None
    right: float | None
    behind: float | None
    unmapped_m: float | None = Field(description="To the nearest thing that is not on the map.")
    places: dict[str, float] = Field(description="The nearest places, with their distances.")


class RememberResult(BaseModel):
    status: Literal["saved", "declined", "expired", "busy"]
    text: str


class EventResult(BaseModel):
    time: float = Field(description="Seconds since 1970.")
    kind: str
    text: str


class EventsResult(BaseModel):
    events: list[EventResult]
