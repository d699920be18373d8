from queue import SimpleQueue

from app import terminal


def test_a_notice_is_printed_once(arm_rig, monkeypatch):
    rig, printed = arm_rig([]), SimpleQueue()
    monkeypatch.setattr(terminal, "tell", printed.put)
    terminal.Terminal(rig.runtime)
    rig.dispatcher.announce("First.")
    rig.dispatcher.stop("you")
    rig.dispatcher.announce("Second.")
    assert [printed.get(), printed.get()] == ["First.", "Second."]
