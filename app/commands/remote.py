"""`sayso talk`, `sayso stop` and `sayso mcp`: reach the running app."""

import argparse

from adapters.local_socket import send, send_to_all
from app.console import tell


def run(args: argparse.Namespace) -> int:
    if args.command == "mcp":
        from adapters.mcp.stdio_bridge import StdioBridge

        StdioBridge().run()
        return 0
    if args.command == "stop" and (replies := send_to_all("stop")):
        doubts = [(process, reply) for process, reply in replies if reply != ""]
        for process, doubt in doubts:
            tell(f"sayso: process {process} may not have stopped. {doubt or 'It did not answer.'}")
        return 1 if doubts else 0
    if args.command == "stop" or send(args.command) is None:
        tell(f"sayso: no running Sayso took '{args.command}'.")
        return 1
    return 0
