"""A bus of Feetech servos, through their makers' SDK. Not thread-safe."""

import errno
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from adapters.feetech.registers import Memory, Register
from adapters.hardware_extra import HardwareError, library

if sys.platform == "win32":
    _PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    _PORT_ERRORS = (OSError, termios.error)

UNPLUGGED = "the arm's cable is unplugged"
_LITTLE_ENDIAN = 0
_REASONS = {
    errno.ENOENT: "there is no port {}, so the arm may be unplugged",
    errno.EACCES: "you may not use the port {}; on Linux, join the group 'dialout'",
    errno.EAGAIN: "another program is using the port {}",
    errno.EBUSY: "another program is using the port {}",
}


class SilenceError(HardwareError):
    """The port is there, and a servo gave no answer."""


class Bus:
    def __init__(self, port: str, timeout_s: float) -> None:
        self._sdk = sdk = library("scservo_sdk")
        self._port, self._packets = sdk.PortHandler(port), sdk.PacketHandler(_LITTLE_ENDIAN)
        self._timeout_s = timeout_s
        try:
            self._port.openPort()
            # The SDK would spin while it waits, and share the port with any other program.
            line = self._port.ser
            line.exclusive, line.timeout, line.write_timeout = True, timeout_s, timeout_s
        except (*_PORT_ERRORS, ValueError) as error:
            self.close()
            reason = _REASONS.get(getattr(error, "errno", 0), "the port {} cannot be opened")
            raise HardwareError(reason.format(port)) from error

    def read(self, ids: Sequence[int], first: Register, last: Register) -> list[Memory]:
        group = self._sdk.GroupSyncRead(
            self._port, self._packets, first.address, last.end - first.address
        )
        for servo in ids:
            group.addParam(servo)
        with _plugged_in():
            self._port.ser.reset_input_buffer()  # a late answer would pass for this one
            group.txPacket()
            self._port.setPacketTimeoutMillis(1000 * self._timeout_s)
            group.rxPacket()
        memories = [Memory() for _ in ids]
        for servo, memory in zip(ids, memories, strict=True):
            if not (group.last_result and group.isAvailable(servo, last.address, last.size)):
                raise SilenceError("the arm's servos do not answer")
            memory.put(first.address, bytes(group.data_dict[servo]))
        return memories

    def write(self, register: Register, values: Mapping[int, int]) -> None:
        """In one packet, which a servo takes whole or not at all."""
        group = self._sdk.GroupSyncWrite(self._port, self._packets, register.address, register.size)
        for servo, value in values.items():
            group.addParam(servo, list(register.encoded(value)))
        with _plugged_in():
            group.txPacket()

    def close(self) -> None:
        """The servos keep their torque, or the arm would fall."""
        if self._port.is_open:
            self._port.closePort()


@contextmanager
def _plugged_in() -> Iterator[None]:
    try:
        yield
    except _PORT_ERRORS as error:
        raise HardwareError(UNPLUGGED) from error
