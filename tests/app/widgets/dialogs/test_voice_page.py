from contextlib import closing
from dataclasses import replace
from functools import partial

import huggingface_hub
from PySide6.QtWidgets import QComboBox, QLineEdit

from adapters import keys
from adapters.settings import Settings
from app.widgets.dialogs.voice_download import VoiceDownload
from app.widgets.dialogs.voice_page import VoiceSettingsPage
from tests.support.model_hub import MockHub
from tests.support.virtual_audio import virtual_room
from tests.support.voices import require


def field(page, kind, name):
    return next(widget for widget in page.findChildren(kind) if widget.accessibleName() == name)


def test_it_offers_the_devices_and_voices_and_keeps_an_unplugged_choice(qtbot, monkeypatch):
    require("espeak-ng")
    settings = Settings(microphone="USB Audio", voice="gmw/en-us", talk_mode="toggle", muted=True)
    settings = replace(settings, hands_free=True, wake_phrase="Hi Rover", microphone_on_demand=True)
    settings = replace(settings, speech_rate=1.3)
    with virtual_room(monkeypatch):
        page = VoiceSettingsPage(settings)
        qtbot.addWidget(page)
        voices = field(page, QComboBox, "Local voice")
        qtbot.waitUntil(lambda: voices.currentText() == "English (America)")
    assert field(page, QComboBox, "Microphone").findText("headset") > 0
    assert replace(Settings(), **page.values()) == settings


def test_the_key_goes_to_the_keyring_and_never_into_the_settings(qtbot, monkeypatch):
    monkeypatch.setattr(keys, "_for_this_run", {})
    page = VoiceSettingsPage(Settings(speech="deepgram"))
    qtbot.addWidget(page)
    field(page, QLineEdit, "Deepgram key").setText("dummy-key ")
    assert page.save_key() is False  # tests have no keyring
    assert keys.get_key("deepgram") == "dummy-key"
    assert "dummy-key" not in repr(page.values())


def test_a_missing_voice_is_fetched_only_by_its_button(qtbot, monkeypatch, tmp_path):
    monkeypatch.setenv("SAYSO_CACHE", str(tmp_path / "cache"))
    with closing(MockHub(tmp_path / "no voices")) as hub:
        fetch = partial(huggingface_hub.hf_hub_download, endpoint=hub.url)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
        page = VoiceSettingsPage(Settings())
        qtbot.addWidget(page)
        offer = page.findChild(VoiceDownload)
        assert not hub.requests
        offer.button.click()
        qtbot.waitUntil(lambda: "could not be fetched" in offer.status.text())
        assert hub.requests
        assert offer.button.isEnabled()
