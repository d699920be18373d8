"""A camera's message as pixels: a sensor_msgs CompressedImage, or a plain Image."""

import base64
import io

from PIL import Image

from adapters.ros.errors import MessageError
from adapters.ros.incoming import Json, Message, parse

_MOST_PIXELS = 4096 * 2160
_LARGEST = (1280, 1280)
# By the names in sensor_msgs' image_encodings.hpp: Pillow's mode, and the order of the bytes.
_ENCODINGS = {
    "rgb8": ("RGB", "RGB"),
    "bgr8": ("RGB", "BGR"),
    "rgba8": ("RGB", "RGBX"),
    "bgra8": ("RGB", "BGRX"),
    "mono8": ("L", "L"),
}
USE_COMPRESSED = "Name the camera's compressed topic instead."


class _Compressed(Message):
    format: str
    data: str  # rosbridge sends a uint8[] as base64


class _Raw(Message):
    width: int
    height: int
    encoding: str
    step: int
    data: str


def read_picture(message: Json) -> Image.Image:
    """In RGB, and no larger than a dock can use."""
    try:
        if "encoding" in message:
            picture = _unpacked(parse(_Raw, message))
        elif "format" in message:
            data = base64.b64decode(parse(_Compressed, message).data)
            # By its content: drivers write `format` in many ways, or leave it empty.
            picture = Image.open(io.BytesIO(data), formats=("JPEG", "PNG"))
        else:
            raise MessageError("That topic carries neither an Image nor a CompressedImage.")
        _check_size(*picture.size)
        picture.thumbnail(_LARGEST, Image.Resampling.BILINEAR)
        return picture.convert("RGB")
    except (OSError, ValueError, OverflowError, SyntaxError, Image.DecompressionBombError):
        raise MessageError("The pictures are damaged, or neither JPEG nor PNG.") from None


def _unpacked(raw: _Raw) -> Image.Image:
    if raw.encoding not in _ENCODINGS:
        raise MessageError(f"Pictures in {raw.encoding[:20]!r} cannot be shown. {USE_COMPRESSED}")
    _check_size(raw.width, raw.height)
    mode, order = _ENCODINGS[raw.encoding]
    size = raw.width, raw.height
    return Image.frombytes(mode, size, base64.b64decode(raw.data), "raw", order, raw.step)


def _check_size(width: int, height: int) -> None:
    if min(width, height) < 1 or width * height > _MOST_PIXELS:
        raise MessageError(f"Pictures of {width} by {height} pixels cannot be shown.")
