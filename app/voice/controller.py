"""Everything the window needs of voice: the talk key or wake phrase in, words and status out."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from adapters.global_keys import GlobalKeys
from adapters.settings import Settings
from adapters.speech import cues
from adapters.speech.audio import Heard, Report, SpeechError
from adapters.speech.hotwords import hotwords_for
from adapters.speech.listener import Listener
from adapters.speech.microphone import Microphone, Recording
from adapters.speech.narrator import Narrator
from adapters.speech.speaker import Speaker
from adapters.speech.wake_phrase import WakePhrase
from adapters.speech.whisper_store import NotFetchedError
from app.voice.announcer import Announcer
from app.voice.answer_window import AnswerWindow
from app.voice.hands_free import HandsFree, State
from app.voice.pending_utterance import Opening, PendingUtterance
from app.voice.speech_thread import SpeechThread
from app.voice.talk_key import End, TalkKey
from app.widgets.background import Background
from core.agent.reflex import Reflex, handle_reflex
from core.agent.utterance import Utterance
from core.text.approval import is_spoken_approval
from core.text.words import PAUSE, split_words

if TYPE_CHECKING:
    from app.runtime import Runtime

_TICK_MS = 20
_FIRST_PAINT_MS = 300
_TOPICS = ("microphone", "model", "utterance", "service", "speaker", "voice", "keys", "wake")
_CORRECTING = (("no", PAUSE), ("actually", PAUSE))


class VoiceController(QObject):
    """What is said to Sayso ends in `heard` or `reflexed`. Signals arrive on the UI thread."""

    hands_free = Signal(str)  # a State
    listening = Signal(bool)
    level = Signal(float)  # 0 to 1, while listening
    status = Signal(str)  # all that is wrong at present; empty when all is well
    progress = Signal(float)  # of the model's download; 1 when it is over
    download_offered = Signal(bool)  # the model is missing; `download_model` is the person's yes
    heard = Signal(object)  # Utterance; empty text means no speech
    reflexed = Signal(object, object)  # Utterance, Reflex

    def __init__(
        self, runtime: "Runtime", settings: Settings, begin: Callable[[bool], Utterance]
    ) -> None:
        """`begin` is called as an utterance begins, on any thread, and told if it is hands-free."""
        super().__init__()
        self._begin_utterance = begin
        self._dispatcher = runtime.dispatcher
        clock = self._dispatcher.clock
        self._settings = settings
        self._ui = Background(self)
        self._problems = dict.fromkeys(_TOPICS, "")
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

        self._pending_lock = threading.Lock()
        self._pending: list[PendingUtterance] = []  # begun and not yet handled, oldest first
        self.answer_window = AnswerWindow(self._dispatcher)
        self.key_is_down = False
        self._hands_free: HandsFree | None = None
        self._talk_key = TalkKey(self._begin, self._end, clock)
        self._talk_key.toggles = settings.talk_mode == "toggle"
        self._speaker = Speaker(self._reporter("speaker"), clock)
        self._narrator = Narrator(settings, self._speaker, self._reporter("voice"))
        self._announcer = Announcer(self._dispatcher, self._speaker, self._narrator)
        self._speech = SpeechThread(
            Listener(settings, self._reporter("service")),
            lambda: hotwords_for(runtime.site),
            self._handle,
        )
        self._speech.start()
        self._microphone = Microphone(settings.microphone, self._microphone_changed, clock)
        self._microphone.open_on_demand(settings.microphone_on_demand)
        self._global_keys = self._watch_keys()
        self._listen_hands_free()

    @property
    def ready(self) -> bool:
        """The microphone works and the local model is warm."""
        return self._microphone.working and self._speech.listener.local.ready.is_set()

    def key_down(self) -> None:
        self._talk_key.down("window")

    def key_up(self) -> None:
        self._talk_key.up("window")

    def focus_lost(self) -> None:
        self._talk_key.focus_lost()

    def toggle(self) -> None:
        self._talk_key.toggle()

    def talk_command(self) -> None:
        self._talk_key.command()

    def note_command(self, utterance: Utterance) -> None:
        """Call as it goes to the agent."""
        self.answer_window.note_command(utterance)
        self._announcer.command = "" if utterance.source == "pointer" else utterance.text

    def say(self, text: str) -> None:
        self._announcer.say(text)

    def repeat(self, whole: bool = False) -> None:
        """Say the open question again, `whole` with its details, or else the last reply."""
        self._announcer.repeat(whole)

    def hush(self) -> None:
        self._announcer.hush()

    def download_model(self) -> None:
        self._load_model(fetch=True)

    def apply(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        self._announcer.apply(settings)
        self._talk_key.toggles = settings.talk_mode == "toggle"
        if settings.speech != old.speech:
            self._speech.listener.remote = settings.speech == "deepgram"
            self._set_problem("service", "")
            self._set_problem("voice", "")
        if settings.speech_model != old.speech_model:
            self._speech.listener.choose_model(settings.speech_model)
            self._load_model()
        if settings.microphone != old.microphone:
            self._talk_key.finish(End.CUT_SHORT)
            self._microphone.choose(settings.microphone)
        self._microphone.open_on_demand(settings.microphone_on_demand)
        if (settings.hands_free, settings.wake_phrase) != (old.hands_free, old.wake_phrase):
            self._listen_hands_free()
        if (settings.keys, settings.global_keys) != (old.keys, old.global_keys):
            if self._global_keys:
                self._global_keys.close()
            self._set_problem("keys", "")
            self._global_keys = self._watch_keys()

    def close(self) -> None:
        self._ui.close()
        self._timer.stop()
        self._end_hands_free_mode()
        if self._global_keys:
            self._global_keys.close()
        self._announcer.close()
        for part in (self._speech, self._microphone, self._narrator, self._speaker):
            part.close()
        self._speech.listener.close()

    # An utterance. These run on whichever thread has the news, so Stop never waits for the UI.

    def _begin(self) -> None:
        if self._ui.closed:
            return
        pending = PendingUtterance(
            self._begin_utterance(False), self._microphone.record(), self._speaker
        )
        with self._pending_lock:
            self.key_is_down = True
            self.answer_window.close()
            self._follow(pending)

    def _end(self, how: End) -> None:
        self._microphone.stop_recording()
        with self._pending_lock:
            self.key_is_down = False
            if self._pending:
                self._pending[-1].finish(how)
            self._ui.post(self._show_listening, False)

    def _follow(self, pending: PendingUtterance) -> None:
        """Call under the lock."""
        for earlier in self._pending:
            earlier.overtaken = True
            if not earlier.end:
                earlier.finish(End.ABANDONED)
        self._pending.append(pending)
        self._dispatcher.pause_countdown(True)
        self._speech.follow(pending)
        if pending.opening != "answer":
            self._announcer.start_listening()
            self._ui.post(self._show_listening, True)

    def _handle(self, pending: PendingUtterance, heard: Heard, problem: str) -> None:
        overheard = pending.opening == "answer"
        with self._pending_lock:
            doubtful = heard.doubtful or pending.overtaken
            utterance = replace(pending.utterance, text=heard.text, doubtful=doubtful)
            reflex = handle_reflex(utterance, self._dispatcher) if heard.text else None
            self._pending.remove(pending)
            if not self._pending:
                self._dispatcher.pause_countdown(False)
            if not overheard and all(other.opening == "answer" for other in self._pending):
                unheard = "" if heard.text or pending.was_a_tap else "I heard nothing."
                deaf = "" if self._microphone.working else "There is no microphone."
                self._announcer.stop_listening(problem or deaf or unheard)
            self._reporter("utterance")(problem)
            if reflex:
                self._listen_on(utterance, reflex)
                self._ui.post(self.reflexed.emit, utterance, reflex)
            elif pending.end != End.ABANDONED and (not overheard or _is_a_reply(utterance)):
                self._ui.post(self.heard.emit, utterance)

    def _listen_on(self, utterance: Utterance, reflex: Reflex) -> None:
        if reflex.kind == "yes":
            self.answer_window.renew()
        elif utterance.hands_free:
            approving = is_spoken_approval(utterance.text)
            self.answer_window.expect_another(utterance.question_id, approving)

    # What HandsFree asks of its host, on its own thread.

    def begin_hands_free(
        self, recording: Recording, began_at: float, opening: Opening, phrase: WakePhrase
    ) -> PendingUtterance | None:
        if self._ui.closed or (opening == "answer" and self._dispatcher.snapshot.running):
            return None
        begun, question = self._begin_utterance(True), self._dispatcher.snapshot.question
        if opening == "answer" and question and begun.question_id != question.id:
            return None  # it is not on the screen yet
        utterance = replace(
            begun,
            began_at=begun.began_at - (self._dispatcher.clock() - began_at),
            needs_key=question is not None and self.answer_window.needs_key(question),
        )
        pending = PendingUtterance(utterance, recording, self._speaker, opening=opening)
        pending.phrase = phrase if opening == "with_phrase" else None
        with self._pending_lock:
            if self.key_is_down:
                return None
            self._follow(pending)
        return pending

    def end_hands_free(self, pending: PendingUtterance, how: End) -> None:
        with self._pending_lock:
            if not pending.end:
                pending.finish(how)
                self._ui.post(self._show_listening, False)

    def pause_under_key(self) -> None:
        self._talk_key.pause()

    def stop_by_word(self) -> None:
        """Whatever else was said with it is not kept."""
        stops, now = self._dispatcher.stops, self._dispatcher.clock()
        utterance = Utterance("Stop", "voice", stops, None, now, hands_free=True)
        self._ui.post(self.reflexed.emit, utterance, handle_reflex(utterance, self._dispatcher))

    def invite_answer(self) -> None:
        if not self._settings.muted:
            self._speaker.play(cues.LISTENING)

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
        with self._pending_lock:
            if not self._pending or (pending := self._pending[-1]).end:
                return
            if self._dispatcher.snapshot.running:
                # Approved just before the key went down, and started just after.
                unstopped = pending.utterance.stops == self._dispatcher.stops
                fresh = self._begin_utterance(pending.utterance.hands_free)
                if unstopped:
                    pending.utterance = replace(
                        pending.utterance, stops=fresh.stops, interrupted=True
                    )
        self.level.emit(pending.recording.level)

    def _listen_hands_free(self) -> None:
        self._end_hands_free_mode()
        show: Callable[[State], None] = partial(self._ui.post, self.hands_free.emit)
        show("deaf" if self._settings.hands_free else "off")
        self._reporter("wake")("")
        if not self._settings.hands_free:
            return
        try:
            phrase = WakePhrase(self._settings.wake_phrase)
        except SpeechError as error:
            self._reporter("wake")(f"Hands-free is not listening: {error}.")
            return
        parts = self._speech.listener, self._speaker, self._dispatcher, self.answer_window
        self._hands_free = HandsFree(self, phrase, *parts, show)
        self._microphone.stream_to(self._hands_free.feed)
        self._talk_key.taps = True

    def _end_hands_free_mode(self) -> None:
        self._talk_key.taps = False
        self._microphone.stream_to(None)
        if self._hands_free:
            self._hands_free.close()
            self._hands_free = None

    def _set_problem(self, topic: str, problem: str) -> None:
        if self._problems[topic] != problem:
            self._problems[topic] = problem
            self.status.emit(" ".join(filter(None, self._problems.values())))

    def _load_model(self, fetch: bool = False) -> None:
        """Only with a microphone, so that a person who types is not asked for a download."""
        local = self._speech.listener.local
        if local.ready.is_set():
            self.download_offered.emit(False)
        elif (fetch or self._microphone.working) and not local.loading:
            self.download_offered.emit(False)
            self._set_problem("model", "Getting the speech model ready. You can type meanwhile.")
            local.load_in_background(self._fetched, partial(self._loaded, fetch), fetch)

    # News from other threads.

    def _reporter(self, topic: str) -> Report:
        return lambda problem: self._ui.post(self._set_problem, topic, problem)

    def _microphone_changed(self, problem: str) -> None:
        self._reporter("microphone")(problem)
        # A moment later, or the model's imports would hold up the window's first paint.
        load = partial(self._ui.post, self._load_model)
        self._ui.post(QTimer.singleShot, _FIRST_PAINT_MS, self, load)

    def _fetched(self, part: float) -> None:
        self._ui.post(self.progress.emit, part)

    def _loaded(self, fetching: bool, error: SpeechError | None) -> None:
        self._fetched(1.0)
        self._reporter("model")(f"{error} You can still type." if error else "")
        if isinstance(error, NotFetchedError) or (fetching and error):
            self._ui.post(self.download_offered.emit, True)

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


def _is_a_reply(utterance: Utterance) -> bool:
    """Said with no wake phrase, and no reflex word. Other talk is dropped here, unrecorded."""
    words = split_words(utterance.text)
    if utterance.question_id is None:
        return bool(words)
    return words[:2] in _CORRECTING and not utterance.doubtful
