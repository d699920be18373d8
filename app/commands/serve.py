"""`sayso serve`: the MCP tools over HTTP, with questions on the terminal."""

import argparse
import os
from contextlib import closing, suppress
from queue import Empty

from adapters.local_socket import LocalServer
from adapters.mcp.http import HttpServer, lasting_token
from app.console import show, tell
from app.headless import chosen_site, running, saved_settings
from app.signals import interrupt, on_ending_signal, on_suspension
from app.terminal import Terminal


def run(args: argparse.Namespace) -> int:
    settings = saved_settings()
    port = settings.mcp_port if args.port is None else args.port
    with (
        on_ending_signal(interrupt),
        running(chosen_site(args.site), args.watch_only, real_time=True) as runtime,
        on_suspension(runtime.stop_and_check),
        closing(Terminal(runtime)) as terminal,
        terminal.listening(),
    ):
        dispatcher = runtime.dispatcher
        dispatcher.question_time_s = settings.confirm_time_s
        http = HttpServer(runtime.mcp_server(outside=True), port, lasting_token())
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
                    with suppress(Empty):  # a signal that another thread takes does not end a wait
                        if terminal.commands.get(timeout=0.2):
                            tell("No question is waiting. Commands come from the MCP client.")
            finally:
                dispatcher.stop("closing")
    return 0
