#!/usr/bin/env python3
"""Starts rosbridge and rosapi, as their launch file does, with one fault of the bridge mended.

The bridge sends a goal and destroys its client on a thread of its own, which rclpy is not safe
for. A result is lost, or the executor dies and nothing is passed on until a restart
(rosbridge_suite issue 1144). Here the executor does both itself.

    python3 sayso_bridge.py [--ros-args -p address:=127.0.0.1]
"""

from __future__ import annotations

import runpy
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_prefix
from rclpy.action import ActionClient


def _on_the_executor(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(client: ActionClient, *args: Any, **options: Any) -> Any:
        outcome: Future[Any] = Future()

        def run() -> None:
            try:
                outcome.set_result(method(client, *args, **options))
            except Exception as error:  # noqa: BLE001 (the caller gets it, and the executor lives)
                outcome.set_exception(error)

        client._node.executor.create_task(run)
        return outcome.result()

    return call


def _program(package: str, name: str) -> str:
    return str(Path(get_package_prefix(package), "lib", package, name))


def main() -> None:
    ActionClient.send_goal_async = _on_the_executor(ActionClient.send_goal_async)
    ActionClient.destroy = _on_the_executor(ActionClient.destroy)
    rosapi = subprocess.Popen([sys.executable, _program("rosapi", "rosapi_node")])
    try:
        runpy.run_path(_program("rosbridge_server", "rosbridge_websocket"), run_name="__main__")
    finally:
        rosapi.terminate()


if __name__ == "__main__":
    main()
