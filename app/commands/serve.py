"""`sayso serve`: the MCP tools over HTTP, with questions on the terminal."""

import argparse
import os
import time
from contextlib import closing, suppress

from adapters.local_socket import LocalServer
from adapters.mcp.http import HttpServer
from adapters.settings import load_settings
from app.console import show, tell
from app.headless import chosen_site, running
from app.terminal import Terminal
from core.agent.utterance import Utterance


def run(args: argparse.Namespace) -> int:
    settings, problem = load_settings()
    if problem:
        tell(f"Warning: {problem}")
    port = settings.mcp_port if args.port is None else args.port
    with running(chosen_site(args), args.watch_only, real_time=True) as runtime:
        dispatcher = runtime.dispatcher
        dispatcher.question_time_s = settings.confirm_time_s

        def on_command(utterance: Utterance | None) -> None:
            if utterance:
                tell("No question is waiting. Commands come from the MCP client.")

        terminal = Terminal(runtime, False, on_command)
        http = HttpServer(runtime.mcp_server(outside=True), port)
        local = LocalServer({"stop": terminal.stop_command, "mcp": lambda: http.address})
        with closing(http), closing(local), suppress(KeyboardInterrupt):
            http.start()
            local.start()
            show(f"Serving MCP at {http.url}")
            if not os.environ.get("SAYSO_MCP_TOKEN"):
                # Output that is not a terminal is a file or a log, where no secret belongs.
                unseen = "set SAYSO_MCP_TOKEN to choose it, or connect with 'sayso mcp'"
                tell(f"Bearer token: {http.token if os.isatty(2) else unseen}")
            if not terminal.present:
                tell("There is no terminal to ask, so every question will be declined.")
            try:
                while True:
                    time.sleep(0.2)  # a signal that another thread takes does not end a sleep
            finally:
                dispatcher.stop("closing")
    return 0
