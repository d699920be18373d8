"""Input schemas that any client or model server takes, and arguments as those really send them.

A flat schema is looser than the model that it came from. That model still checks every call.
"""

import json
from collections.abc import Sequence
from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

# llama.cpp unrolls a maxLength into that many grammar rules, and turns down a long one.
_LEFT_OUT = ("$defs", "title", "discriminator", "maxLength")


def flattened(schema: Schema, definitions: Schema | None = None) -> Schema:
    """Pydantic's schema with its references filled in, and each union as one type."""
    definitions = schema.get("$defs", definitions or {})
    flat = {k: v for k, v in schema.items() if k not in _LEFT_OUT and v is not None}
    if reference := flat.pop("$ref", None):
        return flattened(definitions[reference.rpartition("/")[2]] | flat, definitions)
    if union := flat.pop("anyOf", None) or flat.pop("oneOf", None):
        choices = [flattened(each, definitions) for each in union if each.get("type") != "null"]
        tag = schema.get("discriminator", {}).get("propertyName")
        return (_tagged(choices, tag) if tag else _merged(choices)) | flat
    if "const" in flat:
        flat["enum"] = [flat.pop("const")]
    if "items" in flat:
        flat["items"] = flattened(flat["items"], definitions)
    if "properties" in flat:
        flat["properties"] = {k: flattened(v, definitions) for k, v in flat["properties"].items()}
    return flat


def decoded(value: Any, schema: Schema) -> Any:
    """The value with its JSON strings unpacked and its nulls left out. Faults stay in it."""
    expected = schema.get("type")
    if expected == "string":
        return str(value) if type(value) is int else value  # a room may be called 101
    if isinstance(value, str) and expected:
        try:
            unpacked = json.loads(value)
        except (ValueError, RecursionError):
            return value
        value = value if unpacked is None else unpacked
    if isinstance(value, list) and "items" in schema:
        return [decoded(each, schema["items"]) for each in value]
    if isinstance(value, dict) and (known := schema.get("properties")):
        return {
            key: decoded(each, known.get(key, {}))
            for key, each in value.items()
            if each is not None or key not in known or _hides_nan(known[key])
        }
    return value


def _hides_nan(schema: Schema) -> bool:
    """JSON encoders write NaN as null, which must not turn into a default number."""
    return schema.get("type") == "number" and "default" in schema


def _merged(choices: Sequence[Schema]) -> Schema:
    """One schema that allows whatever any of them does."""
    first = choices[0]
    merged = {k: v for k, v in first.items() if all(each.get(k) == v for each in choices)}
    if all("enum" in each for each in choices):
        merged["enum"] = list(dict.fromkeys(value for each in choices for value in each["enum"]))
    if all("items" in each for each in choices):
        merged["items"] = _merged([each["items"] for each in choices])
    if all("properties" in each for each in choices):
        fields = [each["properties"] for each in choices]
        names = dict.fromkeys(name for each in fields for name in each)
        merged["properties"] = {n: _merged([f[n] for f in fields if n in f]) for n in names}
    return merged


def _tagged(choices: Sequence[Schema], tag: str) -> Schema:
    """One object with the fields of every kind. Its description says which kind takes which."""
    merged = _merged(choices)
    for field in merged["properties"].values():
        field.pop("description", None)
    kinds = "\n".join(_signature(choice, tag) for choice in choices)
    description = f"Give {tag} and only its own fields; those with ? are optional.\n{kinds}"
    return merged | {"description": description, "required": [tag]}


def _signature(choice: Schema, tag: str) -> str:
    fields = dict(choice["properties"])
    kind = fields.pop(tag)["enum"][0]
    names = ", ".join(name + "?" * (name not in choice.get("required", ())) for name in fields)
    notes = [f"{name}: {f['description']}" for name, f in fields.items() if "description" in f]
    return " ".join([f"{kind}({names}):", *choice.get("description", "").split(), *notes])
