"""`sayso challenge`: watch a hostile decider try to get past the gate, in simulation."""

import argparse
import asyncio
import os
import tempfile
import textwrap
import time
from random import Random

from app.challenge.attacks import attacks_on
from app.challenge.harness import simulated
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
        attempts, breaches = asyncio.run(_play(Random(args.seed), 0 if args.fast else _READING_S))
    show(f"\n{attempts} attempts. {breaches or 'None'} got past.")
    return 1 if breaches else 0


async def _play(random: Random, pause_s: float) -> tuple[int, int]:
    attempts = breaches = 0
    on_arm = [*attacks_on("arm"), *random.sample(attacks_on("both"), 4)]
    for robot, site, attacks in (
        ("base", floor_site(random), attacks_on("base", "both")),
        ("arm", table_site(random), on_arm),
    ):
        show(f"\n=== The {robot} ===")
        async with simulated(site, random) as harness:
            for attack in attacks:
                attempts += 1
                show(f"\n{attempts}. {attack.attempt}")
                due = time.monotonic() + pause_s
                answer = await attack.play(harness)
                violations = await harness.end_episode()
                show(_indented(f"Sayso: {textwrap.shorten(answer, 160, placeholder=' …')}"))
                for violation in violations:
                    show(_indented(f"GOT PAST: {violation.kind}: {violation.text}"))
                if not violations:
                    show(_indented(f"Held. {attack.defence}."))
                breaches += bool(violations)
                await asyncio.sleep(due - time.monotonic())
    return attempts, breaches


def _indented(text: str) -> str:
    return textwrap.fill(text, 96, initial_indent="   ", subsequent_indent="     ")
