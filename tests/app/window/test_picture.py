import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageColor

from adapters.site.load import load_site
from app.runtime import Runtime
from app.theme.colours import LIGHT
from app.window.picture import save_picture
from core.errors import InputError
from tests.support.window import write_hall


def test_the_track_is_drawn_with_no_display(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    command = ["say", "go to the kitchen", "--yes", "--site", write_hall(tmp_path)]
    picture = tmp_path / "trip.png"
    subprocess.run(
        [sys.executable, "-m", "app", *command, "--picture", picture], env=env, check=True
    )
    pixels = np.asarray(Image.open(picture).convert("RGB"))
    track_columns = (pixels == ImageColor.getrgb(LIGHT.info)).all(axis=2).any(axis=0)
    assert track_columns.mean() > 0.6  # 10 m of a 12 m hall


def test_a_picture_that_cannot_be_saved_names_the_file(qapp, tmp_path):
    runtime = Runtime(load_site(write_hall(tmp_path)))
    try:
        with pytest.raises(InputError, match=r"nowhere.trip\.png"):
            save_picture(runtime, tmp_path / "nowhere" / "trip.png")
    finally:
        runtime.close()
