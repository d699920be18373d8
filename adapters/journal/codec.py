"""Sites and decisions as JSON. Arrays are kept apart, by digest, so each is stored once."""

import hashlib
import io
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_origin, get_type_hints

import cattrs
import numpy as np
from numpy.typing import NDArray

from adapters.journal.keys import KEYS, REQUIRED, Key
from core.gate.verdict import Level
from core.site import AddedRule, Pause, Repeat, Stop, Waypoint

T = TypeVar("T")
Array = NDArray[Any]

# What reading a damaged value raises.
DAMAGE = (LookupError, ValueError, TypeError, AttributeError, EOFError, zlib.error)
_STEPS = b"S"  # no zlib stream begins with this
_REFERENCE = re.compile(r'"\$array": "(\w+)"')


class Encoder:
    """Collects in `arrays` the arrays that the texts it has made refer to."""

    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        self._converter = cattrs.Converter()
        self._converter.register_unstructure_hook_func(_is_array, self._refer)
        self._converter.register_unstructure_hook_func(is_dataclass, self._by_key)
        self._converter.register_unstructure_hook(Level, lambda level: level.name)
        self._converter.register_unstructure_hook(AddedRule, lambda rule: rule.name)

    def encode(self, value: object) -> str:
        return to_json(self._converter.unstructure(value))

    def _by_key(self, value: object) -> dict[str, object]:
        kind: type = type(value)
        return {
            key.name: self._converter.unstructure(getattr(value, field), field_kind)
            for key, field, field_kind in stored_fields(kind)
        }

    def _refer(self, array: Array) -> dict[str, str]:
        array = np.asarray(array, order="C")
        digest = hashlib.sha256(f"{array.dtype.str}{array.shape}".encode())
        digest.update(array.reshape(-1).data)
        self.arrays[key := digest.hexdigest()[:32]] = array
        return {"$array": key}


class Decoder:
    def __init__(self, array: Callable[[str], Array]) -> None:
        self._converter = converter = cattrs.Converter(detailed_validation=False)
        converter.register_structure_hook_func(
            _is_array, lambda it, _: _of_list(it) if isinstance(it, list) else array(it["$array"])
        )
        converter.register_structure_hook_func(is_dataclass, self._by_key)
        converter.register_structure_hook(Level, lambda name, _: Level[name])
        converter.register_structure_hook(AddedRule, lambda name, _: AddedRule(name))
        converter.register_structure_hook_func(lambda kind: kind == Stop, self._stop)

    def decode(self, values: object, kind: type[T]) -> T:
        return self._converter.structure(values, kind)

    def _stop(self, stored: str | dict[str, object], _: object) -> object:
        if isinstance(stored, str):
            return stored
        return self._by_key(
            stored, Waypoint if "x" in stored else Pause if "wait" in stored else Repeat
        )

    def _by_key(self, stored: dict[str, object], kind: type) -> object:
        values = {}
        for key, field, field_kind in stored_fields(kind):
            value = stored[key.name] if key.absent is REQUIRED else stored.get(key.name, key.absent)
            values[field] = self.decode(value, field_kind)
        return kind(**values)


@cache
def stored_fields(kind: type) -> list[tuple[Key, str, Any]]:
    """Each key, with its field's name and type. A field left out would be lost to a replay."""
    keys = {key.field or key.name: key for key in KEYS.get(kind, ())}
    if undecided := sorted(keys.keys() ^ {field.name for field in fields(kind)}):
        raise TypeError(f"adapters/journal/keys.py and {kind.__name__} differ in {undecided}")
    kinds = get_type_hints(kind)
    return [(key, field, kinds[field]) for field, key in keys.items()]


def to_json(value: object) -> str:
    """With NaN and infinity as Python writes them, so that a replay gets what the gate got."""
    return json.dumps(value, default=_plain)


def pack(array: Array) -> bytes:
    """Without loss. The floats of a path are kept as steps, a byte's place at a time.

    Neighbours share their high bytes, which then lie together and compress well.
    """
    if array.dtype != "<f8" or not array.ndim:
        return _zipped(array)
    steps = np.diff(np.ascontiguousarray(array).view("<i8"), axis=0, prepend=np.int64(0))
    return _STEPS + _zipped(np.ascontiguousarray(steps[..., None].view(np.uint8).T))


def unpack(packed: bytes) -> Array:
    content = zlib.decompress(packed.removeprefix(_STEPS))
    array: Array = np.load(io.BytesIO(content), allow_pickle=False)
    if packed.startswith(_STEPS):
        return np.ascontiguousarray(array.T).view("<i8")[..., 0].cumsum(axis=0).view("<f8")
    return array


def pack_text(text: str) -> bytes:
    return zlib.compress(text.encode())


def unpack_text(stored: bytes | str) -> str:
    """Format 1 kept it as it was."""
    return stored if isinstance(stored, str) else zlib.decompress(stored).decode()


def arrays_in(text: str) -> list[str]:
    """The digests that an encoded value refers to."""
    return _REFERENCE.findall(text)


def _zipped(array: Array) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return zlib.compress(buffer.getbuffer(), 1)


def _of_list(numbers: list[Any]) -> Array:
    """As an export has it. An empty one has lost its shape, which only a scan's points need."""
    return np.array(numbers, float) if numbers else np.empty((0, 2))


def _is_array(kind: Any) -> bool:
    return (get_origin(kind) or kind) is np.ndarray


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return list(value) if isinstance(value, set | frozenset) else str(value)
