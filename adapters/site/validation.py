"""Checking a YAML file against a pydantic model, with faults put in a person's words."""

from collections.abc import Collection
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from adapters.site.yaml_file import Location, YamlFile, brief
from core.names import suggestion

Model = TypeVar("Model", bound=BaseModel)
Key = TypeVar("Key")
Item = TypeVar("Item")

# Wide enough for UTM coordinates, and far from overflowing any geometry.
Coordinate = Annotated[float, Field(ge=-1e8, le=1e8)]
# Only the first fault is reported, and gathering half a million of them takes a gigabyte.
Listed = Annotated[tuple[Item, ...], FailFast()]
Keyed = Annotated[dict[Key, Item], FailFast()]

_CAUSES = {
    "missing": "this is required",
    "float_parsing": "expected a number such as -1.5, with no unit",
    "float_type": "expected a number",
    "int_parsing": "expected a whole number",
    "bool_parsing": "expected true or false",
    "string_type": "expected text",
    "dict_type": "expected 'key: value' entries",
    "model_type": "expected 'key: value' entries",
    "tuple_type": "expected a list",
}


class Section(BaseModel):
    """A mapping in a file. A key that is left empty takes its default."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True, defer_build=True)
    other_keys_allowed: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key in data:
            if key not in cls.model_fields and not cls.other_keys_allowed:
                raise fault_at((key,), unknown_key(key, cls.model_fields))
        return {key: value for key, value in data.items() if value is not None}


def fault_at(location: Location, cause: str) -> PydanticCustomError:
    """For a validator to raise about something inside the value that it checks."""
    return PydanticCustomError("inside", "{cause}", {"cause": cause, "at": location})


def unknown_key(key: str, known: Collection[str]) -> str:
    if key.isdigit():
        return "unknown key. If this is part of a number, use a decimal point, not a comma"
    if ":" in key:
        return "unknown key. Put a space after the colon"
    return f"unknown key. {suggestion(key, known)}"


def validate(model: type[Model], data: object, file: YamlFile, at: Location = ()) -> Model:
    """`data` stands at `at` in the file."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also makes the right one missing; the spelling is the cause.
        fault = min(error.errors(include_url=False), key=lambda f: f["type"] != "extra_forbidden")
        steps = (*at, *fault["loc"], *fault.get("ctx", {}).get("at", ()))
        cause = _cause(fault)
        if fault["type"] == "extra_forbidden":
            section: Any = model
            for step in fault["loc"][:-1]:
                section = section.model_fields[step].annotation
            cause = unknown_key(str(steps[-1]), section.model_fields)
        raise file.error([step for step in steps if step != "[key]"], cause) from error


def _cause(fault: ErrorDetails) -> str:
    if fault["type"] in ("inside", "value_error"):
        return fault["msg"].removeprefix("Value error, ")
    cause = _CAUSES.get(fault["type"], fault["msg"].replace("Input should", "must", 1))
    given = fault["input"]
    return f"{cause}, but found '{brief(given)}'" if isinstance(given, str) else cause
