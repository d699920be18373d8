import io
import json

import numpy as np
import pytest
from PIL import Image

from adapters.site.nav2_map import load_map
from core.errors import InputError
from tests.support.site_files import write_map

GREYS = np.array([[0, 205, 254], [128, 255, 60]], np.uint8)
CELLS = [[-1, 0, 100], [100, -1, 0]]  # the picture's bottom row first


def load(folder, picture, **values):
    grid, warnings = load_map(write_map(folder, picture, **values))
    return grid.cells.tolist(), warnings


def test_public_maps_give_the_counts_of_nav2s_own_loader(shared):
    for name, expected in json.loads((shared / "maps/expected.json").read_text()).items():
        grid, warnings = load_map(shared / "maps" / name)
        counts = [np.count_nonzero(grid.cells == value) for value in (0, 100, -1)]
        assert counts == [expected[key] for key in ("free", "occupied", "unknown")], name
        assert (grid.width, grid.height) == (expected["width"], expected["height"])
        assert any("205" in w for w in warnings) == bool(expected["grey_that_nav2_reads_as_free"])


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *[("m.png", mode) for mode in ("L", "LA", "RGB", "RGBA", "P")],
        *[("m.pgm", "L"), ("m.ppm", "RGB"), ("m.bmp", "L"), ("m.bmp", "RGB")],
        *[("m.tiff", "L"), ("m.gif", "P"), ("m.tga", "L")],
    ],
)
def test_every_image_type_gives_the_same_cells(tmp_path, name, mode):
    assert load(tmp_path, Image.fromarray(GREYS).convert(mode), image=name) == (CELLS, ())


@pytest.mark.parametrize("name", ["m.png", "m.pgm", "m.tiff"])
def test_sixteen_bits(tmp_path, name):
    assert load(tmp_path, Image.fromarray(GREYS.astype(np.uint16) * 257), image=name)[0] == CELLS


@pytest.mark.parametrize(
    "content",
    [
        b"P2\n# drawn by hand\n3 2\n255\n0 205 254\n128 255 60\n",
        b"P2 3 2 100 0 80 100 50 100 23",
        b"P5\n3 2\n100\n" + bytes([0, 80, 100, 50, 100, 23]),
        b"P2 3 2 1000 0 800 1000 500 1000 230",
    ],
)
def test_pgm_as_text_and_with_any_white(tmp_path, content):
    assert load(tmp_path, content)[0] == CELLS


def test_one_bit(tmp_path):
    picture = Image.fromarray(np.array([[True, False]]))
    assert load(tmp_path, picture, image="m.pbm")[0] == [[0, 100]]


def test_colour_is_the_mean_of_its_channels(tmp_path):
    picture = Image.fromarray(np.array([[[255, 0, 0], [255, 255, 0], [255, 255, 200]]], np.uint8))
    assert load(tmp_path, picture, image="m.png")[0] == [[100, -1, 0]]


@pytest.mark.parametrize("mode", ["trinary", "scale"])
def test_any_transparency_is_unknown(tmp_path, mode):
    picture = Image.fromarray(np.array([[[255, 255], [255, 254], [0, 0], [0, 255]]], np.uint8))
    assert load(tmp_path, picture, image="m.png", mode=mode)[0] == [[0, -1, -1, 100]]


@pytest.mark.parametrize("mode", ["L", "P", "RGB"])
def test_one_transparent_colour(tmp_path, mode):
    png, picture = io.BytesIO(), Image.fromarray(np.array([[254, 255]], np.uint8)).convert(mode)
    picture.save(png, "PNG", transparency=picture.getpixel((1, 0)))
    assert load(tmp_path, png.getvalue(), image="m.png")[0] == [[0, -1]]


@pytest.mark.parametrize("negate", [1, "true", "yes", 2])
def test_negate(tmp_path, negate):
    assert load(tmp_path, Image.fromarray(255 - GREYS), negate=negate)[0] == CELLS


