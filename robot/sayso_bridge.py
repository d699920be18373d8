#!/usr/bin/env python3
"""Starts rosbridge and rosapi, as their launch file does, with one fault of the bridge mended.

The bridge destroys a goal's client on a thread of its own. If its executor is just then about to
wait on that client, the executor dies, and the bridge passes nothing on until it is restarted
(rosbridge_suite issue 1144). Here the executor destroys the client itself.

    python3 sayso_bridge.py [--ros-args -p address:=127.0.0.1]
"""

import runpy
import subprocess
import sys
from pathlib import Path

from ament_index_python.packages import get_package_prefix
from rclpy.action import ActionClient

_destroy = ActionClient.destroy


def _destroy_on_the_executor(client: ActionClient) -> None:
    client._node.executor.create_task(_destroy, client)


def _program(package: str, name: str) -> str:
    return str(Path(get_package_prefix(package), "lib", package, name))


def main() -> None:
    ActionClient.destroy = _destroy_on_the_executor
    rosapi = subprocess.Popen([sys.executable, _program("rosapi", "rosapi_node")])
    try:
        runpy.run_path(_program("rosbridge_server", "rosbridge_websocket"), run_name="__main__")
    finally:
        rosapi.terminate()


if __name__ == "__main__":
    main()
