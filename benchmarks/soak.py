"""An hour of commands, faults, dialogs and site changes in the real window: does anything grow?

python -m benchmarks.soak [--minutes 60] [--plot docs/images/soak.png]
"""

import argparse
import random
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from adapters.journal.database import journal_path, open_for_reading
from adapters.settings import Settings
from app.window.crash import log_path
from benchmarks.real_window import desk, run_window
from tests.support.virtual_audio import eventually
from tests.support.voices import as_recorded, spoken

_PLACES = ("kitchen", "sofa", "desk", "bedroom", "front door", "charger", "fridge", "treadmill")
_TASKS = (
    "put the red cube on the green cube",
    "stack all the cubes",
    "line up the cubes",
    "swap the blue cylinder and the yellow cube",
    "move the white sphere to the middle",
    "put the orange cylinder on the tray",
)
_REMARKS = ("where are you", "what is on the table", "why did you stop", "blah blah", "repeat")
_BASE_FAULTS = tuple(f"ctrl+shift+{key}" for key in "obxlps")
_TABLE_FAULTS = (("ctrl+shift+d",), ("ctrl+shift+n", "ctrl+shift+k"), ("Escape",))
_DIALOGS = ("F1", "ctrl+comma", "ctrl+e", "ctrl+i", "ctrl+p", "ctrl+o", "ctrl+shift+a")
_MEASURES = ("Memory (MB)", "Threads", "File handles")


class Soak:
    def __init__(self, person, room, seed):
        self.person, self.room, self.chance = person, room, random.Random(seed)

    def trip(self):
        self._command(f"go to the {self.chance.choice(_PLACES)}")
        self._finish()

    def faulty_trip(self):
        self._command(f"go to the {self.chance.choice(_PLACES)}")
        time.sleep(self.chance.uniform(1, 4))
        self.person.press(self.chance.choice(_BASE_FAULTS))
        time.sleep(3)
        self._finish(0)
        self.person.press("ctrl+shift+c")

    def spoken_trip(self):
        clip = as_recorded(spoken(f"Go to the {self.chance.choice(_PLACES)}."), None)
        self.person.xdotool("keydown", "F8")
        self.room.start_playing(clip).wait()
        self.person.xdotool("keyup", "F8")
        self._answer()
        self._finish(8)

    def task(self):
        self._command(self.chance.choice(_TASKS))
        self._finish()

    def faulty_task(self):
        self._command(self.chance.choice(_TASKS))
        time.sleep(self.chance.uniform(1, 4))
        self.person.press(*self.chance.choice(_TABLE_FAULTS))
        self._finish()
        self.person.press("ctrl+shift+c", "F4")

    def remark(self):
        self.person.write(self.chance.choice(_REMARKS))
        self.person.press("Return")

    def change_table(self):
        self.person.press("ctrl+shift+n", "ctrl+shift+Delete", "ctrl+2", "Left", "Up", "Home")
        self._in_dialog("ctrl+shift+a", "Return")
        for _ in self.person.open_site.runtime.arm.layouts:  # once round, and back to the first
            self.person.press("shift+F4")
            time.sleep(1)

    def dialog(self):
        self._in_dialog(self.chance.choice(_DIALOGS), "Escape")

    def read_log(self):
        self.person.press("ctrl+3", "Tab", "Tab", "Tab", "Tab", *["Up"] * 12, "alt+shift+n")

    def switch_theme(self):
        self.person.press("ctrl+shift+t")

    def reopen_site(self):
        before = self.person.open_site
        self.person.press("ctrl+d")
        self.person.until_open(after=before)

    def _in_dialog(self, opening, closing):
        self.person.press(opening)
        eventually(lambda: not self.person.window.isActiveWindow())
        time.sleep(1)
        self.person.press(closing)
        eventually(self.person.window.isActiveWindow)

    def _command(self, text):
        self.person.write(text)
        self.person.press("Return")
        self._answer()

    def _answer(self):
        if self._within(6, lambda: self.person.window.confirm.question):
            self.person.confirm() if self.chance.random() < 0.9 else self.person.press(
                "ctrl+BackSpace"
            )

    def _finish(self, seconds=25):
        dispatcher = self.person.open_site.dispatcher
        time.sleep(1)
        if not self._within(seconds, lambda: dispatcher.idle) or dispatcher.snapshot.question:
            self.person.press("Escape")
        eventually(lambda: dispatcher.idle)

    def _within(self, seconds, condition):
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.1)
        return condition()


_SHARES = {
    Soak.trip: 3,
    Soak.faulty_trip: 4,
    Soak.spoken_trip: 2,
    Soak.task: 3,
    Soak.faulty_task: 3,
    Soak.remark: 3,
    Soak.change_table: 1,
    Soak.dialog: 4,
    Soak.read_log: 2,
    Soak.switch_theme: 1,
    Soak.reopen_site: 0.6,
}


def soak(room, minutes, seed, person):
    """Rows of minutes and `_MEASURES`, one after each episode; and how many there were of each."""
    person.until_open()
    time.sleep(5)
    doer, process, began = Soak(person, room, seed), psutil.Process(), time.monotonic()
    rows, counts = [], Counter()
    while (now := (time.monotonic() - began) / 60) < minutes:
        rows.append(
            (now, process.memory_info().rss / 1e6, process.num_threads(), process.num_fds())
        )
        (episode,) = doer.chance.choices(list(_SHARES), list(_SHARES.values()))
        print(
            "{:5.1f} min {:5.0f} MB {:3} threads {:3} handles".format(*rows[-1]), episode.__name__
        )
        try:
            episode(doer)
            counts[episode.__name__] += 1
        except AssertionError:
            counts["timed out"] += 1
            person.press("Escape", "Escape")
    return np.array(rows), counts


def plot(rows, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained")
    charts = figure.subplots(len(_MEASURES), sharex=True)
    for chart, name, values in zip(charts, _MEASURES, rows.T[1:], strict=True):
        chart.plot(rows[:, 0], values)
        chart.set(ylabel=name, ylim=(0, 1.25 * values.max()))
        chart.grid(alpha=0.3)
    charts[-1].set_xlabel("Minutes")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    with desk(Settings()) as room:
        rows, counts = run_window(partial(soak, room, args.minutes, args.seed))
        errors = log_path().read_text() if log_path().exists() else ""
        query = "SELECT data ->> 'outcome', count(*) FROM entries WHERE kind = 'outcome' GROUP BY 1"
        outcomes = dict(open_for_reading(journal_path()).execute(query))
    print(f"Episodes: {dict(counts)}\nMotions: {outcomes}\nLogged errors: {errors or 'none'}")
    quarters = np.array_split(rows, np.searchsorted(rows[:, 0], args.minutes * np.r_[1:4] / 4))
    for column, name in enumerate(_MEASURES, 1):
        medians = ", ".join(f"{np.median(quarter[:, column]):.0f}" for quarter in quarters)
        print(f"{name}, median of each quarter: {medians}; highest {rows[:, column].max():.0f}")
    if args.plot:
        plot(rows, args.plot)
    return int(bool(errors))


if __name__ == "__main__":
    raise SystemExit(main())
