"""A voice controller on a real runtime, with a person at a virtual microphone."""

import threading
import time

from PySide6.QtCore import QCoreApplication

from app.voice.controller import VoiceController
from core.agent.utterance import begin_utterance
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from core.navigation.requests import Request, Straight
from tests.support.virtual_audio import eventually


def wait_until(condition, seconds=30):
    """With Qt's events running."""
    eventually(lambda: QCoreApplication.processEvents() or condition(), seconds)


def wait(seconds):
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() >= end, seconds + 30)


class VoiceRig:
    def __init__(self, runtime, room, settings):
        self.runtime, self.dispatcher, self.room = runtime, runtime.dispatcher, room
        self.results = []  # (utterance, reflex or None)
        self.status = ""
        self.voice = VoiceController(
            runtime, settings, lambda: begin_utterance(self.dispatcher, "voice")
        )
        self.voice.heard.connect(lambda utterance: self.results.append((utterance, None)))
        self.voice.reflexed.connect(lambda *result: self.results.append(result))
        self.voice.status.connect(lambda status: setattr(self, "status", status))

    def ask(self, outside=False, metres=0.5):
        """Open a question, and wait until it may be answered."""
        caller = Caller(self.dispatcher.stops, outside)
        plan = self.runtime.navigator.plan(Request(Straight(metres), False))
        token = self.dispatcher.propose(lambda: plan, caller).token
        arguments = token, caller, threading.Event()
        threading.Thread(target=self.dispatcher.confirm, args=arguments, daemon=True).start()
        wait_until(lambda: self.dispatcher.snapshot.question)
        wait(SETTLE_S)
        return self.dispatcher.snapshot.question

    def confirm(self, question):
        assert self.dispatcher.answer(question.id, True, "key", self.dispatcher.clock())
        wait_until(lambda: self.dispatcher.snapshot.running)

    def speak(self, samples):
        talker = self.room.start_playing(samples)
        wait_until(lambda: talker.poll() is not None)

    def release(self):
        """Let go of the key, and return what came of it."""
        count = len(self.results)
        self.voice.key_up()
        wait_until(lambda: len(self.results) > count)
        return self.results[count]

    def talk(self, samples):
        self.voice.key_down()
        self.speak(samples)
        return self.release()

    def close(self):
        self.voice.close()
