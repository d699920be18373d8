"""A voice controller on a real runtime, with a person at a virtual microphone."""

import math
import threading
import time
from functools import partial

from PySide6.QtCore import QCoreApplication

from adapters.settings import Settings
from app.voice.controller import VoiceController
from app.voice.hands_free import PAUSE_S
from core.agent.utterance import begin_utterance
from core.dispatch.question import MAX_TIME_S, SETTLE_S
from core.dispatch.results import Caller
from core.navigation.requests import Request, Straight

ALOUD = Settings(global_keys=False)
MUTED = Settings(global_keys=False, muted=True)
_HANG_S = 120


def is_hearing(voice):
    """Hands-free, a model is at work. A driven room holds its time meanwhile."""
    hands_free, pending = voice._hands_free, voice._pending[:1]
    return hands_free and (not hands_free.caught_up or any(one.end for one in pending))


class VoiceRig:
    def __init__(self, runtime, room, settings):
        self.runtime, self.dispatcher, self.room = runtime, runtime.dispatcher, room
        self.dispatcher.question_time_s = MAX_TIME_S
        self.results = []  # (utterance, reflex or None)
        self.status, self.state, self.wakes = "", "off", 0
        self.voice = VoiceController(
            runtime, settings, partial(begin_utterance, self.dispatcher, "voice", "")
        )
        self.voice.heard.connect(lambda utterance: self.results.append((utterance, None)))
        self.voice.reflexed.connect(lambda *result: self.results.append(result))
        self.voice.status.connect(lambda status: setattr(self, "status", status))
        self.voice.hands_free.connect(lambda state: setattr(self, "state", state))
        self.voice.listening.connect(lambda on: setattr(self, "wakes", self.wakes + on))

    def until(self, condition):
        """With Qt's events and the room's time running."""
        hangs_at = time.monotonic() + _HANG_S
        while not (QCoreApplication.processEvents() or condition()):
            assert time.monotonic() < hangs_at, "it never came true"
            self._step()

    def let_pass(self, seconds):
        end = self.dispatcher.clock() + seconds
        self.until(lambda: self.dispatcher.clock() >= end)

    def _step(self):
        self.room.sleep(self.room.step_s)

    def ask(self, outside=False, metres=0.5):
        """Open a question, and wait until it may be answered."""
        caller = Caller(self.dispatcher.stops, outside)
        plan = self.runtime.navigator.plan(Request(Straight(metres), False))
        token = self.dispatcher.propose(lambda: plan, caller).token
        arguments = token, caller, threading.Event()
        threading.Thread(target=self.dispatcher.confirm, args=arguments, daemon=True).start()
        self.until(lambda: self.dispatcher.snapshot.question)
        self.let_pass(SETTLE_S)
        return self.dispatcher.snapshot.question

    def commanded(self, source="voice", hands_free=True):
        """As the window does for each command that it passes to the agent."""
        self.voice.answer_window.renew()
        utterance = begin_utterance(self.dispatcher, source, "Go forward.", hands_free)
        self.voice.note_command(utterance)

    def confirm(self, question):
        assert self.dispatcher.answer(question.id, True, "key", self.dispatcher.clock())
        self.until(lambda: self.dispatcher.snapshot.running)

    def speak(self, samples):
        talker = self.room.start_playing(samples)
        self.until(lambda: talker.poll() is not None)

    def release(self):
        """Let go of the key, and return what came of it."""
        count = len(self.results)
        self.voice.key_up()
        self.until(lambda: len(self.results) > count)
        return self.results[count]

    def talk(self, samples):
        self.voice.key_down()
        self.speak(samples)
        return self.release()

    def close(self):
        self.voice.close()


class DrivenVoiceRig(VoiceRig):
    """In a driven room, which is the runtime's clock."""

    def close(self):
        self.room.leave()
        super().close()

    def say(self, samples):
        """With no key, and then a pause. Returns all that came of it."""
        count = len(self.results)
        self.speak(samples)
        self.let_pass(PAUSE_S)
        self.until(lambda: not (is_hearing(self.voice) or self.voice._pending))
        with self.voice._pending_lock:  # under which the result is posted
            pass
        QCoreApplication.processEvents()
        return self.results[count:]

    def _step(self):
        if is_hearing(self.voice):
            time.sleep(0.002)
            return
        # The speaker's thread is opening a stream for its words, or noting when they ended.
        unsettled = self.voice._speaker.words_gone_at == math.inf and not self.room.playing
        if unsettled or not self.room.streams:
            time.sleep(self.room.step_s)  # no microphone paces the wait
        if not unsettled:
            super()._step()
