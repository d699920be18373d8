"""Self-test checks that end in every way there is."""

import os
import threading

from app.selftest.expect import SkippedError, expect


def passes():
    os.write(2, b"chatter\n")
    return "fine"


def skips():
    raise SkippedError("there is no such device")


def fails():
    expect(False, "it is wrong")


def raises():
    __import__("left_out")


def crashes():
    os.write(2, b"a native library's last words\n")
    os._exit(7)


def crashes_on_leaving():
    threading.Timer(0.2, os._exit, [9]).start()
    return "fine"


def hangs():
    threading.Event().wait()
