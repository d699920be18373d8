import json
import re
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

from adapters.journal.codec import Decoder, Encoder, stored_fields
from adapters.journal.database import FORMAT_VERSION, open_for_writing
from adapters.journal.keys import KEYS, REQUIRED, Key
from core.gate.arm_situation import ArmSituation
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Level, Verdict
from core.site import Site

MANUAL = (Path(__file__).parents[3] / "docs/journal.md").read_text(encoding="utf-8")
decode = Decoder({}.__getitem__).decode


def rows(heading):
    section = MANUAL.split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]


def inside(kind):
    """This type and every one within it."""
    yield kind
    for inner in [k for *_, k in stored_fields(kind)] if is_dataclass(kind) else get_args(kind):
        yield from inside(inner)


def test_every_journalled_field_has_a_key():
    found = inside(tuple[Site, Verdict, BaseSituation, ArmSituation])
    assert set(filter(is_dataclass, found)) == set(KEYS)


def test_what_stands_in_for_an_absent_key_can_be_read():
    for kind in KEYS:
        for key, _, field_kind in stored_fields(kind):
            if key.absent is not REQUIRED:
                assert json.loads(Encoder().encode(decode(key.absent, field_kind))) == key.absent


def test_the_keys_and_their_words_are_those_of_the_manual():
    documented = [dict(re.findall(r"`(\w+)`(?: \((.*?)\))?", keys)) for _, keys in rows("Keys")]
    stored = [
        {key.name: inner for key, _, inner in stored_fields(kind) if key.absent is REQUIRED}
        for kind in KEYS
    ]
    assert sorted(map(sorted, stored)) == sorted(map(sorted, documented))
    for row in documented:
        kinds = next(keys for keys in stored if keys.keys() == row.keys())
        for name, words in row.items():
            literals = [k for k in inside(kinds[name]) if get_origin(k) is Literal]
            known = Level.__members__ if kinds[name] is Level else sum(map(get_args, literals), ())
            assert set(re.findall(r"\w+", words)) <= set(known), name


def test_the_tables_and_version_are_those_of_the_manual(tmp_path):
    database = open_for_writing(tmp_path / "new.sqlite")
    tables = [name for (name,) in database.execute("SELECT DISTINCT tbl_name FROM sqlite_schema")]
    columns = {
        f"| `{table}`": ", ".join(
            f"`{c[1]}`" for c in database.execute(f"PRAGMA table_info({table})")
        )
        for table in tables
    }
    database.close()
    assert columns == {table: listed for table, listed, _ in rows("Tables")}
    assert rows("Versions")[-1][0] == f"| {FORMAT_VERSION}"


def test_a_renamed_field_keeps_its_key_and_a_new_default_changes_no_old_record(monkeypatch):
    @dataclass
    class Sample:
        renamed: float
        added: tuple[str, ...] = ("today's default",)

    monkeypatch.setitem(KEYS, Sample, [Key("x", field="renamed"), Key("added", absent=[])])
    assert Encoder().encode(Sample(1.0, ("a",))) == '{"x": 1.0, "added": ["a"]}'
    assert decode({"x": 1.0}, Sample) == Sample(1.0, ())
    with pytest.raises(KeyError):
        decode({"renamed": 1.0}, Sample)


def test_a_field_without_a_key_is_not_dropped_in_silence(monkeypatch):
    @dataclass
    class Sample:
        x: float
        forgotten: float = 0.0

    monkeypatch.setitem(KEYS, Sample, [Key("x")])
    with pytest.raises(TypeError, match="forgotten"):
        Encoder().encode(Sample(1.0))
