"""Everything the window needs of voice: the talk key in, words and status out."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from adapters.global_keys import GlobalKeys
from adapters.settings import Settings
from adapters.speech.audio import Heard, Report, SpeechError
from adapters.speech.hotwords import hotwords_for
from adapters.speech.listener import Listener
from adapters.speech.microphone import Microphone
from adapters.speech.narrator import Narrator
from adapters.speech.speaker import Speaker
from adapters.speech.whisper_store import NotFetchedError
from app.voice.announcer import Announcer
from app.voice.hearing import Hearing
from app.voice.take import Take
from app.voice.talk_key import End, TalkKey
from core.agent.reflex import handle_reflex
from core.agent.utterance import begin_utterance

if TYPE_CHECKING:
    from app.runtime import Runtime

_TICK_MS = 20
_FIRST_PAINT_MS = 300
_TOPICS = ("microphone", "model", "utterance", "service", "speaker", "voice", "keys")


class VoiceController(QObject):
    """Each utterance ends in one of `heard` and `reflexed`. Signals arrive on the UI thread."""

    listening = Signal(bool)
    level = Signal(float)  # 0 to 1, while listening
    status = Signal(str)  # all that is wrong at present; empty when all is well
    progress = Signal(float)  # of the model's download; 1 when it is over
    download_offered = Signal(bool)  # the model is missing; `download_model` is the person's yes
    heard = Signal(object)  # Utterance; empty text means no speech
    reflexed = Signal(object, object)  # Utterance, Reflex

    _posted = Signal(object)

    def __init__(self, runtime: "Runtime", settings: Settings) -> None:
        super().__init__()
        self._dispatcher = runtime.dispatcher
        self._settings = settings
        self._closed = False
        self._problems = dict.fromkeys(_TOPICS, "")
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

        self._takes_lock = threading.Lock()
        self._takes: list[Take] = []  # begun and not yet handled, oldest first
        self._talk_key = TalkKey(self._begin, self._end)
        self._talk_key.toggles = settings.talk_mode == "toggle"
        self._speaker = Speaker(self._reporter("speaker"))
        self._narrator = Narrator(settings, self._speaker, self._reporter("voice"))
        self._announcer = Announcer(self._dispatcher, self._speaker, self._narrator)
        self._hearing = Hearing(
            Listener(settings, self._reporter("service")),
            lambda: hotwords_for(runtime.site),
            self._handle,
        )
        self._hearing.start()
        self._microphone = Microphone(settings.microphone, self._microphone_changed)
        self._global_keys = self._watch_keys()

    @property
    def ready(self) -> bool:
        """The microphone works and the local model is warm."""
        return self._microphone.working and self._hearing.listener.local.ready.is_set()

    def key_down(self) -> None:
        self._talk_key.down("window")

    def key_up(self) -> None:
        self._talk_key.up("window")

    def focus_lost(self) -> None:
        self._talk_key.focus_lost()

    def toggle(self) -> None:
        self._talk_key.toggle()

    def say(self, text: str) -> None:
        self._announcer.say(text)

    def repeat(self) -> None:
        """Say the open question again, or else the last reply."""
        self._announcer.repeat()

    def hush(self) -> None:
        self._announcer.hush()

    def download_model(self) -> None:
        self._load_model(fetch=True)

    def apply(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        self._announcer.apply(settings)
        self._talk_key.toggles = settings.talk_mode == "toggle"
        if settings.speech != old.speech:
            self._hearing.listener.remote = settings.speech == "deepgram"
            self._set_problem("service", "")
            self._set_problem("voice", "")
        if settings.speech_model != old.speech_model:
            self._hearing.listener.choose_model(settings.speech_model)
            self._load_model()
        if settings.microphone != old.microphone:
            self._talk_key.finish(End.CUT_SHORT)
            self._microphone.choose(settings.microphone)
        if (settings.keys, settings.global_keys) != (old.keys, old.global_keys):
            if self._global_keys:
                self._global_keys.close()
            self._set_problem("keys", "")
            self._global_keys = self._watch_keys()

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        if self._global_keys:
            self._global_keys.close()
        self._announcer.close()
        for part in (self._hearing, self._microphone, self._narrator, self._speaker):
            part.close()
        self._hearing.listener.close()

    # An utterance. These run on whichever thread has the news, so Stop never waits for the UI.

    def _begin(self) -> None:
        if self._closed:
            return
        utterance = begin_utterance(self._dispatcher, "voice")
        take = Take(utterance, self._microphone.record(), self._speaker)
        with self._takes_lock:
            for earlier in self._takes:
                earlier.overtaken = True
            self._takes.append(take)
            self._dispatcher.pause_countdown(True)
            self._announcer.start_listening()
        self._hearing.follow(take)
        self._post(partial(self._show_listening, True))

    def _end(self, how: End) -> None:
        self._microphone.stop_recording()
        with self._takes_lock:
            if self._takes:
                self._takes[-1].finish(how)
        self._post(partial(self._show_listening, False))

    def _handle(self, take: Take, heard: Heard, problem: str) -> None:
        with self._takes_lock:
            doubtful = heard.doubtful or take.overtaken
            utterance = replace(take.utterance, text=heard.text, doubtful=doubtful)
            reflex = handle_reflex(utterance, self._dispatcher) if heard.text else None
            self._takes.remove(take)
            if not self._takes:
                self._dispatcher.pause_countdown(False)
                unheard = "" if heard.text or take.was_a_tap else "I heard nothing."
                deaf = "" if self._microphone.working else "There is no microphone."
                self._announcer.stop_listening(problem or deaf or unheard)
        self._reporter("utterance")(problem)
        if reflex:
            self._post(partial(self.reflexed.emit, utterance, reflex))
        else:
            self._post(partial(self.heard.emit, utterance))

    # The UI thread.

    def _show_listening(self, listening: bool) -> None:
        if listening:
            self._timer.start()
            self._load_model()  # another try, if the last one failed
        else:
            self._timer.stop()
            self.level.emit(0.0)
        self.listening.emit(listening)

    def _tick(self) -> None:
        self._talk_key.tick()
        with self._takes_lock:
            if not self._takes or (take := self._takes[-1]).end:
                return
            if self._dispatcher.snapshot.running:
                # Approved just before the key went down, and started just after.
                unstopped = take.utterance.stops == self._dispatcher.stops
                fresh = begin_utterance(self._dispatcher, "voice")
                if unstopped:
                    take.utterance = replace(take.utterance, stops=fresh.stops, interrupted=True)
        self.level.emit(take.recording.level)

    def _set_problem(self, topic: str, problem: str) -> None:
        if self._problems[topic] != problem:
            self._problems[topic] = problem
            self.status.emit(" ".join(filter(None, self._problems.values())))

    def _load_model(self, fetch: bool = False) -> None:
        """Only with a microphone, so that a person who types is not asked for a download."""
        local = self._hearing.listener.local
        if local.ready.is_set():
            self.download_offered.emit(False)
        elif (fetch or self._microphone.working) and not local.loading:
            self.download_offered.emit(False)
            self._set_problem("model", "Getting the speech model ready. You can type meanwhile.")
            local.load_in_background(self._fetched, partial(self._loaded, fetch), fetch)

    def _run_posted(self, call: Callable[[], None]) -> None:
        if not self._closed:
            call()

    # News from other threads.

    def _post(self, call: Callable[[], None]) -> None:
        if not self._closed:
            self._posted.emit(call)

    def _reporter(self, topic: str) -> Report:
        return lambda problem: self._post(partial(self._set_problem, topic, problem))

    def _microphone_changed(self, problem: str) -> None:
        self._reporter("microphone")(problem)
        # A moment later, or the model's imports would hold up the window's first paint.
        load = partial(self._run_posted, self._load_model)
        self._post(lambda: QTimer.singleShot(_FIRST_PAINT_MS, self, load))

    def _fetched(self, part: float) -> None:
        self._post(partial(self.progress.emit, part))

    def _loaded(self, fetching: bool, error: SpeechError | None) -> None:
        self._fetched(1.0)
        self._reporter("model")(f"{error} You can still type." if error else "")
        if isinstance(error, NotFetchedError) or (fetching and error):
            self._post(partial(self.download_offered.emit, True))

    def _watch_keys(self) -> GlobalKeys | None:
        if not self._settings.global_keys:
            return None
        return GlobalKeys(
            self._settings.keys,
            talk_down=partial(self._talk_key.down, "system"),
            talk_up=partial(self._talk_key.up, "system"),
            stop=partial(self._dispatcher.stop, "the system-wide stop key"),
            report=self._reporter("keys"),
        )