def test_scale_grades_what_lies_between_the_thresholds(tmp_path):
    values = {"mode": "Scale", "free_thresh": 0.1, "occupied_thresh": 0.9}
    cells, warnings = load(tmp_path, Image.fromarray(GREYS), **values)
    assert cells == [[50, 0, 83], [100, 12, 0]]
    assert "3 cells are partly occupied" in warnings[0]


def test_raw_takes_the_grey_value_and_ignores_negate(tmp_path):
    picture = Image.fromarray(np.array([[0, 40, 100, 101, 255]], np.uint8))
    assert load(tmp_path, picture, mode="raw", negate=1)[0] == [[0, 40, 100, -1, -1]]


def test_unexplored_grey_stays_unknown_with_a_warning(tmp_path):
    picture = Image.fromarray(np.array([[196, 204, 205, 206, 230]], np.uint8))
    cells, (warning,) = load(tmp_path, picture, free_thresh=0.25)
    assert cells == [[-1, -1, -1, -1, 0]]
    assert "4 unexplored cells (grey 205" in warning


def test_grey_that_an_editor_lightened_stays_unknown_but_a_blurred_edge_is_floor(tmp_path):
    pixels = np.array([[207] * 100 + [212] + [254] * 100], np.uint8)
    cells, (warning,) = load(tmp_path, Image.fromarray(pixels))
    assert cells == [[-1] * 100 + [0] * 101]
    assert "100 unexplored cells" in warning


def test_an_image_path_with_backslashes_loads(tmp_path):
    (tmp_path / "img").mkdir()
    Image.fromarray(GREYS).save(tmp_path / "img" / "floor.png")
    assert load(tmp_path, False, image=r"img\floor.png") == (CELLS, ())


def test_a_tall_map_is_put_together_in_order(tmp_path):
    pixels = np.random.default_rng(0).choice(np.array([0, 254], np.uint8), (2500, 1000))
    grid, _ = load_map(write_map(tmp_path, Image.fromarray(pixels)))
    assert np.array_equal(grid.cells == 0, pixels[::-1] == 254)


@pytest.mark.parametrize("stale", ["/home/robot/maps/room.pgm", r"C:\maps\room.pgm", "a/room.pgm"])
def test_a_stale_image_path_is_looked_for_beside_the_yaml(tmp_path, stale):
    write_map(tmp_path, Image.fromarray(GREYS))
    cells, (warning,) = load(tmp_path, False, image=stale)
    assert cells == CELLS
    assert stale in warning


def test_yaw_and_unknown_keys_are_ignored_with_a_warning(tmp_path):
    grid, warnings = load_map(write_map(tmp_path, origin=[1, -2, 3.14], mod="raw"))
    assert (grid.origin_x, grid.origin_y) == (1, -2)
    assert "Did you mean 'mode'?" in warnings[0]
    assert "yaw of 3.14" in warnings[1]


@pytest.mark.parametrize(
    ("picture", "values", "message"),
    [
        (None, {"resolution": None}, "resolution: this is required"),
        (None, {"resolution": 0}, "line 2: resolution: must be greater"),
        (None, {"resolution": "0,05"}, "resolution: expected a number"),
        (None, {"origin": [0, 0]}, "origin: expected three numbers"),
        (None, {"origin": "[0, .nan, 0]"}, r"origin\[1\]"),
        (None, {"mode": "binary"}, "mode: must be 'trinary', 'scale' or 'raw'"),
        (None, {"free_thresh": 0.9}, "free_thresh: must not be above"),
        (False, {"image": "gone.pgm"}, "image: there is no file 'gone.pgm'"),
        (b"hello", {}, "image: room.pgm is not an image"),
        (b"P5 100 100 255 abc", {}, "image: room.pgm is damaged"),
        (b"P5 10000 5001 255 ", {}, "limit of 50 million cells"),
        (b"P5 90000 90000 255 ", {}, "limit of 50 million cells"),
    ],
)
def test_errors_name_file_field_and_cause(tmp_path, picture, values, message):
    with pytest.raises(InputError, match=f"room.yaml.*{message}"):
        load(tmp_path, picture, **values)
