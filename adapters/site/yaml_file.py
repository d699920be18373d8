"""Reading YAML within limits, keeping where each value stands in the text.

Every scalar is read as text, so `101` and `no` can be names; the schema makes the numbers.
"""

import codecs
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import yaml

from core.errors import InputError

MAX_BYTES = 1_000_000
_MAX_DEPTH = 20
_NULLS = ("", "~", "null", "Null", "NULL")
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_IDLE_INDENT = re.compile(r"(?<![^\r\n])[ \t]+(?=[#\r\n]|\Z)")
# What word processors and web pages put in place of a plain character. An apostrophe is fine.
_LOOK_ALIKE = re.compile("[“”„‘−–：，°\N{NO-BREAK SPACE}]")
_PLAIN = {"−": "-", "–": "-", "：": ":", "，": ",", "‘": "'", "\N{NO-BREAK SPACE}": " "}

Location = Sequence[str | int]


@dataclass(slots=True)
class Node:
    """`start` and `end` count characters, after any byte-order mark."""

    value: Any  # text, or a list or dict of such values; None for a key without one
    start: int
    end: int
    line: int
    size: int  # in characters, with aliases expanded
    children: Sequence["Node"] = ()  # a list's items, or a mapping's keys and values in turn
    block: bool = False  # laid out by indentation, not brackets
    unquoted: bool = False
    anchor: "Node | None" = None  # what an alias stands for

    @property
    def entries(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True))

    @property
    def merges(self) -> bool:
        """Whether this is the key that takes over another mapping's entries."""
        return self.unquoted and self.value == "<<"


@dataclass(frozen=True)
class YamlFile:
    path: Path
    content: bytes
    encoding: str
    root: Node

    def error(self, location: Location, cause: str) -> InputError:
        """Names the file, the line, the field and the cause."""
        node, line, typed = self.root, None, ""
        for step in location:
            node = node.anchor or node
            if isinstance(node.value, dict):
                found = [(key, value) for key, value in node.entries if key.value == step]
            else:
                found = [(item, item) for n, item in enumerate(node.children) if n == step]
            if not found:
                break
            line, node = found[0][0].line, found[0][1]
            typed = "".join(each.value for each in found[0] if isinstance(each.value, str))
        steps = (f"[{step}]" if isinstance(step, int) else f".{brief(step)}" for step in location)
        name = "".join(steps).removeprefix(".")
        cause = _with_look_alike(cause, typed)
        return _error(self.path, line, f"{name}: {cause}" if name else cause)


