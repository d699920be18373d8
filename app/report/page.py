"""A run as one page that needs nothing else, written a piece at a time."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from importlib.resources import files
from xml.etree.ElementTree import Element

from adapters.journal.reader import UNUSABLE, Entry, JournalReader, Run, Selection
from app.history_words import kind_label, measurements, numbers_of
from app.report.commands import Command, Timeline
from app.report.floor_picture import floor_picture, floor_shape, map_shape
from app.report.markup import Child, tag, written
from app.report.table_picture import table_picture
from core.dispatch.journal import Decision
from core.errors import JournalError, SaysoError
from core.gate.arm_situation import ArmSituation
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Level
from core.site import Floor, Site

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_MOST_ENTRIES = 300  # of one command, half from each end. A job may go on for hours
_LABELS = {"question": "Asked", "outcome": "Measured", "utterance": "Said"}
_SOURCES = {"voice": "spoken", "pointer": "pointed at", "outside": "from another assistant"}
_MOMENTS = {
    "proposal": "As proposed",
    "confirmation": "After the yes",
    "action": "At the next step",
    "motion": "While moving",
}


def report_page(reader: JournalReader, run: Run) -> Iterator[str]:
    """Pieces of one HTML document, in ASCII. Some are empty, so that none takes long."""
    timeline = Timeline()
    for entry in reader.entries(Selection(run.id)):
        timeline.add(entry)
        yield ""
    style = files("app.resources").joinpath("report.css").read_text(encoding="ascii")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name_="viewport", content="width=device-width, initial-scale=1"),
        tag("title", ", ".join(filter(None, (run.name, run.site_name, f"run {run.id}")))),
        tag("style", style),
    )
    yield f'<!DOCTYPE html>\n<html lang="en">\n{written(head)}<body>\n'
    yield written(_heading(run, str(reader.site_values(run.site).get("brief", "")), timeline))
    backdrops = _Backdrops()
    for item in timeline.items:
        if isinstance(item, Entry):
            yield written(tag("ol", _line(item, kind_label(item), item.text), class_="between"))
        else:
            yield from _section(reader, item, backdrops)
    yield "</body>\n</html>\n"


class _Backdrops:
    """Each map, and each set of zones on it, is in the page once."""

    def __init__(self) -> None:
        self._ids: dict[object, str] = {}
        self._new: list[Element] = []

    def id_of(self, floor: Floor, digest: str) -> str:
        grid = floor.grid
        map_key = digest, grid.resolution, grid.origin_x, grid.origin_y
        if map_key not in self._ids:
            self._keep(map_key, map_shape(grid))
        if (floor_key := (map_key, floor.zones)) not in self._ids:
            self._keep(floor_key, floor_shape(floor, self._ids[map_key]))
        return self._ids[floor_key]

    def take_new(self) -> str:
        new, self._new = self._new, []
        return written(tag("svg", tag("defs", *new), class_="store")) if new else ""

    def _keep(self, key: object, shape: Element) -> None:
        self._ids[key] = f"shape{len(self._ids)}"
        shape.set("id", self._ids[key])
        self._new.append(shape)


def _heading(run: Run, brief: str, timeline: Timeline) -> Element:
    began = datetime.fromtimestamp(run.started).astimezone()
    count = len(timeline.commands)
    outcomes = Counter(command.outcome for command in timeline.commands).most_common()
    tally = ", ".join(f"{n:,} {_in_words(outcome)}" for outcome, n in outcomes)
    facts = {
        "Name": run.name,
        "Run": f"{run.id}, begun {began:%Y-%m-%d %H:%M %Z}, with Sayso {run.sayso_version}",
        "Commands": f"{count:,}: {tally}" if count else "None",
        "Brief": brief,
        "Note": run.note,
    }
    rows = (tag("div", tag("dt", key), tag("dd", text)) for key, text in facts.items() if text)
    return tag("header", tag("h1", run.site_name), tag("dl", *rows))


def _section(reader: JournalReader, command: Command, backdrops: _Backdrops) -> Iterator[str]:
    entries, half = command.entries, _MOST_ENTRIES // 2
    left_out = len(entries) - _MOST_ENTRIES
    judged: list[tuple[Entry, Site, Decision]] = []
    lines: list[Element | None] = []
    said = ""  # a reply or a Stop often only repeats it
    shown: set[object] = set()  # the verdicts of this motion, which a job meets again and again
    for number, entry in enumerate(entries[:half] + entries[-half:] if left_out > 0 else entries):
        if left_out > 0 and number == half:
            lines.append(_line(entry, "", f"… {left_out:,} entries that only the JSON holds …"))
        if entry.level:
            try:
                site, decision = reader.decision(entry.id)
            except JournalError:
                lines.append(_line(entry, entry.level, f"{entry.text} (its record is damaged)"))
                continue
            gist = decision.robot, decision.verdict.gist
            if gist not in shown or entry.level == "STOP":
                shown.add(gist)
                lines.append(_verdict_line(entry, decision))
            judged.append((entry, site, decision))
            yield ""
        elif entry.kind not in ("reply", "stop") or entry.text != said:
            if entry.kind in ("outcome", "answer"):
                said = entry.text
            if entry.kind == "outcome":
                shown.clear()
            lines.append(_line(entry, _LABELS.get(entry.kind, kind_label(entry)), entry.text))
    try:
        pictures = list(_pictures(reader, command, judged, backdrops))
    except (*UNUSABLE, SaysoError):
        pictures = [tag("p", "There is no picture: the record is damaged.")]
    when = f"{_clock(command.began)}, {_SOURCES.get(command.source, command.source)}"
    title = tag(
        "h2",
        tag("span", f"{command.number}. ", tag("bdi", command.text), " ", tag("small", when)),
        tag("span", _in_words(command.outcome), class_="outcome", data_outcome=command.outcome),
    )
    body = tag("div", tag("ol", *lines), tag("aside", *pictures) if any(pictures) else None)
    yield backdrops.take_new() + written(tag("section", title, body))


def _pictures(
    reader: JournalReader,
    command: Command,
    judged: list[tuple[Entry, Site, Decision]],
    backdrops: _Backdrops,
) -> Iterator[Element | None]:
    sites = {decision.robot: (entry, site) for entry, site, decision in judged}
    every = [(entry, decision.verdict, decision.situation) for entry, _, decision in judged]
    drives = [(entry, said, it) for entry, said, it in every if isinstance(it, BaseSituation)]
    steps = [(entry, said, it) for entry, said, it in every if isinstance(it, ArmSituation)]
    if drives and (floor := sites["base"][1].floor):
        values = reader.site_values(reader.stored_decision(sites["base"][0].id).site)
        floor_id = backdrops.id_of(floor, values["floor"]["grid"]["cells"]["$array"])
        yield floor_picture(command, drives, floor, floor_id)
    if steps and (table := sites["arm"][1].table):
        yield table_picture(command, steps, table)


def _verdict_line(entry: Entry, decision: Decision) -> Element:
    verdict = decision.verdict
    moment = _MOMENTS.get(str(entry.data.get("moment")), "Decided")
    parts: list[Child] = [f"{moment}: " + ("" if verdict.reasons else "no rule objects.")]
    for reason in verdict.reasons:
        rule = ", ".join(filter(None, (f"rule {_in_words(reason.rule)}", numbers_of(reason))))
        parts += ["\n" * (len(parts) > 1), f"{reason.text}. ", tag("small", f"({rule})")]
    if verdict.level == Level.STOP:
        parts.append(tag("small", "\n".join(measurements(decision)), class_="readings"))
    return _line(entry, verdict.level.name, *parts)


def _line(entry: Entry, label: str, *parts: Child) -> Element:
    style = entry.level or ("STOP" if entry.kind == "stop" else "plain")
    return tag("li", tag("time", _clock(entry)), tag("b", label, class_=style), tag("p", *parts))


def _clock(entry: Entry) -> str:
    return f"{datetime.fromtimestamp(entry.time):%H:%M:%S}"


def _in_words(key: str) -> str:
    return "asked back" if key == "clarify" else key.replace("_", " ")
