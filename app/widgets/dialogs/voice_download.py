"""The offer to fetch the natural voice, which is never fetched unasked."""

from functools import partial

from PySide6.QtWidgets import QWidget

from adapters.speech.piper_store import VOICE_MB, fetch_voice
from app.widgets.background import Background
from app.widgets.layouts import button, column
from app.widgets.plain import plain_label
from core.errors import SaysoError


class VoiceDownload(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._background = Background(self)
        self.button = button(f"Download the natural voice ({VOICE_MB} MB)", self._fetch)
        self.status = plain_label(
            "From Hugging Face. Until then, the system's voice speaks.", "small", wrap=True
        )
        self.setLayout(column(self.button, self.status, spacing=4))

    def _fetch(self) -> None:
        self.button.setEnabled(False)
        self._show_progress(0.0)
        progress = partial(self._background.post, self._show_progress)
        self._background.run(partial(fetch_voice, progress), self._fetched, self._failed)

    def _show_progress(self, part: float) -> None:
        self.status.setText(f"Downloading: {part:.0%}")

    def _fetched(self, _folder: object) -> None:
        self.status.setText("The natural voice is ready.")

    def _failed(self, error: SaysoError) -> None:
        self.button.setEnabled(True)
        self.status.setText(str(error))