def brief(text: str) -> str:
    """Short enough for a message, with whatever is invisible in it spelt out."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:60])
    return shown if len(text) <= 60 else f"{shown}…"


def read_yaml(path: Path) -> YamlFile:
    try:
        if not path.is_file():
            raise _error(path, None, "this is not a file" if path.exists() else "no such file")
        with path.open("rb") as file:
            return parse_yaml(path, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise _error(path, None, f"cannot be read: {error.strerror}") from error


def parse_yaml(path: Path, content: bytes) -> YamlFile:
    if len(content) > MAX_BYTES:
        raise _error(path, None, "larger than the limit of 1 MB for a YAML file")
    encoding = _ENCODINGS.get(content[:2], "utf-8")
    # YAML refuses a tab even before a comment or on an empty line, where it means nothing.
    text = _IDLE_INDENT.sub(lambda blank: " " * len(blank[0]), _text(path, content, encoding))
    try:
        events = cast(Iterator[Any], yaml.parse(text, yaml.CBaseLoader))
        composer = _Composer(path, events)
        documents = (
            composer.node(next(events), 0) for e in events if isinstance(e, yaml.DocumentStartEvent)
        )
        filled = (document for document in documents if document.value)
        root, second = next(filled, None), next(filled, None)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from error
    except yaml.reader.ReaderError as error:
        before = text.encode()[: error.position].decode(errors="ignore")
        cause = f"the character U+{ord(text[len(before)]):04X} cannot stand in YAML text"
        raise _error(path, _line_after(before), f"{cause}. Remove it, or save as UTF-8") from error
    if root is None:
        raise _error(path, None, "the file is empty")
    if second is not None:
        raise _error(path, second.line, "a second document begins here. Remove the '---'")
    if not isinstance(root.value, dict):
        raise _error(path, root.line, "expected lines of the form 'key: value'")
    return YamlFile(path, content, encoding, root)


def _text(path: Path, content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        byte = content[error.start : error.start + 1]
        cause = (
            f"the byte 0x{byte.hex().upper()} ('{brief(byte.decode('cp1252', 'replace'))}' in "
            "Windows-1252) is not UTF-8. Save the file again as UTF-8"
        )
        raise _error(path, _line_after(content[: error.start].decode(encoding)), cause) from error


def _line_after(text: str) -> int:
    return len(re.findall(r"\r\n?|\n", text)) + 1


def _with_look_alike(cause: str, typed: str) -> str:
    if not (found := _LOOK_ALIKE.search(typed)):
        return cause
    character, plain = found[0], _PLAIN.get(found[0], '"')
    advice = "Angles are in radians" if character == "°" else f"Type {plain!r} in its place"
    name = f"U+{ord(character):04X}, {unicodedata.name(character).lower()}"
    stop = "" if cause.endswith((".", "?")) else "."
    return f"{cause}{stop} It holds {brief(character)} ({name}). {advice}"


@dataclass
class _Composer:
    """PyYAML's own composer has no bound on depth or aliases, and lets a key repeat."""

    path: Path
    events: Iterator[Any]
    anchors: dict[str, Node] = field(default_factory=dict)

    def node(self, event: Any, depth: int) -> Node:
        start, end, line = event.start_mark.index, event.end_mark.index, event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if (anchor := self.anchors.get(name := str(event.anchor))) is None:
                raise _error(self.path, line, f"no '&{brief(name)}' stands before this")
            return Node(anchor.value, start, end, line, anchor.size, anchor=anchor)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, start, end, line, end - start, unquoted=not event.style)
        else:
            node = Node(None, start, end, line, 2, block=not event.flow_style)
            self._fill(node, isinstance(event, yaml.MappingStartEvent), depth)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _fill(self, node: Node, mapping: bool, depth: int) -> None:
        if depth > _MAX_DEPTH:
            raise _error(self.path, node.line, f"nested deeper than the limit of {_MAX_DEPTH}")
        children: list[Node] = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            children.append(child := self.node(event, depth + 1))
            node.size += child.size
            if node.size > MAX_BYTES:
                cause = "with its aliases expanded, the file is larger than the limit of 1 MB"
                raise _error(self.path, child.line, cause)
        node.children = children
        node.end = children[-1].end if node.block else cast(Any, event).end_mark.index
        node.value = self._mapping(node) if mapping else [child.value for child in children]

    def _mapping(self, node: Node) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged = []
        for key, value in node.entries:
            if not isinstance(key.value, str):
                raise _error(self.path, key.line, "a key must be text")
            if key.value in own:
                raise _error(self.path, key.line, f"duplicate: '{brief(key.value)}' is given twice")
            if key.merges:
                merged += value.value if isinstance(value.value, list) else [value.value]
            else:
                own[key.value] = None if value.unquoted and value.value in _NULLS else value.value
        for source in merged:
            if not isinstance(source, dict):
                raise _error(self.path, node.line, "'<<' must name a mapping")
            own.update({key: value for key, value in source.items() if key not in own})
        return own


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> InputError:
    cause = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        cause += f" {error.context} from line {error.context_mark.line + 1}"
    if ":\N{NO-BREAK SPACE}" in text:
        cause += ". A colon is followed by a no-break space, as in copied text. Type a plain one"
    elif re.search(r"^```", text, re.MULTILINE):
        cause += ". Remove the lines of ``` that were copied with it"
    elif "cannot start any token" in cause:
        cause += ". Indent with spaces, not tabs, and quote text that begins with @, % or `"
    elif "mapping values are not allowed" in cause:
        cause += ". Check the indentation, and quote text that holds a colon"
    elif "escape" in cause or "hexdecimal" in cause:
        cause += ". Put text with backslashes in single quotes"
    if not (mark := error.problem_mark):
        return _error(path, None, cause)
    typed = "".join(text.splitlines()[mark.line : mark.line + 1])
    return _error(path, mark.line + 1, _with_look_alike(cause, typed))


def _error(path: Path, line: int | None, cause: str) -> InputError:
    where = f"{path}, line {line}" if line else str(path)
    return InputError(f"{where}: {cause}{'' if cause.endswith(('.', '?')) else '.'}")
