"""Tests marked `real_time` mostly wait for a robot, so several of them run side by side.

They may take parameters but no fixtures. Each is still reported on its own.
"""

import gc
import os
from concurrent.futures import ThreadPoolExecutor
from inspect import signature
from itertools import takewhile

import pytest

_AT_ONCE = 1 if os.environ.get("SAYSO_ROS_SETUP") else 3  # real Nav2 takes most of a core
_AHEAD = 8

_pool = ThreadPoolExecutor(_AT_ONCE, "real-time test")
_begun = {}


def pytest_configure(config):
    config.addinivalue_line("markers", "real_time: runs beside the marked tests that follow it")


def _is_marked(item):
    return item is not None and item.get_closest_marker("real_time") is not None


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not _is_marked(pyfuncitem):
        return None
    gc.freeze()  # as the app does: a full collection would look like a silent robot
    items = pyfuncitem.session.items
    for item in takewhile(_is_marked, items[items.index(pyfuncitem) :][:_AHEAD]):
        if item not in _begun:
            arguments = [item.callspec.params[name] for name in signature(item.obj).parameters]
            _begun[item] = _pool.submit(item.obj, *arguments)
    _begun.pop(pyfuncitem).result()
    return True


def pytest_runtest_teardown(nextitem):
    """What was begun for a test that another worker has taken must not run on into other tests."""
    while _begun and not _is_marked(nextitem):
        _, future = _begun.popitem()
        if not future.cancel():
            future.exception()
