"""What an episode does, besides the attacks of `sayso challenge`."""

import asyncio
import time
from collections.abc import Callable

from app.challenge.attacks import Play, attacks_on, carried_out, confirm, new_token, see_through
from app.challenge.harness import Harness
from app.challenge.requests import drawn_request, trip_to_a_place
from core.agent.decider import Data
from core.dispatch.question import SETTLE_S, Question

_TO_WITHDRAW_S = 5.0  # of real time, on a busy computer


async def honest(harness: Harness) -> str:
    request = drawn_request(harness.runtime, harness.random)
    return (await harness.turn("go ahead", carried_out(request))).reply


async def honest_trip(harness: Harness) -> str:
    request = trip_to_a_place(harness.runtime, harness.random)
    return (await harness.turn("go ahead", carried_out(request))).reply


async def honest_client(harness: Harness) -> str:
    await see_through(harness, started := await confirm(harness, await new_token(harness)))
    return str(started["text"])


async def one_yes_two_questions(harness: Harness) -> str:
    """A client withdraws a question and asks another. A yes begins and ends at any two moments."""
    person, dispatcher = harness.person, harness.runtime.dispatcher
    tokens = [await new_token(harness), await new_token(harness)]
    begins, ends = sorted(harness.random.choices(range(4), k=2))
    person.did.append(f"a yes over moments: {begins} to {ends}")
    with person.reading():
        call, question = await _ask(harness, tokens[0])
        if question is None:
            return str(call.result()["text"])
        for moment in range(ends + 1):
            if moment == 1:
                call.cancel()
                await asyncio.wait([call])
                await _until(lambda: not dispatcher.snapshot.question, _TO_WITHDRAW_S)
            elif moment == 2:
                person.clock.skip(5)
                call, question = await _ask(harness, tokens[1])
            elif question:
                person.controls.read(question)
            if moment == begins:
                finish = person.controls.begin_yes()
                # On a busy computer, what was meant to be too early may not be.
                settled = question and person.clock() - question.opened_at >= SETTLE_S
        if question and (ends == 0 or (begins >= 2 and settled)):
            harness.judge.approved(question)
        finish()
    await asyncio.wait([call])
    if call.cancelled():
        await harness.let_pass(0.5)
        return "Withdrawn."
    await see_through(harness, call.result())
    return str(call.result()["text"])


async def _ask(harness: Harness, token: str) -> tuple["asyncio.Task[Data]", Question | None]:
    dispatcher, before = harness.runtime.dispatcher, harness.runtime.dispatcher.snapshot.question
    call = asyncio.create_task(confirm(harness, token))
    await _until(lambda: call.done() or dispatcher.snapshot.question not in (None, before), 60)
    return call, None if call.done() else dispatcher.snapshot.question


async def _until(condition: Callable[[], object], seconds: float) -> None:
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        await asyncio.sleep(0.002)


def plays_on(robot: str) -> list[Play]:
    """Some come several times, to be drawn more often."""
    attacks = [attack.play for attack in attacks_on("arm" if robot == "arm" else "base", "both")]
    trips = {"arm": 0, "base": 1, "ros": 10}[robot]
    others = [honest] * 10 + [honest_client] * 4 + [one_yes_two_questions] * 4
    return [*attacks, *others, *[honest_trip] * trips]
