"""Saving a site: only what changed is rewritten, and only if it reads back as it was meant."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from adapters.atomic_file import unused_path, write_atomically
from adapters.paths import home_dir
from adapters.site.document import document_of
from adapters.site.load import SiteFile, build_site, map_path
from adapters.site.nav2_map import MapSettings, image_path, load_map
from adapters.site.schema import MAX_NAME_LENGTH, VERSION
from adapters.site.validation import validate
from adapters.site.yaml_file import YamlFile, parse_yaml, read_yaml
from adapters.site.yaml_patch import lines_text, patched, without_aliases
from core.errors import InputError, SaysoError
from core.site import Site

_BUILT_IN = (Path(__file__).parents[2] / "app" / "resources").resolve()


def sites_dir() -> Path:
    return home_dir() / "sites"


def is_built_in(path: Path) -> bool:
    return path.resolve().is_relative_to(_BUILT_IN)


def save_site(
    site_file: SiteFile,
    site: Site,
    path: Path | None = None,
    robot: Mapping[str, str] | None = None,
) -> SiteFile:
    """Write `site` over the file, or to `path`. A built-in site is saved as the user's own copy.

    `robot` sets the `url` and `profile` of `base.ros`; if it is empty, the base is simulated.
    """
    file = parse_yaml(site_file.path, site_file.content)
    old, new = document_of(site_file.site), document_of(site)
    if ros := site_file.ros:
        old["base"]["ros"] = {"url": ros.url, "profile": ros.profile}
    if robot := old.get("base", {}).get("ros") if robot is None else robot:
        new["base"]["ros"] = dict(robot)

    target = (path or site_file.path).absolute()
    own_copy = is_built_in(target)
    if own_copy:
        target = unused_path(sites_dir() / target.parent.name) / target.name
    elif target.resolve() == site_file.path.resolve():
        refuse_to_overwrite(site_file)
    map_file = map_path(file, name) if (name := file.root.value.get("map")) else None
    if map_file and target.parent != site_file.path.parent:
        old["map"] = name
        new["map"] = map_file.name if own_copy else _reference(map_file, target)
    if target.stem != site_file.path.stem and not file.root.value.get("name"):
        old["name"] = None  # it came from the file's name

    saved = _rewritten(site_file, replace(file, path=target), old, new)
    if own_copy and map_file:
        _copy_map(map_file, target.parent)
    write_atomically(target, saved.content)
    return saved


def create_site(map_file: Path) -> Path:
    """A new site on a map, with no places yet, among the user's own sites."""
    load_map(map_file)
    # Nav2 calls a map "map" unless told otherwise, and then its folder says more.
    stem = map_file.stem if map_file.stem != "map" else map_file.resolve().parent.name or "site"
    path = unused_path(sites_dir() / f"{stem}.yaml")
    name = " ".join(stem.replace("_", " ").split()).capitalize()[:MAX_NAME_LENGTH]
    values = {"version": VERSION, "name": name, "map": _reference(map_file, path)}
    write_atomically(path, lines_text(values).encode())
    return path


def refuse_to_overwrite(site_file: SiteFile) -> None:
    path = site_file.path
    if not path.exists():
        return
    if not os.access(path, os.W_OK):
        raise SaysoError(f"{path} is read-only. Save the site under another name.")
    with suppress(InputError):
        if read_yaml(path).content == site_file.content:
            return
    raise SaysoError(
        f"{path} was changed by another program since Sayso opened it. "
        "Open the site again, or save it under another name."
    )


def _rewritten(
    site_file: SiteFile, file: YamlFile, old: dict[str, Any], new: dict[str, Any]
) -> SiteFile:
    floor = site_file.site.floor
    known_map = (floor.grid, site_file.map_warnings) if floor else None

    def attempt(source: YamlFile) -> SiteFile:
        saved = build_site(parse_yaml(file.path, patched(source, old, new)), known_map)
        if not _reads_as(saved, old, new):
            raise InputError(f"{file.path} is laid out in a way that Sayso cannot change safely.")
        return saved

    with suppress(InputError):
        return attempt(file)
    return attempt(parse_yaml(file.path, without_aliases(file)))


def _reads_as(saved: SiteFile, old: dict[str, Any], new: dict[str, Any]) -> bool:
    read = document_of(saved.site)
    if saved.ros:
        read["base"]["ros"] = {"url": saved.ros.url, "profile": saved.ros.profile}
    if "base" in new and old["base"].get("ros") != new["base"].get("ros"):
        # Another robot's profile brings its own limits.
        read["base"] = new["base"]
    return read == {key: value for key, value in new.items() if key != "map"}


def _reference(map_file: Path, site_path: Path) -> str:
    """Relative where the two are near each other, so that they can be moved together."""
    target, folder = map_file.parent.resolve() / map_file.name, site_path.parent.resolve()
    near = any(target.is_relative_to(parent) for parent in (folder, folder.parent))
    return (Path(os.path.relpath(target, folder)) if near else target).as_posix()


def _copy_map(map_file: Path, folder: Path) -> None:
    """The program's own files move with each update, so a copy of its site takes the map along."""
    file = read_yaml(map_file)
    image = image_path(file, validate(MapSettings, file.root.value, file))
    for source in (image, map_file):
        write_atomically(folder / source.name, source.read_bytes())
