"""Changing values in a YAML file while every other character stays as it was."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

import yaml

from adapters.site.yaml_file import Node, YamlFile

_INDENT = "  "


class _OneLineDumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        """Only double quotes spell a line break out."""
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')


def patched(file: YamlFile, old: dict[str, Any], new: dict[str, Any]) -> bytes:
    """The file with what differs between `old` and `new` written into it.

    `old` is what the file means now. Either may leave out keys, which are then left alone.
    """
    patch = _Patch(file)
    patch.value(file.root, old, new)
    return patch.result()


def without_aliases(file: YamlFile) -> bytes:
    """The file with each alias written out, so that a change to one use leaves the others."""
    patch = _Patch(file)
    for alias in _aliases(file.root):
        patch.edits.append((alias.start, alias.end, flow_text(alias.value)))
    return patch.result()


def flow_text(value: object) -> str:
    """On one line, and quoted so that it is also right between brackets."""
    text: str = yaml.dump(
        [value],
        Dumper=_OneLineDumper,
        default_flow_style=True,
        sort_keys=False,
        allow_unicode=True,
        width=math.inf,
    )
    return text.strip()[1:-1]


def lines_text(values: Mapping[str, object]) -> str:
    """A new file, with a line for each key."""
    return "".join(f"{key}: {flow_text(value)}\n" for key, value in values.items())


@dataclass
class _Changes:
    """To a list's items or a mapping's entries, by their index."""

    removed: set[int] = field(default_factory=set)
    added_after: dict[int, list[list[str]]] = field(default_factory=dict)  # each as its lines


class _Patch:
    def __init__(self, file: YamlFile) -> None:
        text = file.content.decode(file.encoding)
        self._encoding = file.encoding
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._newline = next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")
        self._text = text.removeprefix(self._mark)
        if not self._text.endswith(("\n", "\r")):
            self._text += self._newline
        self._breaks = self._text.replace("\r\n", " \n").replace("\r", "\n")  # same offsets
        self.edits: list[tuple[int, int, str]] = []

    def result(self) -> bytes:
        pieces, position = [self._mark], 0
        for start, end, text in sorted(self.edits, key=lambda edit: edit[:2]):
            pieces += [self._text[position:start], text.replace("\n", self._newline)]
            position = max(position, end)
        return "".join([*pieces, self._text[position:]]).encode(self._encoding)

    def value(self, node: Node, old: Any, new: Any) -> None:
        if old == new:
            return
        alike = type(node.value) is type(old) is type(new)
        if not (alike and node.children and (new or node.block)) or _merges(node):
            # Text under a `|` or `>` ends after its line breaks, which must stay.
            end = node.start + len(self._text[node.start : node.end].rstrip(" \r\n"))
            self.edits.append((node.start, end, flow_text(new)))
        elif isinstance(new, dict):
            self._mapping(node, old, new)
        else:
            self._list(node, old, new)

    def _mapping(self, node: Node, old: dict[str, Any], new: dict[str, Any]) -> None:
        renamed, changes, entries = _renames(old, new), _Changes(), node.entries
        for index, (key, value) in enumerate(entries):
            name = renamed.get(key.value, key.value)
            if name != key.value:
                self.edits.append((key.start, key.end, flow_text(name)))
            if name not in new:
                if name in old:
                    changes.removed.add(index)
            elif node.value[key.value] or old.get(key.value) == new[name]:
                self.value(value, old.get(key.value), new[name])
            else:
                self._fill(node, key, value, _difference(old.get(key.value), new[name]))
        written = {renamed.get(key, key) for key in node.value}
        top = self._column(entries[0][0].start) == 0
        for name in new:
            if name not in written and old.get(name) != new[name]:
                lines = _entry(name, _difference(old.get(name), new[name]), node.block, top)
                spaced = ["", *lines] if top and len(lines) > 1 else lines
                changes.added_after.setdefault(len(entries) - 1, []).append(spaced)
        spans = [(key.start, value.end) for key, value in entries]
        self._rearrange(node, spans, changes, " " * self._column(spans[0][0]))

    def _fill(self, parent: Node, key: Node, empty: Node, value: Any) -> None:
        """Give a value to a key that has none, or only `{}`."""
        first, *below = _entry("", value, parent.block, self._column(key.start) == 0)
        self.edits.append((key.end, empty.end, first.removeprefix(flow_text(""))))
        indent, end = " " * self._column(key.start), self._line_end(empty.end)
        self.edits.append((end, end, "".join(f"{indent}{line}\n" for line in below)))

    def _list(self, node: Node, old: list[Any], new: list[Any]) -> None:
        changes, items = _Changes(), node.children
        matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            paired = min(old_end - old_start, new_end - new_start)
            for offset in range(paired):
                index = old_start + offset
                self.value(items[index], old[index], new[new_start + offset])
            changes.removed.update(range(old_start + paired, old_end))
            if added := new[new_start + paired : new_end]:
                changes.added_after[old_end - 1] = [[flow_text(item)] for item in added]
        spans = [(item.start, item.end) for item in items]
        dash = self._text.index("-", node.start) if node.block else node.start
        self._rearrange(node, spans, changes, " " * self._column(dash) + "- ")

    def _rearrange(
        self, node: Node, spans: Sequence[tuple[int, int]], changes: _Changes, prefix: str
    ) -> None:
        if node.block:
            for index in changes.removed:
                start, end = spans[index]
                self.edits.append((start - self._column(start), self._line_end(end), ""))
            for index, added in changes.added_after.items():
                first = spans[0][0] - self._column(spans[0][0])
                at = self._line_end(spans[index][1]) if index >= 0 else first
                lines = (f"{prefix}{line}".rstrip() for lines in added for line in lines)
                self.edits.append((at, at, "".join(f"{line}\n" for line in lines)))
            return
        kept = [index for index in range(len(spans)) if index not in changes.removed]
        last_kept = kept[-1] if kept else -1
        for index in changes.removed:
            if index < last_kept:
                self.edits.append((spans[index][0], spans[index + 1][0], ""))
            else:
                start = spans[index - 1][1] if index else spans[0][0]
                self.edits.append((start, spans[index][1], ""))
        for index, added in changes.added_after.items():
            text = ", ".join(lines[0] for lines in added)
            if index < last_kept:
                at, text = spans[index + 1][0], f"{text}, "
            else:
                at, text = spans[index][1], f", {text}" if kept else text
            self.edits.append((at, at, text))

    def _column(self, position: int) -> int:
        return position - self._breaks.rfind("\n", 0, position) - 1

    def _line_end(self, end: int) -> int:
        """Just past the line on which a value ends."""
        return self._breaks.index("\n", end - 1) + 1


def _merges(node: Node) -> bool:
    return isinstance(node.value, dict) and any(key.merges for key, _ in node.entries)


def _renames(old: dict[str, Any], new: dict[str, Any]) -> dict[str, str]:
    """A new name in an old one's position is the same entry, and keeps its comments.

    At the end of the mapping, where additions go, it must also have kept one of its values.
    """
    renames = {}
    before, after = list(old), list(new)
    opcodes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for _, old_start, old_end, new_start, new_end in opcodes:
        gone = [name for name in before[old_start:old_end] if name not in new]
        for name in (name for name in after[new_start:new_end] if name not in old):
            alike = [other for other in gone if _share_a_value(old[other], new[name])]
            match = alike or (gone if old_end < len(before) else [])
            if match and isinstance(new[name], dict | list):
                renames[match[0]] = name
                del gone[: gone.index(match[0]) + 1]
    return renames


def _share_a_value(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return any(key in new and new[key] == value for key, value in old.items())
    return bool(old == new)


def _difference(old: Any, new: Any) -> Any:
    """What has to be written where the file says nothing and so means `old`."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {key: _difference(old.get(key), new[key]) for key in new if old.get(key) != new[key]}


def _entry(name: str, value: Any, block: bool, top: bool = False) -> list[str]:
    """Laid out as people write sites: a position on one line, anything larger indented."""
    if block and isinstance(value, dict) and value:
        nested = any(isinstance(inner, dict | list) for inner in value.values())
        if top or (nested and not isinstance(value.get("x"), float)):
            lines = (line for key, inner in value.items() for line in _entry(key, inner, True))
            return [f"{flow_text(name)}:", *(_INDENT + line for line in lines)]
    return [f"{flow_text(name)}: {flow_text(value)}"]


def _aliases(node: Node) -> Iterator[Node]:
    if node.anchor:
        yield node
    for child in node.children:
        yield from _aliases(child)
