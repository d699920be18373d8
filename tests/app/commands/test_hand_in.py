"""Runs that are handed in: as a page, and as exports that are checked together."""

import csv
import io
import json
import math
import os
import random
import re
import shutil
from contextlib import closing
from functools import reduce
from html.parser import HTMLParser
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

from adapters.journal.store import SqliteJournal
from adapters.site.load import load_site
from app.cli import main
from app.report.sheet import safe_cell
from core.dispatch.journal import Record
from tests.support.site_files import SITE, TABLE, base_decision, write_site

RELEASED = Path(__file__).parents[2] / "released/346bb12/home/journal.sqlite"
MARKUP = '</style></title><script src="//x.invalid/a.js"></script><img src=x onerror="a()">&amp;'
TRAP = SITE.replace("  desk:", "  trap: {x: 2.5, y: 1.0}\n  desk:")


@pytest.fixture
def sayso(capsys):
    def run(*words):
        return main(list(map(str, words))), capsys.readouterr().out

    return run


@pytest.fixture
def exported(sayso, tmp_path):
    commands = "go to the desk", "go to the trap", "=cmd|' /C calc'!A0"
    sayso("say", *commands, "--yes", "--site", write_site(tmp_path, TRAP))
    (path := tmp_path / "ann.json").write_text(sayso("export", "--name", "Ann É")[1])
    return path


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_tells_each_command_loads_nothing_and_keeps_text_as_text(sayso, tmp_path):
    quoted = json.dumps(MARKUP)
    text = TRAP.replace("Lab", quoted).replace("rug:", f"{quoted}:") + f"brief: {quoted}\n" + TABLE
    commands = "go to the desk", "go to the trap", "put the blue cube on the tray", MARKUP
    sayso("say", *commands, "--yes", "--site", write_site(tmp_path, text))
    status, html = sayso("export", "--html", "--name", MARKUP, "--note", f"{MARKUP}\né")
    page = Page(html)
    assert (status, html.isascii(), len(html) < 100_000) == (0, True, True)
    assert page.texts.count(MARKUP) == 4  # the site's name, its brief, the name and the command
    assert f"{MARKUP}\né" in page.texts
    assert not {"script", "img", "link", "a", "iframe"} & {tag for tag, _ in page.tags}
    links = [values[key] for _, values in page.tags for key in ("href", "src") if key in values]
    assert [link[:15] for link in links if link[0] != "#"] == ["data:image/png;"]
    assert {link[1:] for link in links if link[0] == "#"} <= {v.get("id") for _, v in page.tags}
    assert not re.search(r"url\(|@import", html)
    outcomes = [values["data-outcome"] for _, values in page.tags if "data-outcome" in values]
    assert outcomes == ["done", "refused", "done", "clarify"]
    assert [tag for tag, _ in page.tags].count("figure") == 3
    for words in ("Drive to the desk?", "I arrived at the desk.", "it tangles", "rule zones"):
        assert words in "".join(page.texts)


def test_a_refusal_and_a_stop_are_marked_where_they_happened(sayso, tmp_path):
    """By the picture's own transform, from its pixels back to metres."""

    def marked(kind, pattern):
        figure = next(f for f in html.split("<figure>")[1:] if f'class="mark {kind}"' in f)
        a, _, _, d, e, f = map(float, re.search(r"matrix\((.*?)\)", figure)[1].split())
        shape = re.search(f'class="mark {kind}">{pattern}', figure)[1]
        pixels = np.reshape([float(n) for n in re.split("[ ,]", shape)], (-1, 2)).mean(axis=0)
        return (pixels + 6 * (kind == "refusal") - (e, f)) / (a, d)

    site = write_site(tmp_path, TRAP + "simulation: {events: [{at: 4, silence: laser}]}\n")
    report = sayso("say", "go to the trap", "go to 101", "--yes", "--json", "--site", site)[1]
    base, html = json.loads(report)["base"], sayso("export", "--html")[1]
    assert math.dist(marked("halt", '<polygon points="(.*?)"'), (base["x"], base["y"])) < 0.2
    assert 1.7 < marked("refusal", '<path d="M(.*?)l')[0] < 2.1  # at the edge of the rug


