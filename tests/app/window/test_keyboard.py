"""Everything can be reached, named and stopped without a mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QKeySequenceEdit,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTabWidget,
    QWidget,
)

from adapters.global_keys import DEFAULT_KEYS
from adapters.settings import load_settings
from app.resources import DEMO_SITE
from tests.support.window import open_window

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QKeySequenceEdit,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)


def is_control(widget):
    return isinstance(widget, CONTROLS) or widget.focusPolicy() & Qt.FocusPolicy.TabFocus


def controls_of(top):
    """What a mouse could work, without the parts that Qt builds its own controls from."""

    def is_part(widget):
        parent = widget.parentWidget()
        return parent is not top and (isinstance(parent, CONTROLS) or is_part(parent))

    return [
        widget
        for widget in top.findChildren(QWidget)
        if widget.window() is top and widget.isVisible() and widget.isEnabled()
        if is_control(widget) and not is_part(widget)
        if widget.focusProxy() is None or isinstance(widget, CONTROLS)
    ]


def walk(person, top):
    """Tab round `top`: every control must be met, and have a name."""
    met = set()
    for _ in range(3 * len(controls_of(top)) + 10):
        met.add(QApplication.focusWidget())
        person.press("Tab")
    for control in controls_of(top):
        interface = QAccessible.queryAccessibleInterface(control)
        name = control.accessibleName() or interface.text(QAccessible.Text.Name)
        assert any(map(str.isalpha, name)), f"{control} in '{top.windowTitle()}' has no name"
        reached = any(control is one or control.isAncestorOf(one) for one in met if one)
        assert reached, f"Tab never reaches '{name}' in '{top.windowTitle()}'"


def esc_stops(person, where):
    before = person.runtime.dispatcher.stops
    person.press("Esc")
    assert person.runtime.dispatcher.stops == before + 1, f"Esc in {where}"


def test_every_control_action_menu_and_dialog_of_the_demo(qtbot):
    with open_window(qtbot, DEMO_SITE) as person:
        window = person.window
        person.ask("turn around")
        walk(person, window)
        person.press("Ctrl+Backspace")
        person.until(lambda: not window.confirm.question)
        for control in controls_of(window):
            control.setFocus()
            esc_stops(person, control)

        actions = list(window.commands.by_id.values())
        keys = [action.shortcut().toString() for action in actions]
        assert all(keys)
        assert len({*keys, DEFAULT_KEYS["stop_anywhere"]}) == len(keys) + 1
        offered = [action for menu in window.commands.by_menu().values() for action in menu]
        assert {action for action in actions if action.isVisible()} == set(offered)

        for title in (action.text() for action in window.menuBar().actions()):
            person.press(QKeySequence.mnemonic(title).toString())
            person.until(QApplication.activePopupWidget)
            esc_stops(person, title)
            assert QApplication.activePopupWidget() is None
            person.press("Esc")  # leaves the menu bar

        asking = [action for action in offered if action.text().endswith("…")]
        assert len(asking) >= 9
        for action in (*asking, window.commands["help"], window.commands["about"]):
            visit_dialog(person, action)


def visit_dialog(person, action):
    dialog = person.dialog(action.shortcut().toString())
    assert not dialog.isModal(), f"'{action.text()}' keeps the mouse from the Stop button"
    tabs = dialog.findChild(QTabWidget)
    for page in range(tabs.count() if tabs else 1):
        if tabs:
            tabs.setCurrentIndex(page)
        if not isinstance(dialog, QFileDialog):  # Qt's own
            walk(person, dialog)
    if isinstance(QApplication.focusWidget(), QKeySequenceEdit):  # which records Esc as well
        esc_stops(person, "the field for a new key")
        person.press("Tab")
    esc_stops(person, action.text())
    assert not dialog.isVisible()


def test_esc_stops_from_an_open_drop_down(person):
    person.dialog("Ctrl+,").theme.showPopup()
    person.until(QApplication.activePopupWidget)
    esc_stops(person, "a drop-down")


def rebind(person, dialog, text, key):
    page = dialog.keys_page
    dialog.tabs.setCurrentWidget(page)
    page.table.setCurrentItem(page.table.findItems(text, Qt.MatchFlag.MatchExactly)[0])
    page.table.setFocus()
    person.press("Tab")
    page.message.clear()
    person.press(key)
    person.until(page.message.text)
    return page.message.text()


def test_keys_are_rebound_and_conflicts_are_caught(person):
    dialog = person.dialog("Ctrl+,")
    assert "already the key for “Talk”" in rebind(person, dialog, "Confirm", "F8")
    assert "already the key for “Stop, from any" in rebind(person, dialog, "Confirm", "F9")
    assert "needed for typing" in rebind(person, dialog, "Confirm", "Y")
    assert "needed for typing" in rebind(person, dialog, "Mute", "Ctrl+V")
    assert "is now" in rebind(person, dialog, "Confirm", "PgDown")
    assert "is now" in rebind(person, dialog, "Stop", "PgUp")
    dialog.accept()
    person.come_back()

    person.ask("go to the kitchen")
    person.press("Ctrl+Return")
    assert person.snapshot.question
    person.press("PgDown")
    person.until(lambda: person.snapshot.running)
    person.press("PgUp")
    assert person.snapshot.ending.text == "Stopped by the PgUp key."
    esc_stops(person, "the window, whatever Stop's other key")
    person.until(lambda: load_settings()[0].keys == {"confirm": "PgDown", "stop": "PgUp"})


def test_a_letter_set_as_confirm_by_hand_does_not_confirm_while_typing(qtbot, hall):
    with open_window(qtbot, hall, keys={"confirm": "B"}) as person:
        person.ask("go to the kitchen")
        person.press("B")
        assert person.snapshot.question


def test_the_confirm_key_does_nothing_from_a_dialog_that_may_cover_the_question(person):
    person.ask("go to the kitchen")
    person.dialog("F1")
    person.press("Ctrl+Return")
    assert person.snapshot.question


@pytest.mark.parametrize("in_dialog", [False, True])
def test_the_talk_key_listens_while_it_is_held(person, in_dialog):
    if in_dialog:
        person.dialog("F1")
    meter = person.window.conversation.meter
    person.send_key("F8", down=True)
    person.until(meter.isVisible)
    person.send_key("F8", down=False)
    person.until(meter.isHidden)


def test_the_talk_button_toggles(person):
    conversation = person.window.conversation
    person.click(conversation.talk_button)
    person.until(conversation.meter.isVisible)
    person.click(conversation.talk_button)
    person.until(conversation.meter.isHidden)


def test_esc_that_closes_a_menu_shows_a_stop_only_if_there_was_something_to_stop(person):
    def esc_in_a_menu():
        person.press("Alt+V")
        person.until(QApplication.activePopupWidget)
        esc_stops(person, "a menu")
        person.come_back()
        if person.window.menuBar().hasFocus():
            esc_stops(person, "the menu bar")
        person.let_pass(0.1)
        return person.window.light_bar.accessibleDescription()

    assert esc_in_a_menu() == "Ready"
    person.ask("go to the kitchen")
    assert esc_in_a_menu() == "Stopped"
    assert person.snapshot.question is None
