"""Saving a site: only what changed is rewritten, and only if it reads back as it was meant."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from adapters.atomic_file import sole_writer, unused_path, write_atomically
from adapters.paths import home_dir
from adapters.site.document import document_of
from adapters.site.load import SiteFile, build_site
from adapters.site.map_files import ChosenMap, copy_map, lies_within, name_in, place_for, reference
from adapters.site.masks import MASK_KEYS, Mask, Masks
from adapters.site.nav2_map import load_map, load_mask, map_fingerprints, named_path
from adapters.site.schema import MAX_NAME_LENGTH, VERSION
from adapters.site.yaml_file import YamlFile, parse_yaml, read_yaml
from adapters.site.yaml_patch import lines_text, patched, without_aliases
from core.errors import InputError, SaysoError
from core.limits import SIZE_KEYS, BaseLimits
from core.site import Floor, Site

SHOWN_LIMITS = (*SIZE_KEYS, "max_speed")  # those that the editor has a field for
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
    masks: Masks | None = None,
    new_map: ChosenMap | None = None,
) -> SiteFile:
    """Write `site` over the file, or to `path`. A built-in site is saved as the user's own copy.

    A `path` must be new, and its folder gets all that the site needs.
    `robot` sets the `url` and `profile` of `base.ros`; without a url, the base is simulated.
    `masks` and `new_map` take the place of the file's own.
    """
    target = (path or site_file.path).absolute()
    own_copy = is_built_in(target)
    with sole_writer(sites_dir() / target.name if own_copy else target), ExitStack() as undo:
        if own_copy:
            target = unused_path(sites_dir() / target.parent.name) / target.name
        elif target.resolve() == site_file.path.resolve():
            refuse_to_overwrite(site_file)
        elif os.path.lexists(target):
            raise SaysoError(f"{target} exists already, and is left as it is. Choose another name.")
        if new_map:
            site_file = _with_map(site_file, new_map)
        file = parse_yaml(site_file.path, site_file.content)
        old, new = document_of(site_file.site), document_of(site)
        if robot is not None and site.floor:
            site_file = _with_robot(site_file, file, robot)
            file = parse_yaml(site_file.path, site_file.content)
            before, old = old, document_of(site_file.site)
            new["base"] = _chosen_limits(before["base"], new["base"], old["base"])

        own_masks, named = site_file.masks, _named_files(file, site_file.masks)
        site_file = site_file if masks is None else replace(site_file, masks=masks)
        wanted = _named_files(file, site_file.masks)
        old |= {key: _naming(name_in(file, key), own_masks.get(key)) for key in named}
        copies = {}
        for key, source in wanted.items():
            chosen = source != named.get(key) or (key == "map" and new_map)
            if not (path or own_copy or chosen):
                name = name_in(file, key)
            else:
                if not lies_within(source, target.parent):
                    copies[key] = place_for(key, source, target)
                name = reference(copies.get(key, source), target)
            new[key] = _naming(name, site_file.masks.get(key))
        if target.stem != site_file.path.stem and not file.root.value.get("name"):
            old["name"] = None  # it came from the file's name

        saved = _rewritten(site_file, replace(file, path=target), old, new)
        for key, copy in copies.items():
            copy_map(wanted[key], copy, undo)
            saved = _watching(saved, key, copy)
        write_atomically(target, saved.content)
        undo.pop_all()
    return saved


def create_site(map_file: Path) -> Path:
    """A new site with no places yet, in a folder of its own with a copy of the map."""
    load_map(map_file)
    # Nav2 calls a map "map" unless told otherwise, and then its folder says more.
    stem = map_file.stem if map_file.stem != "map" else map_file.resolve().parent.name or "site"
    name = " ".join(stem.replace("_", " ").split()).capitalize()[:MAX_NAME_LENGTH]
    with sole_writer(sites_dir() / stem), ExitStack() as undo:
        path = unused_path(sites_dir() / stem) / f"{stem}.yaml"
        copy_map(map_file, map_copy := place_for("map", map_file, path), undo)
        values = {"version": VERSION, "name": name, "map": reference(map_copy, path)}
        write_atomically(path, lines_text(values).encode())
        undo.pop_all()
    return path


def locate(site_path: Path, key: str, found: Path) -> None:
    """Have a site that does not open name `found` as its map, or as the mask under `key`."""
    with sole_writer(site_path), ExitStack() as undo:
        file = read_yaml(site_path)
        if not os.access(site_path, os.W_OK):
            raise SaysoError(f"{site_path} is read-only. Copy it to a folder of your own first.")
        (load_map if key == "map" else load_mask)(found)
        if not lies_within(found, site_path.parent):
            copy_map(found, copy := place_for(key, found, site_path), undo)
            found = copy
        old, new = file.root.value[key], reference(found, site_path)
        renamed = old | {"file": new} if isinstance(old, dict) else new
        write_atomically(site_path, patched(file, {key: old}, {key: renamed}))
        undo.pop_all()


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


def _with_map(site_file: SiteFile, chosen: ChosenMap) -> SiteFile:
    """In memory. A site that had no map gets a base with the default limits."""
    file = parse_yaml(site_file.path, site_file.content)
    content = patched(file, {"map": file.root.value.get("map")}, {"map": str(chosen.path)})
    on_it = replace(site_file.site, floor=Floor(chosen.grid, BaseLimits()))
    known = replace(site_file, site=on_it, map_warnings=chosen.warnings, map_files=chosen.files)
    return build_site(parse_yaml(file.path, content), known)


def _with_robot(site_file: SiteFile, file: YamlFile, robot: Mapping[str, str]) -> SiteFile:
    """In memory. Without its address a robot keeps its topics and all else that was set."""
    old = {"url": site_file.ros.url if site_file.ros else "", "profile": site_file.profile}
    new = {**old, "url": "", **robot}
    if old == new:
        return site_file
    section = (file.root.value.get("base") or {}).get("ros") or {}
    bare = section.keys() <= new.keys() and new == {"url": "", "profile": SiteFile.profile}
    before = {"base": {"ros": old} if section else {}}
    after = {"base": {} if bare else {"ros": new}}

    def as_meant(saved: SiteFile) -> bool:
        return {"url": saved.ros.url if saved.ros else "", "profile": saved.profile} == new

    return _checked_patch(site_file, file, before, after, as_meant)


def _chosen_limits(
    before: dict[str, Any], edited: dict[str, Any], with_robot: dict[str, Any]
) -> dict[str, Any]:
    """What the person saw or changed stands. Another kind of robot brings the rest."""
    chosen = {k: v for k, v in edited.items() if k in SHOWN_LIMITS or v != before.get(k)}
    return with_robot | chosen


def _rewritten(
    site_file: SiteFile, file: YamlFile, old: dict[str, Any], new: dict[str, Any]
) -> SiteFile:
    meant = {key: value for key, value in new.items() if key not in ("map", *MASK_KEYS)}

    def as_meant(saved: SiteFile) -> bool:
        return document_of(saved.site) == meant and saved.masks.keys() == site_file.masks.keys()

    return _checked_patch(site_file, file, old, new, as_meant)


def _checked_patch(
    site_file: SiteFile,
    file: YamlFile,
    old: dict[str, Any],
    new: dict[str, Any],
    as_meant: Callable[[SiteFile], bool],
) -> SiteFile:
    def attempt(source: YamlFile) -> SiteFile:
        saved = build_site(parse_yaml(file.path, patched(source, old, new)), site_file)
        if not as_meant(saved):
            raise InputError(f"{file.path} is laid out in a way that Sayso cannot change safely.")
        return saved

    with suppress(InputError):
        return attempt(file)
    return attempt(parse_yaml(file.path, without_aliases(file)))


def _named_files(file: YamlFile, masks: Masks) -> dict[str, Path]:
    """The map and the masks, by their keys."""
    name = file.root.value.get("map")
    paths = {key: mask.path for key, mask in masks.items()}
    return {"map": named_path(file, name), **paths} if name else paths


def _naming(name: str, mask: Mask | None) -> object:
    """The value of a key that names a file."""
    scale = (
        mask.scale.model_dump(exclude_unset=True, exclude={"file"}) if mask and mask.scale else {}
    )
    return {"file": name, **scale} if scale else name


def _watching(saved: SiteFile, key: str, copy: Path) -> SiteFile:
    """Not if the original has changed, since the copy is then not what is in use either."""
    files = saved.map_files if key == "map" else saved.masks[key].files
    if any(file.changed for file in files):
        return saved
    if key == "map":
        return replace(saved, map_files=map_fingerprints(copy))
    mask = replace(saved.masks[key], files=map_fingerprints(copy))
    return replace(saved, masks={**saved.masks, key: mask})
