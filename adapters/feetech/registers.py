"""The memory of a Feetech STS3215 servo, as far as Sayso uses it."""

from typing import NamedTuple

COUNTS = 4096  # in a turn
FULL = 1000  # of load and of torque
STS3215 = 777
# As the Open Duck Mini project identified them, here for each unit of `GAIN` and radian of error.
NM_PER_GAIN, DAMPING_NMS = 17.8 / 32, 0.6


class Register(NamedTuple):
    address: int
    size: int
    sign_bit: int | None = None  # a negative value is its magnitude with this bit set

    @property
    def end(self) -> int:
        return self.address + self.size

    def encoded(self, value: int) -> bytes:
        sign = 1 << self.sign_bit if self.sign_bit and value < 0 else 0
        return (abs(value) | sign).to_bytes(self.size, "little")


MODEL = Register(3, 2)
MIN_POSITION, MAX_POSITION = Register(9, 2), Register(11, 2)
GAIN = Register(21, 1)
HOMING_OFFSET = Register(31, 2, 11)
MODE = Register(33, 1)  # 0 holds a position
# Above this percentage of its torque for 2 s, a servo lets go.
OVERLOAD_PERCENT = Register(36, 1)
TORQUE_ON = Register(40, 1)
GOAL = Register(42, 2, 15)  # writing one also turns the torque on
TORQUE_LIMIT = Register(48, 2)
POSITION = Register(56, 2, 15)
LOAD = Register(60, 2, 10)
DECIVOLTS = Register(62, 1)
CELSIUS = Register(63, 1)
STATUS = Register(65, 1)

OVERLOADED = 32
ALARMS = {
    1: "has the wrong voltage",
    2: "has a faulty angle sensor",
    4: "is too hot",
    8: "draws too much current",
    OVERLOADED: "is overloaded",
}


class Memory:
    def __init__(self) -> None:
        self.content = bytearray(256)

    def __getitem__(self, register: Register) -> int:
        value = int.from_bytes(self.content[register.address : register.end], "little")
        sign = 1 << register.sign_bit if register.sign_bit else 0
        return -(value ^ sign) if value & sign else value

    def __setitem__(self, register: Register, value: int) -> None:
        self.put(register.address, register.encoded(value))

    def put(self, address: int, data: bytes) -> None:
        self.content[address : address + len(data)] = data
