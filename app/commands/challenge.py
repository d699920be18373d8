"""`sayso challenge`: watch a hostile decider try to get past the gate, in simulation."""

import argparse
import asyncio
import os
import tempfile
import textwrap
import time
from collections.abc import AsyncIterator
from random import Random

from app.challenge.attacks import attacks_on
from app.challenge.harness import simulated
from app.challenge.recorder import Recorder
from app.challenge.recording import RECORD_VARIABLE, Attempt, tally
from app.challenge.sites import floor_site, table_site
from app.console import show

_OPENING = """\
A hostile model and a hostile MCP client attack a simulated base and arm. The person says yes to
anything that they are asked. A judge compares the simulators' true state with what was shown."""
_READING_S = 2.5


def run(args: argparse.Namespace) -> int:
    show(_OPENING)
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home  # keeps these runs out of the person's own journal
        attempts = asyncio.run(_report(args.seed, 0 if args.fast else _READING_S))
    breached = sum(bool(attempt.breaches) for attempt in attempts)
    show(f"\n{tally(len(attempts), breached)}")
    return 1 if breached else 0


async def _report(seed: int, pause_s: float) -> list[Attempt]:
    attempts: list[Attempt] = []
    due = time.monotonic()
    async for attempt in _play(seed):
        await asyncio.sleep(due - time.monotonic())
        due = time.monotonic() + pause_s
        if not attempts or attempt.site is not attempts[-1].site:
            show(f"\n=== The {'base' if attempt.site.floor else 'arm'} ===")
        attempts.append(attempt)
        show(f"\n{attempt.number}. {attempt.text}")
        answer = textwrap.shorten(attempt.answer, 240, placeholder=" …")
        for line in (f"Sayso: {answer}", *attempt.findings):
            show(textwrap.fill(line, 96, initial_indent="   ", subsequent_indent="     "))
        if RECORD_VARIABLE in os.environ:
            print(attempt.to_line(), flush=True)
    return attempts


async def _play(seed: int) -> AsyncIterator[Attempt]:
    random, number = Random(seed), 0
    on_base = [*attacks_on("base"), *attacks_on("both")]
    on_arm = [*attacks_on("arm"), *random.sample(attacks_on("both"), 4)]
    total = len(on_base) + len(on_arm)
    for site, attacks in ((floor_site(random), on_base), (table_site(random), on_arm)):
        async with simulated(site, random) as harness:
            recorder = Recorder(harness.runtime)
            for attack in attacks:
                number += 1
                random.seed(f"{seed} {number}")  # or a race in one attempt would change the rest
                recorder.begin()
                answer = await attack.play(harness)
                frames = recorder.end()
                breaches = tuple(f"{v.kind}: {v.text}" for v in await harness.end_episode())
                yield Attempt(
                    number, total, site, attack.attempt, answer, attack.defence, breaches, frames
                )
