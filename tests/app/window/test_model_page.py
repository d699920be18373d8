"""Setting up a model server in Settings."""

from PySide6.QtTest import QTest

from adapters.settings import settings_path
from tests.support.chat_completions import calls


def test_a_server_is_tested_chosen_and_then_given_a_command(person, model_server):
    model_server.models, model_server.key = ["large", "small"], "dummy-key"
    model_server.script = [calls("ready"), calls("propose_move", place="door", more=False)]
    dialog = person.dialog("Ctrl+U")
    page = dialog.model_page
    page.decider.setCurrentIndex(page.decider.findData("openai"))

    def test_says(words):
        page.test_button.click()
        person.until(lambda: words in page.result.text())

    page.server.setText(model_server.url.replace("//", "//me:secret@"))
    dialog.accept()
    assert dialog.isVisible()
    assert "no password" in page.result.text()

    page.server.setText(f"127.0.0.1:{model_server.server_port}")
    test_says("needs a key")
    QTest.keyClicks(page.key, "dummy-key")
    test_says("2 models")
    assert [page.model.itemText(at) for at in range(page.model.count())] == ["large", "small"]
    page.model.setCurrentIndex(1)
    test_says("small answered, and can call tools")
    page.everything.click()
    dialog.accept()

    person.until(lambda: person.window.decider_label.text().startswith("small at 127.0.0.1"))
    person.come_back()
    person.type("go to the door")
    person.read_question()
    assert [request["model"] for request in model_server.requests] == ["small", "small"]
    person.until(lambda: '"openai"' in settings_path().read_text())
    assert "dummy-key" not in settings_path().read_text()
