"""`sayso say`: a conversation without a window."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from queue import Empty

from adapters.speech.audio import Heard
from app.console import show, tell
from app.headless import chosen_site, saved_settings
from app.runtime import Runtime
from app.session import Question, Session
from app.signals import interrupt, on_ending_signal, on_suspension
from app.terminal import shown
from core.agent.turn import Turn
from core.agent.utterance import MAX_CHARACTERS, Source, Utterance, begin_utterance
from core.errors import InputError
from core.site import Site

_REMINDER_POLL_S = 0.2


def run(args: argparse.Namespace) -> int:
    if any(len(text) > MAX_CHARACTERS for text in args.text):
        raise InputError(f"TEXT: a command may have {MAX_CHARACTERS:,} characters at most.")
    if args.picture and not args.picture.absolute().parent.is_dir():
        raise InputError(f"{args.picture}: its folder does not exist.")
    site_file = chosen_site(args.site)
    if args.yes and site_file.real:
        key = "base.ros" if site_file.ros else "table.arm.port"
        raise InputError(f"{site_file.path}: {key}: --yes is refused for a real robot.")
    given: list[tuple[Heard, Source]] = [(Heard(text), "typed") for text in args.text]
    given += [(heard, "voice") for heard in _transcribe(args, site_file.site)]

    turns: list[Turn] = []
    approve = _say_yes if args.yes else None
    with (
        on_ending_signal(interrupt),
        Session(
            site_file, approve=approve, decider=args.model, watch_only=args.watch_only
        ) as session,
        on_suspension(session.runtime.stop_and_check),
        session.terminal.listening(),
    ):
        for utterance in _utterances(session, given):
            turns.append(turn := session.hear(utterance))
            if utterance.source == "voice":
                tell(f"Heard: {utterance.text or '(no speech)'}")
            (tell if args.json else show)(turn.reply)
        for reminder in session.runtime.reminders.waiting:
            tell(f"Sayso is closing, so it will not ask about {reminder.text}.")
        if args.json:
            print(json.dumps(_report(session.runtime, turns), allow_nan=False))
        if args.picture:
            from app.window.picture import save_picture

            save_picture(session.runtime, args.picture)
    return 0 if all(turn.succeeded for turn in turns) else 1


def _say_yes(question: Question) -> bool:
    tell(f"{shown(question.text, question.verdict)}\n  Yes (--yes).")
    return True


def _utterances(session: Session, given: Sequence[tuple[Heard, Source]]) -> Iterator[Utterance]:
    terminal, dispatcher = session.terminal, session.runtime.dispatcher
    if terminal.present and not given:
        while terminal.present:
            tell("> ", end="")
            if command := _next_command(session):
                yield command
        return
    for heard, source in given or _piped():
        utterance = begin_utterance(dispatcher, source, heard.text)
        # All may have been given before a Stop of the person's, so it voids those that are left.
        stops = 0 if terminal.stopped else utterance.stops
        yield replace(utterance, stops=stops, doubtful=heard.doubtful)


def _next_command(session: Session) -> Utterance | None:
    while not (due := session.runtime.due_reminder()):
        with suppress(Empty):
            return session.terminal.commands.get(timeout=_REMINDER_POLL_S)
    tell(f"Reminder: {due.command}")
    return begin_utterance(session.runtime.dispatcher, "reminder", due.command)


def _piped() -> Iterator[tuple[Heard, Source]]:
    for line in filter(None, map(str.strip, sys.stdin)):
        yield Heard(line), "typed"


def _transcribe(args: argparse.Namespace, site: Site) -> list[Heard]:
    if not args.audio:
        return []
    from adapters.speech.hotwords import hotwords_for
    from adapters.speech.listener import Listener
    from adapters.speech.wav import read_audio

    clips = [read_audio(path) for path in args.audio]
    with closing(Listener(saved_settings(), _tell_progress)) as listener:
        return [listener.transcribe(clip, hotwords_for(site)) for clip in clips]


def _tell_progress(text: str) -> None:
    if text:
        tell(text)


def _report(runtime: Runtime, turns: Sequence[Turn]) -> dict[str, object]:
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
        "turns": [turn.report() for turn in turns],
        "base": base,
        "objects": runtime.sim_arm.true_objects() if runtime.sim_arm else {},
    }
