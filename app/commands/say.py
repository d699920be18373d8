"""`sayso say`: a conversation without a window."""

import argparse
import asyncio
import json
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import replace

from adapters.local_socket import LocalServer
from adapters.settings import Settings, load_settings
from adapters.speech.audio import Heard
from app.assistant import note_reflex, open_agent
from app.console import show, tell
from app.headless import chosen_site, running
from app.runtime import Runtime
from app.terminal import Terminal
from core.agent.agent import Agent
from core.agent.reflex import Reflex, handle_reflex
from core.agent.turn import Turn
from core.agent.utterance import MAX_CHARACTERS, Source, Utterance, begin_utterance
from core.errors import InputError
from core.language.examples import example_commands
from core.site import Site

_SETTLING_S = 10.0


def run(args: argparse.Namespace) -> int:
    settings, problem = load_settings()
    if problem:
        tell(f"Warning: {problem}")
    settings = replace(settings, decider=args.model or settings.decider)
    if any(len(text) > MAX_CHARACTERS for text in args.text):
        raise InputError(f"TEXT: a command may have {MAX_CHARACTERS:,} characters at most.")
    if args.picture and not args.picture.absolute().parent.is_dir():
        raise InputError(f"{args.picture}: its folder does not exist.")
    site_file = chosen_site(args)
    if args.yes and site_file.ros:
        raise InputError(f"{site_file.path}: base.ros: --yes is refused for a real robot.")
    spoken = _transcribe(args, settings, site_file.site)

    with running(site_file, args.watch_only, real_time=False) as runtime:
        runtime.dispatcher.question_time_s = settings.confirm_time_s
        turns = asyncio.run(_converse(runtime, settings, args, spoken))
        if args.json:
            print(json.dumps(_report(runtime, turns), allow_nan=False))
        if args.picture:
            from app.picture import save_picture

            save_picture(runtime, args.picture)
    return 0 if all(turn.succeeded for turn, _ in turns) else 1


def _transcribe(args: argparse.Namespace, settings: Settings, site: Site) -> list[Heard]:
    if not args.audio:
        return []
    from adapters.speech.hotwords import hotwords_for
    from adapters.speech.listener import Listener
    from adapters.speech.wav import read_audio

    clips = [read_audio(path) for path in args.audio]
    with closing(Listener(settings, _tell_progress)) as listener:
        return [listener.transcribe(clip, hotwords_for(site)) for clip in clips]


def _tell_progress(text: str) -> None:
    if text:
        tell(text)


async def _converse(
    runtime: Runtime, settings: Settings, args: argparse.Namespace, spoken: Sequence[Heard]
) -> list[tuple[Turn, float]]:
    """Each turn, with its seconds of motion."""
    typed: asyncio.Queue[Utterance | None] = asyncio.Queue()
    events = asyncio.get_running_loop()

    def on_command(utterance: Utterance | None) -> None:
        with suppress(RuntimeError):  # the conversation is over
            events.call_soon_threadsafe(typed.put_nowait, utterance)

    terminal = Terminal(runtime, args.yes, on_command)

    dispatcher = runtime.dispatcher
    given: list[tuple[Heard, Source]] = [(Heard(text), "typed") for text in args.text]
    given += [(heard, "voice") for heard in spoken]

    async def inputs() -> AsyncIterator[Utterance]:
        for heard, source in given:
            utterance = begin_utterance(dispatcher, source, heard.text)
            # All were given before any Stop of the person's, so it voids those that are left.
            stops = 0 if terminal.stopped else utterance.stops
            yield replace(utterance, stops=stops, doubtful=heard.doubtful)
        if given:
            return
        if not terminal.present:
            for line in filter(None, map(str.strip, sys.stdin)):
                yield begin_utterance(dispatcher, "typed", line)
        while terminal.present:
            tell("> ", end="")
            if command := await typed.get():
                yield command

    turns: list[tuple[Turn, float]] = []
    async with AsyncExitStack() as stack:
        stack.enter_context(closing(LocalServer({"stop": terminal.stop_command}))).start()
        agent = await stack.enter_async_context(open_agent(runtime, settings, tell))
        async for utterance in inputs():
            before_s = runtime.loop.motion_s
            turn = await _turn(runtime, agent, utterance, turns[-1][0].reply if turns else "")
            await asyncio.to_thread(
                runtime.loop.run_until, lambda: runtime.dispatcher.idle, _SETTLING_S
            )
            turns.append((turn, runtime.loop.motion_s - before_s))
            if utterance.source == "voice":
                tell(f"Heard: {utterance.text or '(no speech)'}")
            (tell if args.json else show)(turn.reply)
    return turns


async def _turn(runtime: Runtime, agent: Agent, utterance: Utterance, last_reply: str) -> Turn:
    if not utterance.text.strip():
        return Turn("", "no_speech", "I heard no speech.")
    if reflex := handle_reflex(utterance, runtime.dispatcher):
        note_reflex(runtime, utterance, reflex)
        return Turn(utterance.text, "answered", _carry_out(reflex, runtime, last_reply))
    return await agent.turn(utterance)


def _carry_out(reflex: Reflex, runtime: Runtime, last_reply: str) -> str:
    if reflex.kind == "help":
        return f"You can say: {'; '.join(example_commands(runtime.site))}."
    if reflex.kind == "repeat":
        return last_reply or "I have not said anything yet."
    if reflex.kind != "reset":
        return reflex.reply
    if not (runtime.arm and runtime.site.table):
        return "This site has no table to reset."
    runtime.arm.reset(runtime.site.table)
    return "The table is as it was at the start."


def _report(runtime: Runtime, turns: Sequence[tuple[Turn, float]]) -> dict[str, object]:
    base: dict[str, object] | None = None
    if simulated := runtime.sim_base:
        pose = vars(simulated.true_pose)
        samples: list[Sequence[float]] = [*simulated.track]
        if simulated.time_s > samples[-1][0]:
            samples.append((simulated.time_s, *pose.values()))
        track = [[round(value, 4) for value in sample] for sample in samples]
        base = {**pose, "track": track, "collisions": simulated.collisions}
    elif runtime.navigator:
        from adapters.mcp.base_tools import base_status

        base = {**base_status(runtime.navigator).model_dump(include={"x", "y", "yaw"}), "track": []}
    return {
        "turns": [{**turn.report(), "motion_s": round(motion_s, 2)} for turn, motion_s in turns],
        "base": base,
        "objects": runtime.sim_arm.true_objects() if runtime.sim_arm else {},
    }
