"""What ties a section of a site file to the core value that it describes.

A key and a field of the same name are the same thing: the key has the field's default, loading
hands it over, and saving writes it back.
"""

from collections.abc import Iterator
from dataclasses import MISSING, Field, fields
from functools import cache
from typing import Any, ClassVar, TypeVar, get_args

from adapters.site.validation import Section

Value = TypeVar("Value")


class Entry(Section):
    describes: ClassVar[tuple[type, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        keys = cls.__annotations__
        for name, (_, field) in cls._fields().items():
            if name in keys and name not in vars(cls) and field.default is not MISSING:
                setattr(cls, name, field.default)

    @classmethod
    def keys_of(cls, kind: type) -> list[str]:
        """Those that are fields of this value."""
        owned = (name for name, (owner, _) in cls._fields().items() if owner is kind)
        return [name for name in owned if name in cls.model_fields]

    @classmethod
    @cache
    def _fields(cls) -> dict[str, tuple[type, Field[Any]]]:
        """Where two of its values have a field of one name, the key is the first's."""
        return {f.name: (kind, f) for kind in reversed(cls.describes) for f in fields(kind)}

    def value(self, kind: type[Value], **given: Any) -> Value:
        """`given` are the fields that have no key, or that the file puts in another way."""
        keys = [key for key in self.keys_of(kind) if key not in given]
        return kind(**{key: core_value(getattr(self, key)) for key in keys}, **given)


def core_value(read: Any, **given: Any) -> Any:
    """Entries by name become values that have a name."""
    if isinstance(read, Entry):
        return read.value(read.describes[0], **given)
    if isinstance(read, dict):
        return tuple(core_value(entry, name=name) for name, entry in read.items())
    return tuple(map(core_value, read)) if isinstance(read, tuple) else read


def entries_in(annotation: Any) -> Iterator[type[Entry]]:
    """The kinds of entry that a key with this type holds."""
    if isinstance(annotation, type) and issubclass(annotation, Entry):
        yield annotation
    for inner in get_args(annotation):
        yield from entries_in(inner)
