from dataclasses import dataclass

from adapters.site import schema
from adapters.site.entry import Entry, core_value

ENTRIES = [k for k in vars(schema).values() if isinstance(k, type) and issubclass(k, Entry)]


def test_no_key_is_read_only_to_be_dropped():
    without_a_field = {
        key
        for entry in ENTRIES
        for key in entry.model_fields
        if not any(key in entry.keys_of(kind) for kind in entry.describes)
    }
    assert without_a_field == {"version", "map", "base", "keepout_mask", "speed_mask"}


def test_a_key_has_the_default_of_its_field_and_is_required_without_one():
    @dataclass
    class Lamp:
        name: str
        watts: float
        colour: str = "white"

    class LampEntry(Entry):
        describes = (Lamp,)
        watts: float
        colour: str

    assert core_value({"hall": LampEntry(watts="5")}) == (Lamp("hall", 5.0, "white"),)
    assert LampEntry.model_fields["watts"].is_required()
