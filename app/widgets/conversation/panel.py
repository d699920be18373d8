"""The conversation: the transcript, the text box, the talk button and the microphone's level."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from app import theme
from app.widgets.announce import announce
from app.widgets.conversation.transcript import Kind, Transcript
from app.widgets.layouts import button, column, row
from app.widgets.plain import plain_label, set_tone

_STEPS = 100
_SHOWN_CHARACTERS = 120
_ROOM_FOR_STATUS_EM = 7


class ConversationPanel(QWidget):
    typing_began = Signal()
    submitted = Signal(str)
    talk_toggled = Signal()
    download_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._was_empty = self._ready = True
        self._listening = self._thinking = self._offers_download = False
        self._voice_status = self._placeholder = self._wake_phrase = self._waiting = ""
        self._hands_free = "off"
        self.transcript = Transcript()
        self.transcript.example_chosen.connect(self._submit_example)
        self.text_box = QLineEdit()
        self.text_box.setAccessibleName("Command")
        self.text_box.textChanged.connect(self._note_typing)
        self.text_box.returnPressed.connect(self._submit)
        self.talk_button = button("Talk", self.talk_toggled.emit)
        self.talk_button.setToolTip("Click to talk, and again when you have finished")
        self._send = button("", self._submit, "primary")
        self._send.setIcon(theme.icon("send", theme.colours().on_fill))
        self._send.setAccessibleName("Send")
        self.meter = _meter("Microphone level")
        set_tone(self.meter, "allow")
        self.download = _meter("Speech model download")
        self.status = plain_label(role="small", wrap=True)
        self.status.hide()
        self.download_button = button("Download the speech model", self.download_asked.emit)
        self.download_button.hide()
        composer = row(self.talk_button, self.text_box, self._send, spacing=6)
        layout = column(
            self.transcript,
            self.status,
            self.download_button,
            self.download,
            self.meter,
            composer,
            spacing=6,
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def add(self, kind: Kind, text: str) -> None:
        self.transcript.add(kind, text)
        if kind in ("reply", "warning", "reminder"):  # the Confirm panel announces the rest
            announce(self, text)

    def add_examples(self, examples: Sequence[str]) -> None:
        self.transcript.add("note", "Say or type something like:")
        for example in examples:
            self.transcript.add("example", example)

    def show_talk_key(self, key: str, held: bool, wake_phrase: str) -> None:
        self._wake_phrase = wake_phrase
        self._placeholder = f"Type, or {'hold' if held else 'press'} {key} to talk"
        self._show_state()

    def show_hands_free(self, state: str) -> None:
        self._hands_free = state
        self._show_state()

    def show_ready(self, ready: bool) -> None:
        """The last command that is sent meanwhile waits, and goes out once it is ready."""
        self._ready = ready
        self.talk_button.setEnabled(ready)
        if ready and (text := self._waiting):
            self.drop_waiting()
            self.typing_began.emit()
            self.submitted.emit(text)

    def drop_waiting(self) -> None:
        self._waiting = ""
        self._show_state()

    def show_listening(self, listening: bool) -> None:
        self._listening = listening
        self.meter.setValue(0)
        self.meter.setVisible(listening)
        self._show_state()

    def show_thinking(self, thinking: bool) -> None:
        self._thinking = thinking
        self._show_state()

    def show_voice_status(self, status: str) -> None:
        self._voice_status = status
        self._show_state()

    def show_level(self, level: float) -> None:
        self.meter.setValue(round(level * _STEPS))

    def offer_download(self, offered: bool) -> None:
        self._offers_download = offered
        self._show_state()

    def show_download(self, fraction: float) -> None:
        self.download.setValue(round(fraction * _STEPS))
        self.download.setVisible(fraction < 1)

    def clear_status(self) -> None:
        self._thinking, self._voice_status = False, ""
        self._offers_download, self._hands_free = False, "off"
        self.download.hide()
        self.show_listening(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_state()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            em = self.fontMetrics().height()
            self.talk_button.setIcon(theme.icon("microphone", theme.colours().text))
            for each in (self.talk_button, self._send):
                each.setIconSize(QSize(em, em))
            for part in (self.talk_button, self.text_box, self._send):
                part.setMinimumHeight(em + 18)
            self.setMinimumHeight(em + 28)  # a long question may take all but the text box

    def _show_state(self) -> None:
        self.talk_button.setText("Done" if self._listening else "Talk")
        set_tone(self.talk_button, "allow" if self._listening else "")
        prompts = {"waiting": f"Type, or say “{self._wake_phrase}”", "answer": "Answer now…"}
        prompt = prompts.get(self._hands_free, self._placeholder)
        self.text_box.setPlaceholderText("Listening…" if self._listening else prompt)
        status = "Thinking…" if self._thinking else self._voice_status
        status = f"In a moment: {self._waiting[:_SHOWN_CHARACTERS]}" if self._waiting else status
        self.status.setText(status)
        roomy = self.height() > _ROOM_FOR_STATUS_EM * self.fontMetrics().height()
        self.status.setVisible(bool(status) and roomy)
        self.download_button.setVisible(self._offers_download and roomy and not self._thinking)

    def _note_typing(self, text: str) -> None:
        if text and self._was_empty:
            self.typing_began.emit()
        self._was_empty = not text

    def _submit(self) -> None:
        if not (text := self.text_box.text().strip()):
            return
        self.text_box.clear()
        if self._ready:
            self.submitted.emit(text)
        else:
            self._waiting = text
            self._show_state()

    def _submit_example(self, text: str) -> None:
        self.typing_began.emit()
        self.submitted.emit(text)
        self.text_box.setFocus()


def _meter(name: str) -> QProgressBar:
    meter = QProgressBar(maximum=_STEPS, textVisible=False)
    meter.setProperty("role", "meter")
    meter.setAccessibleName(name)
    meter.hide()
    return meter
