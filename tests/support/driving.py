"""Drives a simulated base through the real dispatcher, with a person who says yes."""

import threading
from pathlib import Path

from adapters.site.load import SiteFile
from app.runtime import Runtime
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from core.navigation.requests import Destination, Request, Visit
from core.site import Simulation, Site
from tests.support.floors import START


def runtime_on(floor, start=START, **simulation):
    site = Site("Test", floor, simulation=Simulation(start, **simulation))
    return Runtime(SiteFile(site, Path("test.yaml")))


def approve_everything(dispatcher):
    def press_the_key(snapshot):
        if question := snapshot.question:
            dispatcher.answer(question.id, True, "key", question.opened_at + 2 * SETTLE_S)

    dispatcher.subscribe(press_the_key)


def to(*points, yaw=None, slow=False):
    return Request(Visit(tuple(Destination.of_point(x, y, yaw) for x, y in points)), slow)


def propose(runtime, request):
    dispatcher = runtime.dispatcher
    return dispatcher.propose(lambda: runtime.navigator.plan(request), Caller(dispatcher.stops))


def set_off(runtime, request):
    """The offer. The trip has started if it has a token."""
    offer, dispatcher = propose(runtime, request), runtime.dispatcher
    if offer.token:
        started = dispatcher.confirm(offer.token, Caller(dispatcher.stops), threading.Event())
        assert started.status == "started", started.text
    return offer


def come_to_rest(runtime, seconds=600):
    assert runtime.loop.run_until(lambda: runtime.dispatcher.idle, seconds)
    return runtime.dispatcher.snapshot.ending


def drive(runtime, request):
    offer = set_off(runtime, request)
    assert offer.token, offer.verdict.why or offer.busy
    return come_to_rest(runtime)
