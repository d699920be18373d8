"""Questions to a robot's ROS graph and its nodes. None of them changes anything."""

import asyncio
from typing import TypeAlias

from adapters.ros.connection import Connection
from adapters.ros.errors import MessageError
from adapters.ros.incoming import Json, M, Message, Number, parse

Parameters: TypeAlias = dict[str, float | list[float]]

_AT_ONCE = 4  # the bridge makes a client for every call, which a small computer is slow at
_FIELDS = {
    1: "bool_value",
    2: "integer_value",
    3: "double_value",
    4: "string_value",
    8: "double_array_value",
    9: "string_array_value",
}


class _Value(Message):
    type: int
    bool_value: bool = False
    integer_value: Number = 0
    double_value: Number = 0.0
    string_value: str = ""
    double_array_value: list[Number] = []  # noqa: RUF012 (pydantic copies it)
    string_array_value: list[str] = []  # noqa: RUF012

    @property
    def content(self) -> object:
        return getattr(self, _FIELDS.get(self.type, ""), None)


class _Values(Message):
    values: list[_Value]


class Introspection:
    """What the robot does not answer is None, or empty."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def ask(self, service: str, shape: type[M], **arguments: object) -> M | None:
        try:
            return parse(shape, await self._call(service, arguments))
        except MessageError:
            return None

    async def rosapi(self, service: str, **arguments: object) -> list[str] | None:
        """For those that answer with a list of their own name."""
        reply = await self._call(f"/rosapi/{service}", arguments)
        return _names(reply.get(service)) if isinstance(reply, dict) else None

    async def parameters(self, node: str, names: list[str]) -> list[object]:
        """A single undeclared name empties the whole reply."""
        reply = await self.ask(f"{node}/get_parameters", _Values, names=names)
        return [value.content for value in reply.values] if reply else []

    async def parameter(self, node: str, name: str) -> object:
        return next(iter(await self.parameters(node, [name])), None)

    async def text(self, node: str, name: str) -> str:
        value = await self.parameter(node, name)
        return value if isinstance(value, str) else ""

    async def names(self, node: str, name: str) -> list[str] | None:
        return _names(await self.parameter(node, name))

    async def velocity(self, node: str, name: str) -> list[float] | None:
        """Ahead, sideways and turning."""
        match await self.parameter(node, name):
            case [float(), float(), float()] as velocity:
                return list(velocity)
        return None

    async def numbers(self, node: str, names: list[str]) -> dict[str, float]:
        """Those that exist and are above zero."""
        values = await asyncio.gather(*(self.parameter(node, name) for name in names))
        found = zip(names, values, strict=True)
        return {name: value for name, value in found if isinstance(value, float) and value > 0}

    async def _call(self, service: str, arguments: Json) -> Json | None:
        async with self._turns:
            return await self._connection.call(service, arguments)


def _names(value: object) -> list[str] | None:
    return [name for name in value if isinstance(name, str)] if isinstance(value, list) else None
