"""Other assistants get in only when asked, and their questions are marked."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtWidgets import QApplication

from adapters.mcp.stdio_bridge import connect


async def drive_to_the_door(url, token):
    async with connect(url, token) as client:
        offer = await client.call_tool("propose_move", {"place": "door"})
        answer = await client.call_tool(
            "confirm_move", {"token": offer.structured_content["token"]}
        )
        return answer.structured_content["status"]


def test_the_copied_configuration_lets_a_client_ask(person):
    window, outside = person.window, person.window.sites.current.outside
    assert outside.address is None
    dialog = person.dialog("Ctrl+I")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        dialog.port.setValue(taken.getsockname()[1])
        dialog.switch.click()
        person.until(lambda: "cannot be used" in dialog.message.text())
    assert not dialog.switch.isChecked()

    dialog.port.setValue(0)
    dialog.switch.click()
    person.until(dialog.copy_http.isVisible)
    assert window.header.outside.isVisible()
    dialog.copy_stdio.click()
    assert json.loads(QApplication.clipboard().text())["mcpServers"]["sayso"]["args"] == ["mcp"]
    dialog.copy_http.click()
    entry = json.loads(QApplication.clipboard().text())["mcpServers"]["sayso"]
    token = entry["headers"]["Authorization"].removeprefix("Bearer ")

    with ThreadPoolExecutor(1) as pool:
        status = pool.submit(asyncio.run, drive_to_the_door(entry["url"], token))
        person.come_back()
        person.read_question()
        assert window.confirm.outside.isVisible()
        person.press("Ctrl+Return")
        person.until(status.done)
    assert status.result() == "started"
    person.reads("door", "done")

    dialog.switch.click()
    person.until(window.header.outside.isHidden)
    assert outside.address is None

    for renewed in (False, True):
        dialog.renew.setChecked(renewed)
        dialog.switch.click()
        person.until(dialog.copy_http.isVisible)
        assert (dialog.token.text() != token) == renewed
        dialog.switch.click()
        person.until(window.header.outside.isHidden)
