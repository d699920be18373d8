from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from adapters.site.load import load_site
from app.resources import DEMO_SITE
from app.runtime import Runtime
from tests.support.driven_room import driven_room
from tests.support.voice_rig import MUTED, DrivenVoiceRig
from tests.support.voices import require, whisper


@pytest.fixture(scope="module")
def flat():
    site_file = load_site(DEMO_SITE)
    return replace(site_file, site=replace(site_file.site, table=None))


@pytest.fixture
def room(monkeypatch):
    with driven_room(monkeypatch) as room:
        yield room


@pytest.fixture
def start(qapp, room, flat):
    """Time stands still for the robot, so a motion lasts until something ends it."""
    with ExitStack() as stack:

        def start(settings=MUTED, ready=True):
            require("espeak-ng")
            if ready:
                whisper()
            runtime = stack.enter_context(closing(Runtime(flat, clock=room)))
            rig = stack.enter_context(closing(DrivenVoiceRig(runtime, room, settings)))
            rig.until(lambda: rig.voice.ready or not ready)
            return rig

        yield start
