"""How a check ends when it does not pass."""


class FailedError(Exception):
    """The installation is at fault."""


class SkippedError(Exception):
    """This computer lacks something that the check needs."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise FailedError(otherwise)
