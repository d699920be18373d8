"""The maps and masks that a site names: where they lie, and taking them along."""

import os
import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from adapters.atomic_file import unused_path, write_atomically
from adapters.site.fingerprint import Fingerprint
from adapters.site.masks import MASK_KEYS
from adapters.site.nav2_map import MapSettings, image_path, load_map, map_fingerprints, named_path
from adapters.site.validation import validate
from adapters.site.yaml_file import YamlFile, read_yaml
from adapters.site.yaml_patch import patched
from core.errors import InputError
from core.occupancy_grid import OccupancyGrid


@dataclass(frozen=True, eq=False)
class ChosenMap:
    path: Path
    grid: OccupancyGrid
    warnings: tuple[str, ...]
    files: tuple[Fingerprint, ...]

    @classmethod
    def read(cls, path: Path) -> "ChosenMap":
        files = map_fingerprints(path)  # first, so that a change during the reading is noticed too
        return cls(path.absolute(), *load_map(path), files)


def name_in(file: YamlFile, key: str) -> str:
    """Of the map or a mask, as the site gives it."""
    value = file.root.value[key]
    return str(value["file"] if isinstance(value, dict) else value)


def missing_file(site_path: Path) -> str | None:
    """The key of the first map or mask whose YAML file or image is not there."""
    with suppress(InputError, KeyError):
        file = read_yaml(site_path)
        for key in (key for key in ("map", *MASK_KEYS) if file.root.value.get(key)):
            path = named_path(file, name_in(file, key))
            if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
                return key
            named, settings = _settings(path)
            try:
                image_path(named, settings)
            except InputError:
                return key
    return None


def lies_within(map_file: Path, folder: Path) -> bool:
    """Whether it would still open, image and all, if that folder alone were moved."""
    file, settings = _settings(map_file)
    image = image_path(file, settings)
    by_full_path = image == Path(settings.image) and image.is_absolute()
    inside = (part.resolve().is_relative_to(folder.resolve()) for part in (map_file, image))
    return all(inside) and not by_full_path


def place_for(key: str, map_file: Path, site_path: Path) -> Path:
    """For a copy, in a folder that does not exist yet."""
    return unused_path(site_path.with_name(key)) / map_file.name


def reference(map_file: Path, site_path: Path) -> str:
    target = map_file.parent.resolve() / map_file.name
    return Path(os.path.relpath(target, site_path.parent.resolve())).as_posix()


def copy_map(map_file: Path, copy: Path, undo: ExitStack) -> None:
    """With its image beside it, wherever that was. `undo` is given the removal of the copy."""
    file, settings = _settings(map_file)
    image = image_path(file, settings)
    try:
        pixels = image.read_bytes()
    except OSError as error:
        raise InputError(f"{image} cannot be read: {error.strerror}.") from error
    if not copy.parent.exists():
        undo.callback(shutil.rmtree, copy.parent, ignore_errors=True)
    write_atomically(copy.with_name(image.name), pixels)
    write_atomically(copy, patched(file, {"image": settings.image}, {"image": image.name}))


def _settings(map_file: Path) -> tuple[YamlFile, MapSettings]:
    file = read_yaml(map_file)
    return file, validate(MapSettings, file.root.value, file)