def test_one_table_names_each_bad_file_and_loses_no_other(sayso, exported, tmp_path):
    old = sayso("export", "--journal", shutil.copy(RELEASED, tmp_path))[1]
    text, folder = exported.read_text(), tmp_path / "handed in"
    forged = text.replace('"verdict": "STOP"', '"verdict": "ALLOW"')
    files = {
        "a.json": text.encode(),
        "b cut.json": text[: len(text) // 2].encode(),
        "c old.json": old.encode(),
        "d.JSON": json.dumps(json.loads(text), indent=2, ensure_ascii=False).encode("utf-16"),
        "e empty.json": b"",
        "f page.json": sayso("export", "--html")[1].encode(),
        "g newer.json": text.replace('"version": 1', '"version": 2').encode(),
        "h forged.json": forged.encode(),
    }
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    status, table = sayso("replay", folder, tmp_path / "gone.json", "--csv")

    def of(name, *columns):
        mine = (row for row in rows(table) if Path(row["file"]).name == name)
        return [tuple(row[column] for column in columns) for row in mine]

    assert status == 2
    for name in ("a.json", "d.JSON"):
        assert of(name, "name", "command", "verdict", "rules", "outcome", "replay") == [
            ("Ann É", "go to the desk", "ALLOW", "", "done", "same"),
            ("Ann É", "go to the trap", "STOP", "zones", "refused", "same"),
            ("Ann É", "'=cmd|' /C calc'!A0", "", "", "clarify", ""),
        ]
    heard = [(e["text"],) for e in json.loads(old)["entries"] if e["kind"] == "utterance"]
    assert of("c old.json", "command") == heard
    assert set(of("c old.json", "replay", "problem")) == {("same", ""), ("", "")}
    assert of("h forged.json", "replay") == [("same",), ("differs",), ("",)]
    causes = {"b cut": "cut short", "e empty": "empty", "f page": "a page", "g newer": "newer"}
    for name, cause in (causes | {"gone": "cannot be read"}).items():
        [(problem,)] = of(f"{name}.json", "problem")
        assert cause in problem
    assert sayso("replay", folder / "a.json", folder / "c old.json")[0] == 0
    assert sayso("replay", folder / "a.json", folder / "h forged.json")[0] == 1


def test_an_export_replays_the_refusal_of_a_move_that_has_no_path(sayso, tmp_path):
    (site := tmp_path / "table.yaml").write_text("table: {}\n")
    assert "out of reach" in sayso("say", "move the hand to x 2 y 0 z 0.2", "--site", site)[1]
    (path := tmp_path / "run.json").write_text(sayso("export")[1])
    assert sayso("replay", path)[0] == 0


def test_an_export_is_exported_again_unchanged_with_what_dead_sensors_gave(sayso, tmp_path):
    floor = (site := load_site(write_site(tmp_path)).site).floor
    with closing(SqliteJournal(site)) as journal:
        journal.note(Record("utterance", "NaN"))
        journal.note(base_decision(floor, laser=np.empty((0, 2)), laser_age_s=math.inf))
        journal.note(base_decision(floor, laser=np.empty((0, 2))))
        journal.write(base_decision(floor, laser=np.array([[math.nan, 1]]), battery_v=math.nan))
    (path := tmp_path / "run.json").write_text(sayso("export", "--note", "Dead")[1])
    assert sayso("export", path) == (0, path.read_text())
    assert sayso("replay", path)[0] == 0
    assert "<figure>" in sayso("export", path, "--html")[1]


def test_no_damage_to_an_export_ends_in_a_traceback(sayso, exported, tmp_path):
    def spots(value, at=()):
        yield at
        inner = value.items() if isinstance(value, dict) else enumerate(value[:40])
        for key, part in inner if isinstance(value, dict | list) else ():
            if isinstance(part, dict) or (isinstance(part, list) and len(part) < 100):
                yield from spots(part, (*at, key))
            else:
                yield *at, key

    text, chance = exported.read_text(), random.Random(0)
    every, statuses = list(spots(json.loads(text)))[1:], set()
    for _ in range(int(os.environ.get("SEEDS", 25))):
        values, (*way, key) = json.loads(text), chance.choice(every)
        junk = chance.choice([None, "x", "\ud800", -1, 1e300, 10**30, "NaN", [], [[]], {}, True])
        reduce(getitem, way, values)[key] = junk
        exported.write_text(json.dumps(values))
        status, table = sayso("replay", exported, "--csv")
        assert rows(table), (way, key, junk)
        statuses |= {status, sayso("export", exported, "--html")[0]}
    assert statuses >= {0, 2}


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+1", "-1", "@SUM(A1)", "＝1")),
        ("\t\r =1\n=2", "'=1 =2"),
        ('a;=1; "+2', "a;'=1; \"'+2"),
        ("\x1b[2J\x00=1", "\\x1b[2J\\x00=1"),
        ("go to 1, -2", "go to 1, -2"),
    ],
)
def test_a_cell_is_never_a_formula(typed, cell):
    assert safe_cell(typed) == cell
