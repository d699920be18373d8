"""A node's parameter services."""

from collections.abc import Callable
from typing import Any

from adapters.ros.incoming import Json
from adapters.ros.standin.graph import Graph


def offer_parameters(
    graph: Graph, node: str, values: dict[str, Any], takes: Callable[[], bool] = lambda: True
) -> None:
    """`values` is changed in place, as long as the node `takes` what it is told."""

    def get(request: Json) -> Json:
        names = request.get("names", [])
        declared = all(name in values for name in names)
        return {"values": [_described(values[name]) for name in names] if declared else []}

    def set_(request: Json) -> Json:
        results = []
        for parameter in request.get("parameters", []):
            name, value = parameter["name"], parameter["value"]
            if name in values and takes():
                values[name] = value.get("double_array_value") or float(value["double_value"])
            results.append({"successful": name in values, "reason": ""})
        return {"results": results}

    graph.services[f"{node}/get_parameters"] = get
    graph.services[f"{node}/set_parameters"] = set_
    graph.services[f"{node}/get_state"] = lambda _: {"current_state": {"id": 3, "label": "active"}}


def _described(value: object) -> Json:
    match value:
        case bool():
            return {"type": 1, "bool_value": value}
        case float():
            return {"type": 3, "double_value": value}
        case str():
            return {"type": 4, "string_value": value}
        case [float(), *_]:
            return {"type": 8, "double_array_value": value}
    return {"type": 9, "string_array_value": value}
