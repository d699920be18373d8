"""The question, the gate's verdict on it, and the three buttons that matter."""

import math
import time
from collections.abc import Callable
from textwrap import shorten

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QScrollArea, QSizePolicy, QWidget

from app import theme
from app.state_words import WAITING_FOR_THE_WAY, state_words, way_is_blocked, whole_title
from app.widgets.announce import announce
from app.widgets.layouts import button, column, holder, row
from app.widgets.plain import plain_label, set_role, set_tone
from core.dispatch.plan import Prompt
from core.dispatch.question import Question
from core.dispatch.results import Snapshot
from core.gate.verdict import Level, Verdict
from core.light import Light
from core.text.approval import WORDS_TO_SAY

_COUNTDOWN_MS = 250
_HURRY_S = 8
_LONGEST_LARGE_TITLE, _LONGEST_RUNNING_TITLE = 70, 160
_TONES = {
    Light.LISTENING: "info",
    Light.WAITING: "allow",
    Light.MOVING: "allow",
    Light.LIMITED: "limit",
    Light.REFUSED: "stop",
}
_MEANINGS = {
    Level.ALLOW: "Every safety check passed",
    Level.LIMIT: "Allowed at reduced speed",
    Level.STOP: "The safety gate says no",
}


class ConfirmPanel(QFrame):
    """Stop stays in one spot whatever is shown, so that a hand can find it."""

    confirmed = Signal(float)  # when the button went down, on the dispatcher's clock
    declined = Signal()
    stopped = Signal()
    more_time_asked = Signal()
    reshaped = Signal()  # `wanted_height` may have changed

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.question: Question | None = None
        self.shown_at = 0.0  # when the open question reached the screen
        self._clock = clock
        self._pressed_at = -math.inf
        self._announced = ""
        self._compact = False
        self.setProperty("role", "card")

        self.state = plain_label(role="heading")
        self.stop_button = button("Stop", self.stopped.emit, "stop")
        self.stop_button.setIcon(theme.icon("stop", theme.colours().on_fill))
        self.robot = plain_label(role="badge")
        self.next_robot = plain_label(role="badge")
        self.outside = plain_label("Asked by another assistant", "badge", tone="limit")
        self.title = plain_label(role="title", wrap=True)
        self.details = plain_label(wrap=True)
        self.level = plain_label(role="badge")
        self._meaning = plain_label(role="muted", wrap=True)
        self.reasons = plain_label(wrap=True)
        self._badges = holder(
            column(
                row(self.robot, self.next_robot, None, spacing=6),
                row(self.outside, None),
                spacing=4,
            )
        )
        verdict = row(self.level, self._meaning)
        verdict.setStretch(1, 1)
        verdict.setAlignment(self.level, Qt.AlignmentFlag.AlignVCenter)
        self._verdict = holder(verdict)
        self._text = holder(
            column(
                self._badges, self.title, self._verdict, self.reasons, self.details, None, spacing=6
            )
        )
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(self._text)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._scroll.setAccessibleName("Question and verdict")
        self._answers = self._build_answers()
        self._top = row(self.state, None, self.stop_button)
        layout = column(self._top, self._scroll, self._answers, margin=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        self._countdown = QTimer(self, interval=_COUNTDOWN_MS)
        self._countdown.timeout.connect(self._count_down)
        self.show_snapshot(Snapshot())

    def _build_answers(self) -> QWidget:
        self.confirm_button = button(
            "Confirm", lambda: self.confirmed.emit(self._pressed_at), "confirm"
        )
        self.confirm_button.pressed.connect(self._note_press)
        self.decline_button = button("Decline", self.declined.emit)
        self._time_bar = QProgressBar(maximum=1000, textVisible=False)
        self._time_bar.setProperty("role", "meter")
        self._time_bar.setAccessibleName("Time left to answer")
        self.time_left = plain_label(role="small")
        more_time = button("More time", self.more_time_asked.emit, "link")
        self._keys = plain_label(role="small", wrap=True)
        self.words_to_say = plain_label(f"To approve, say “{WORDS_TO_SAY}”.", wrap=True)
        for label in (self._keys, self.words_to_say):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        clock = row(self._time_bar, self.time_left, more_time)
        buttons = row(self.confirm_button, self.decline_button)
        buttons.setStretch(0, 3)
        buttons.setStretch(1, 2)
        return holder(column(clock, buttons, self._keys, self.words_to_say, spacing=4))

    def show_keys(self, stop: str, confirm: str, decline: str) -> None:
        self.stop_button.setText(f" Stop   {stop}")
        self.stop_button.setAccessibleName(f"Stop, {stop}")
        self._keys.setText(f"{confirm}   ·   {decline} or “no”")
        self.confirm_button.setToolTip(confirm)
        self.decline_button.setToolTip(decline)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        question, tone = snapshot.question, _TONES[snapshot.light]
        is_new = question is not None and (not self.question or self.question.id != question.id)
        self.question = question
        prompt = question.prompt if question else snapshot.running
        self.state.setText(f"●  {state_words(snapshot)}")
        set_tone(self.state, tone)
        set_tone(self, "" if snapshot.light == Light.LISTENING else tone)
        self._badges.setVisible(prompt is not None)
        self.outside.setVisible(bool(question and question.outside))
        if prompt:
            self._show_prompt(prompt, asking=question is not None)
            self._show_verdict(question.verdict if question else snapshot.verdict)
            if way_is_blocked(snapshot):
                self._meaning.setText(snapshot.worded(WAITING_FOR_THE_WAY))
        else:
            self._show_rest(snapshot)
        self._answers.setVisible(question is not None)
        if is_new:
            self.shown_at = self._clock()
            self._scroll.verticalScrollBar().setValue(0)
        if question:
            self._count_down()
            self._countdown.start()
        else:
            self._countdown.stop()
        self._announce(snapshot)
        self.reshaped.emit()

    def set_compact(self, compact: bool) -> None:
        """Where lines are few, they go to the question."""
        self._compact = compact
        self._keys.setVisible(not compact)
        self._size_title()

    def wanted_height(self, outer_width: int) -> int:
        """With nothing to scroll."""
        for part in (self._badges, self._verdict, self._text, self._answers):
            if layout := part.layout():
                layout.activate()
        width = outer_width - 40  # less a scroll bar, which would otherwise keep itself needed
        text = max(self._text.heightForWidth(width), 0) + 4
        answers = self._answers.heightForWidth(width) + 8 if self.question else 0
        return self._top.sizeHint().height() + text + answers + 38

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.reshaped.emit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            em = self.fontMetrics().height()
            self.stop_button.setIconSize(QSize(em, em))
            self.stop_button.setMinimumSize(8 * em, em + 26)
            for answer in (self.confirm_button, self.decline_button):
                answer.setMinimumHeight(em + 22)

    def _show_prompt(self, prompt: Prompt, asking: bool) -> None:
        for badge, part in ((self.robot, prompt), (self.next_robot, prompt.then)):
            _show(badge, part.robot_label if part else "")
            set_tone(badge, "real" if part and part.real else "info")
        title = prompt.line if asking else whole_title(prompt)
        parts = [prompt, prompt.then] if prompt.then else [prompt]
        lines = []
        for part in parts:
            told = part.title.rstrip("?").lower() in title.lower()
            rest = [] if told else [f"{part.title.rstrip('?')}."]
            rest += (sentence for sentence in part.details if sentence not in part.cautions)
            lines.append(" ".join([f"{part.robot.capitalize()}:"] * (len(parts) - 1) + rest))
        details = "\n".join(lines)
        _show(
            self.title,
            title
            if asking
            else shorten(title.rstrip("?"), _LONGEST_RUNNING_TITLE, placeholder="…"),
        )
        self._size_title()
        _show(self.details, details if asking else "")

    def _size_title(self) -> None:
        large = not self._compact and len(self.title.text()) <= _LONGEST_LARGE_TITLE
        set_role(self.title, "title" if large else "heading")

    def _show_rest(self, snapshot: Snapshot) -> None:
        self.title.hide()
        refusal = snapshot.refusal if snapshot.refused else None
        by_gate = refusal is not None and refusal.verdict.level == Level.STOP
        self._show_verdict(refusal.verdict if refusal and by_gate else None)
        told = refusal or snapshot.ending
        text = told.text if told else "Nothing moves without your say-so."
        _show(self.details, snapshot.worded("" if by_gate else text))

    def _show_verdict(self, verdict: Verdict | None) -> None:
        self._verdict.setVisible(verdict is not None)
        if verdict:
            self.level.setText(verdict.level.name)
            set_tone(self.level, verdict.level.name.lower())
            self._meaning.setText(_MEANINGS[verdict.level])
        reasons = verdict.reasons if verdict else ()
        lines = (f"{r.rule.replace('_', ' ').capitalize()}: {r.text}." for r in reasons)
        _show(self.reasons, "\n".join(dict.fromkeys(lines)))

    def _announce(self, snapshot: Snapshot) -> None:
        labels = [self.robot, self.next_robot, self.outside, self.title, self.details, self.level]
        labels += [self.reasons, *[self._meaning] * way_is_blocked(snapshot)]
        parts = [label.text() for label in labels if label.isVisibleTo(self)]
        text = ". ".join([state_words(snapshot), *(part.rstrip(".") for part in parts)])
        if text != self._announced:
            self._announced = text
            self._scroll.setAccessibleDescription(text)
            announce(self, text, urgent=snapshot.light in (Light.WAITING, Light.REFUSED))

    def _note_press(self) -> None:
        self._pressed_at = self._clock()

    def _count_down(self) -> None:
        if question := self.question:
            seconds = max(0.0, question.seconds_left(self._clock()))
            paused = question.paused_at is not None
            self.time_left.setText("Paused" if paused else f"{math.ceil(seconds)} s")
            self._time_bar.setUpdatesEnabled(False)  # or it paints the half-arranged window at once
            self._time_bar.setValue(round(1000 * min(1.0, seconds / question.time_s)))
            self._time_bar.setUpdatesEnabled(True)
            set_tone(self._time_bar, "limit" if seconds < _HURRY_S else "allow")


def _show(label: QLabel, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))
