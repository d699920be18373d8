from dataclasses import replace

import pytest

from adapters.settings import Settings, load_settings, save_settings, settings_path


def test_settings_come_back_as_they_were_saved():
    assert load_settings() == (Settings(), None)
    chosen = Settings(keys={"talk": "F7"}, recent_sites=("Küche.yaml",), layout={"both": "AA=="})
    save_settings(chosen)
    assert load_settings() == (chosen, None)


def test_a_file_from_an_editor_needs_only_what_differs(sayso_home):
    sayso_home.mkdir()
    settings_path().write_text('{"muted": true}', encoding="utf-8-sig")
    assert load_settings() == (replace(Settings(), muted=True), None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1"),
        (b'{"theme": "da', "line 1"),
        (b"\x80\x81", "decode"),
        (b"[]", "Input should be"),
        (b'{"confirm_time_s": NaN}', "confirm_time_s"),
        (b'{"decider": 7}', "decider"),
        (b'{"version": 2}', "another version"),
    ],
)
def test_a_damaged_file_is_set_aside_with_a_message(sayso_home, content, cause):
    sayso_home.mkdir()
    for kept in ("settings-damaged.json", "settings-damaged-2.json"):
        settings_path().write_bytes(content)
        settings, message = load_settings()
        assert settings == Settings()
        assert cause in message
        assert kept in message
        assert (sayso_home / kept).read_bytes() == content


def test_saving_never_overwrites_a_damaged_file(sayso_home):
    sayso_home.mkdir()
    settings_path().write_text("{oops")
    save_settings(Settings())
    assert (sayso_home / "settings-damaged.json").read_text() == "{oops"
