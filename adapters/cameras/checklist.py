"""Whether a table's camera is fit for a real arm."""

import time
from contextlib import closing

from adapters.cameras.devices import open_device
from adapters.cameras.setup import Setup
from adapters.cameras.sight import NO_REAL_CAMERA
from adapters.check import Check, checked
from adapters.hardware_extra import HardwareError
from core.arm.robot_models import robot_model
from core.perception.reading import NOTHING_EXPECTED
from core.site import Table

_WARMING_UP_S = 1.0  # its exposure is still settling


def camera_check(table: Table, real_table: bool) -> Check:
    assert table.camera
    if table.camera.source == "simulated":
        return checked(
            "Camera", not real_table, NO_REAL_CAMERA if real_table else "it is simulated"
        )
    try:
        with closing(open_device(table.camera)) as device:
            until, frame = time.monotonic() + _WARMING_UP_S, device.read()
            while time.monotonic() < until:
                frame = device.read()
        setup = Setup.load(table)
        reading = setup.reader(robot_model(table)).read(setup.prepare(frame), NOTHING_EXPECTED)
    except HardwareError as error:
        return checked("Camera", False, str(error))
    seen = ", ".join(f"{one.item.color} {one.item.shape}" for one in reading.found) or "no object"
    well = f"it is calibrated to {1000 * setup.whole.error_m:.1f} mm, and sees: {seen}"
    return checked("Camera", reading.fault is None, reading.fault or well)
