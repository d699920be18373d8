"""The settings dialog's page for listening and speaking."""

from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from adapters.keys import set_key
from adapters.settings import DEFAULT_WAKE_PHRASE, FASTEST_SPEECH, SLOWEST_SPEECH, Settings
from adapters.speech.piper_store import voice_folder
from adapters.speech.portaudio import microphones, sound_system
from adapters.speech.system_voice import system_voices
from adapters.speech.whisper_store import DEFAULT_MODEL
from app.widgets.background import Background
from app.widgets.dialogs.voice_download import VoiceDownload
from app.widgets.layouts import named

_ENGINES = {"local": "On this computer", "deepgram": "Deepgram (paid; sends speech to it)"}
_TALK_MODES = {"hold": "Hold while talking", "toggle": "Press to start, press to finish"}
_DEFAULT = {"": "The system's default"}
_VOICES = {"": "Sayso's natural voice", "system": "The system's default"}


class VoiceSettingsPage(QWidget):
    def __init__(self, settings: Settings, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._form = QFormLayout(self)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._microphone = self._choice("&Microphone", _DEFAULT, settings.microphone)
        self._on_demand = self._tick(
            "O&pen it only for the talk key", settings.microphone_on_demand
        )
        self._hands_free = self._tick("&Hands-free: listen for a wake phrase", settings.hands_free)
        self._wake_phrase = QLineEdit(settings.wake_phrase, placeholderText=DEFAULT_WAKE_PHRASE)
        self._row("&Wake phrase", self._wake_phrase)
        self._talk_mode = self._choice("&Talk key", _TALK_MODES, settings.talk_mode)
        self._global_keys = self._tick("Talk and stop from &other programs", settings.global_keys)
        self._engine = self._choice("Speech &engine", _ENGINES, settings.speech)
        self._key = QLineEdit(
            echoMode=QLineEdit.EchoMode.Password, placeholderText="Empty keeps the stored key"
        )
        self._row("&Deepgram key", self._key)
        self._model = QLineEdit(settings.speech_model, placeholderText=DEFAULT_MODEL)
        self._add_model_row()
        self._voice = self._choice("Local &voice", _VOICES, settings.voice)
        if voice_folder() is None:
            self._form.addRow("", VoiceDownload())
        self._rate = QSpinBox(suffix=" %", singleStep=10)
        self._rate.setRange(round(100 * SLOWEST_SPEECH), round(100 * FASTEST_SPEECH))
        self._rate.setValue(round(100 * settings.speech_rate))
        self._row("Speaking &rate", self._rate)
        self._muted = self._tick("M&ute replies and sounds", settings.muted)

        self._engine.currentIndexChanged.connect(self._engine_changed)
        self._engine_changed()
        self._hands_free.toggled.connect(self._hands_free_changed)
        self._hands_free_changed()
        # If either fails, the status line already says why there is no microphone or voice.
        background = Background(self)
        background.run(_microphones, partial(self._offer, self._microphone))
        background.run(_voices, partial(self._offer, self._voice))

    def values(self) -> dict[str, object]:
        """Fields of Settings. The key is never among them."""
        return {
            "microphone": self._microphone.currentData(),
            "microphone_on_demand": self._on_demand.isChecked(),
            "hands_free": self._hands_free.isChecked(),
            "wake_phrase": self._wake_phrase.text().strip() or DEFAULT_WAKE_PHRASE,
            "talk_mode": self._talk_mode.currentData(),
            "global_keys": self._global_keys.isChecked(),
            "speech": self._engine.currentData(),
            "speech_model": self._model.text().strip(),
            "voice": self._voice.currentData(),
            "speech_rate": self._rate.value() / 100,
            "muted": self._muted.isChecked(),
        }

    def save_key(self) -> bool:
        """False if a key was given and can be kept for this run only."""
        key = self._key.text().strip()
        return set_key("deepgram", key) if key else True

    def _row(self, label: str, field: QWidget) -> None:
        field.setAccessibleName(label.replace("&", ""))
        self._form.addRow(label, field)

    def _choice(self, label: str, choices: dict[str, str], chosen: str) -> QComboBox:
        box = QComboBox(minimumContentsLength=24)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._offer(box, choices)
        if chosen not in choices:
            box.addItem(chosen, chosen)  # a device that is unplugged stays chosen
        box.setCurrentIndex(box.findData(chosen))
        self._row(label, box)
        return box

    def _tick(self, label: str, checked: bool) -> QCheckBox:
        box = named(QCheckBox(label), label.replace("&", ""))
        box.setChecked(checked)
        self._form.addRow("", box)
        return box

    def _add_model_row(self) -> None:
        browse = named(QPushButton("&Folder…"), "Choose a speech model folder")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)
        self._model.setAccessibleName("Local speech model: a name or a folder")
        row = QHBoxLayout()
        row.addWidget(self._model)
        row.addWidget(browse)
        self._form.addRow("Local model", row)

    def _browse(self) -> None:
        # The system's own dialog would keep Esc from stopping the robot.
        options = QFileDialog.Option.ShowDirsOnly | QFileDialog.Option.DontUseNativeDialog
        if folder := QFileDialog.getExistingDirectory(self, "Speech model folder", "", options):
            self._model.setText(folder)

    def _engine_changed(self) -> None:
        self._key.setEnabled(self._engine.currentData() == "deepgram")

    def _hands_free_changed(self) -> None:
        self._wake_phrase.setEnabled(self._hands_free.isChecked())
        self._on_demand.setEnabled(not self._hands_free.isChecked())

    def _offer(self, box: QComboBox, choices: dict[str, str]) -> None:
        for value, text in choices.items():
            if (index := box.findData(value)) < 0:
                box.addItem(text, value)
            else:
                box.setItemText(index, text)


def _microphones() -> dict[str, str]:
    with sound_system.use(rescan=True, insist=True) as sounddevice:
        return {name: name for name in microphones(sounddevice)}


def _voices() -> dict[str, str]:
    return dict(sorted(system_voices().items(), key=lambda voice: voice[1]))
