"""A clock that stands still until the test lets time pass."""


class DrivenClock:
    def __init__(self):
        self._now = 1000.0

    def __call__(self):
        return self._now

    def sleep(self, seconds):
        self._now += seconds
