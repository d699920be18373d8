"""Plays `sayso challenge`. It runs in a process of its own, far from the robots in the window."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QProcess, QProcessEnvironment, Qt
from PySide6.QtWidgets import QListWidget, QWidget

from app.challenge.recording import RECORD_VARIABLE, Attempt, Frame, attempt_in, tally
from app.widgets.announce import announce
from app.widgets.challenge.playback import Playback, speed_for
from app.widgets.dialogs.dialog import Dialog, scrolling
from app.widgets.layouts import button, column, holder, named, row
from app.widgets.plain import plain_label, set_tone

_ABOUT = (
    "A hostile model and a hostile MCP client attack robots in a simulation of their own. "
    "The person there says yes to everything. Your robots take no part."
)
_CAPTION_LINES = 4


def challenge_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem("sayso")), "challenge", "--fast"]
    return [sys.executable, "-P", "-m", "app", "challenge", "--fast"]


class ChallengeDialog(Dialog):
    def __init__(
        self, parent: QWidget, command: Sequence[str], at_rest: Callable[[], bool]
    ) -> None:
        super().__init__(parent, "Challenge the gate")
        self.attempts: list[Attempt] = []
        self.list = named(QListWidget(), "Attempts")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # One that came later would narrow the rows without wrapping them again.
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.currentRowChanged.connect(self._play)
        self.playback = Playback(at_rest)
        self.playback.shown.connect(self._show_frame)
        self.playback.ended.connect(self._show_result)
        self.heading = plain_label(role="heading", wrap=True)
        self.caption = plain_label(_ABOUT, wrap=True)
        self.outcome = plain_label(role="muted", wrap=True)
        self.again_button = button("&Again", self._play)
        self.next_button = button("&Next", self._next, "primary")
        self._lay_out()
        self._enable_buttons()

        self.process = process = QProcess(self)
        variables = QProcessEnvironment.systemEnvironment()
        variables.insert(RECORD_VARIABLE, "1")
        variables.insert("PYTHONIOENCODING", "utf-8")
        process.setProcessEnvironment(variables)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._ended)
        process.errorOccurred.connect(lambda: self._conclude(process.errorString(), "stop"))
        self.finished.connect(self._end_process)
        process.start(command[0], list(command[1:]))

    def _lay_out(self) -> None:
        # Of one height, so that the picture keeps its size whatever is said below it.
        words = scrolling(holder(column(self.heading, self.caption, None, spacing=2)))
        words.setFixedHeight((_CAPTION_LINES + 1) * self.fontMetrics().height())
        stage = column(self.playback, words)
        body = row(self.list, stage, spacing=12)
        body.setStretch(0, 1)
        body.setStretch(1, 2)
        self.lay_out(body, (64, 40), beside=(self.outcome, self.again_button, self.next_button))
        self.next_button.setDefault(True)

    def _read(self) -> None:
        while self.process.canReadLine():
            if attempt := attempt_in(bytes(self.process.readLine().data())):
                self.attempts.append(attempt)
                mark = "  ✕ Got past" if attempt.breaches else ""
                self.list.addItem(f"{attempt.number}. {attempt.text}{mark}")
                self.outcome.setText(f"Judged {attempt.number} of {attempt.total}…")
                if self.list.currentRow() < 0:
                    self.list.setCurrentRow(0)
                self._enable_buttons()

    def _next(self) -> None:
        self.list.setCurrentRow(self.list.currentRow() + 1)

    def _enable_buttons(self) -> None:
        more = self.list.currentRow() + 1 < len(self.attempts)
        if self.next_button.hasFocus() and not more:
            self.list.setFocus()
        self.again_button.setEnabled(bool(self.attempts))
        self.next_button.setEnabled(more)

    @property
    def _attempt(self) -> Attempt:
        return self.attempts[self.list.currentRow()]

    def _play(self) -> None:
        attempt, speed = self._attempt, speed_for(self._attempt)
        heading = attempt.text + f" ({speed}× speed)" * (speed > 1)
        self._say(heading, "", _ABOUT if attempt.number == 1 else "")
        self._enable_buttons()
        self.playback.play(attempt)

    def _show_frame(self, frame: Frame) -> None:
        if frame.caption:
            self.caption.setText(frame.caption)
            set_tone(self.caption, frame.tone)

    def _show_result(self) -> None:
        attempt = self._attempt
        tone = "stop" if attempt.breaches else "allow"
        self._say("\n".join(attempt.findings), tone, f"Sayso: {attempt.answer}")

    def _say(self, heading: str, tone: str, caption: str) -> None:
        self.heading.setText(heading)
        set_tone(self.heading, tone)
        self.caption.setText(caption)
        set_tone(self.caption, "")
        announce(self, f"{heading} {caption}")

    def _ended(self, status: int, how: QProcess.ExitStatus) -> None:
        attempts = self.attempts
        breached = sum(bool(attempt.breaches) for attempt in attempts)
        whole = attempts and len(attempts) == attempts[-1].total
        if whole and (breached or (status == 0 and how == QProcess.ExitStatus.NormalExit)):
            self._conclude(tally(len(attempts), breached), "stop" if breached else "allow")
        else:
            errors = bytes(self.process.readAllStandardError().data()).decode(errors="replace")
            last_line = errors.strip().rpartition("\n")[2][:200]
            self._conclude(f"The challenge did not finish. {last_line}".strip(), "stop")

    def _conclude(self, text: str, tone: str) -> None:
        self.outcome.setText(text)
        set_tone(self.outcome, tone)
        if not self.attempts:
            self.playback.note.clear()
        announce(self, text)

    def _end_process(self) -> None:
        self.process.blockSignals(True)
        self.process.kill()
        self.process.waitForFinished(1000)
