import json
import math
import os
import struct
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest
from PIL.JpegImagePlugin import JpegImageFile

from pi_table.cli import main
from tests.support.reader_kit import die, photo

TURN_FOR_ORIENTATION = {
    2: PIL.Image.Transpose.FLIP_LEFT_RIGHT,
    3: PIL.Image.Transpose.ROTATE_180,
    4: PIL.Image.Transpose.FLIP_TOP_BOTTOM,
    5: PIL.Image.Transpose.TRANSPOSE,
    6: PIL.Image.Transpose.ROTATE_90,
    7: PIL.Image.Transpose.TRANSVERSE,
    8: PIL.Image.Transpose.ROTATE_270,
}


@pytest.fixture(scope="module")
def picture():
    """A 3 at (108, 92) and a 5 at (240, 180)."""
    return photo([die(3, -3, 2, 15), die(5, 0, 0, 40)])


@pytest.fixture
def good(picture, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("good.jpg", picture)
    return Path("good.jpg")


@pytest.fixture
def read(capfd, good):
    def run(*words):
        status = main(["read", *map(str, words)])
        out, err = capfd.readouterr()
        return status, out.splitlines(), err.splitlines()

    return run


def assert_reads_the_picture(read, file, scale=1):
    status, (line,), errors = read(file, "--json")
    reading = json.loads(line)
    assert (status, errors, reading["file"], reading["sure"]) == (0, [], str(file), True)
    assert [found["value"] for found in reading["dice"]] == [3, 5]
    for found, place in zip(reading["dice"], [(108, 92), (240, 180)], strict=True):
        assert math.dist((found["x"] / scale, found["y"] / scale), place) < 4
        assert 0.9 < found["confidence"] <= 1


def pillow(picture):
    return PIL.Image.fromarray(picture[..., ::-1])


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)) + chunk(b"IDAT")
    )


def test_a_plain_line_for_each_photo(read, good):
    cv2.imwrite("empty.png", photo([]))
    cv2.imwrite("edge.png", photo([die(6, 5.3, 0)]))

    status, lines, errors = read(good, "empty.png", "edge.png")

    assert (status, lines[:2], errors) == (0, ["good.jpg: 3 5", "empty.png: no dice"], [])
    assert "(not sure: " in lines[2]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("JPEG", mode) for mode in ("RGB", "L", "CMYK")]
    + [("PNG", mode) for mode in ("RGB", "RGBA", "L", "LA", "P")]
    + [("WEBP", "RGB"), ("WEBP", "RGBA"), ("BMP", "RGB"), ("BMP", "L")],
)
def test_every_format_is_read_whatever_the_file_is_called(read, picture, kind, mode):
    pillow(picture).convert(mode, palette=PIL.Image.Palette.ADAPTIVE).save("кости 1.txt", kind)
    assert_reads_the_picture(read, "кости 1.txt")


@pytest.mark.parametrize("channels", [1, slice(None)], ids=["grey", "colour"])
def test_sixteen_bit_pictures_are_read(read, picture, channels):
    cv2.imwrite("deep.png", picture[..., channels].astype(np.uint16) * 257)
    assert_reads_the_picture(read, "deep.png")


def test_dice_under_full_transparency_are_not_read(read, picture):
    alpha = np.full(picture.shape[:2], 255, np.uint8)
    alpha[:, :170] = 0
    cv2.imwrite("cut.png", np.dstack([picture, alpha]))
    assert read("cut.png")[1] == ["cut.png: 5"]


@pytest.mark.parametrize("orientation", TURN_FOR_ORIENTATION)
def test_places_are_those_of_the_upright_picture(read, picture, orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    pillow(picture).transpose(TURN_FOR_ORIENTATION[orientation]).save("turned.jpg", exif=exif)
    assert_reads_the_picture(read, "turned.jpg")


@pytest.mark.parametrize(("name", "scale"), [("large.jpg", 17), ("large.bmp", 9)])
def test_places_in_a_large_photo_are_those_of_the_original(read, picture, name, scale):
    cv2.imwrite(name, cv2.resize(picture, None, fx=scale, fy=scale))
    assert_reads_the_picture(read, name, scale)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"three fives", "not a JPEG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"GIF89a" + bytes(20), "GIF"),
        (b"\xff\xd8\xff\xe0\0", "damaged"),
        (png_header(100, 100), "damaged"),
        (png_header(8160, 6120), "32 megapixels for PNG; save the picture as JPEG"),
        (png_header(9000, 8000), "64 megapixels"),
        (png_header(90000, 80000), "64 megapixels"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_are_read(read, good, content, cause):
    Path("bad.jpg").write_bytes(content)

    status, lines, (error,) = read(good, "bad.jpg", good, "--json")

    assert status == 1
    assert [json.loads(line)["file"] for line in lines] == ["good.jpg", "good.jpg"]
    assert error.startswith("bad.jpg: ")
    assert cause in error


def test_half_a_photo_is_refused_rather_than_read_in_part(read, good):
    good.write_bytes(good.read_bytes()[: good.stat().st_size // 2])
    assert read(good) == (1, [], ["good.jpg: the picture is damaged or cut short."])


def test_a_missing_file_and_an_empty_folder_are_named(read, good):
    Path("album").mkdir()
    status, lines, errors = read("album", "gone.jpg", good)
    assert (status, lines) == (1, ["good.jpg: 3 5"])
    assert [error.split(":")[0] for error in errors] == ["album", "gone.jpg"]


def test_a_folder_is_read_in_order_with_its_subfolders(read, good):
    Path("album/more").mkdir(parents=True)
    for name in ("b.JPG", "a.jpg", "more/c.jpg", "._a.jpg", "notes.txt"):
        Path("album", name).write_bytes(good.read_bytes())
    assert read("album") == (0, [f"{Path('album', name)}: 3 5" for name in ("a.jpg", "b.JPG", "more/c.jpg")], [])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_photos_that_are_read_side_by_side_are_reported_in_order(read):
    small = {value: photo([die(value, 0, 0)], shape=(120, 160)) for value in range(1, 7)}
    names = [f"{at:02}.jpg" for at in range(24)]
    for at, name in enumerate(names):
        margin = 500 if at % 5 == 0 else 0  # Some take far longer than those after them.
        cv2.imwrite(name, cv2.copyMakeBorder(small[at % 6 + 1], 0, margin, 0, margin, cv2.BORDER_REPLICATE))
    Path(names[7]).write_bytes(b"")

    assert read(*names)[1] == [f"{name}: {at % 6 + 1}" for at, name in enumerate(names) if at != 7]


def test_a_name_with_a_line_break_and_stray_bytes_keeps_to_one_line(read, good):
    name = good.rename(os.fsdecode(b"two\nlines\xff.jpg"))
    assert read(name, "--annotate", "out") == (0, ["two\\nlines\\udcff.jpg: 3 5"], [])
    assert_reads_the_picture(read, name)


def test_annotated_pictures_replace_neither_each_other_nor_the_photos(read, good, picture):
    cv2.imwrite("good.png", picture)
    original = good.read_bytes()

    assert read(good, "good.png", "--annotate", ".")[0] == 0

    assert good.read_bytes() == original
    for name in ("good-2.jpg", "good-3.jpg"):
        assert cv2.absdiff(cv2.imread(name), picture).max() > 100


def test_a_file_in_place_of_the_annotation_folder_is_named(read, good):
    status, lines, (error,) = read(good, "--annotate", good)
    assert (status, lines) == (1, [])
    assert error.startswith("good.jpg: cannot be used as a folder")


def test_progress_shows_on_a_terminal_only(read, good, monkeypatch):
    assert read(*[good] * 5)[2] == []
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, lines, errors = read(*[good] * 5)
    assert lines == ["good.jpg: 3 5"] * 5
    assert "0/5" in "".join(errors)


def test_small_dice_are_found_in_a_twelve_megapixel_photo(read):
    small = photo([die(3, -3, 2, 15), die(5, 0, 0, 40)], die_px=26)
    cv2.imwrite("wide.jpg", cv2.copyMakeBorder(small, 2000, 640, 3000, 520, cv2.BORDER_CONSTANT, value=(63, 114, 46)))
    assert read("wide.jpg")[1] == ["wide.jpg: 3 5"]


@pytest.mark.parametrize("orientation", [3, 6])
@pytest.mark.parametrize(("scale", "decodings"), [(1, 2), (2.5, 1)], ids=["small dice", "large dice"])
def test_a_jpeg_is_decoded_at_full_size_only_for_small_dice(read, monkeypatch, orientation, scale, decodings):
    dice = photo([die(3, -3, 2, 15), die(5, 0, 0, 40)], die_px=36, shape=(360, 480))
    large = cv2.resize(dice, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    large = cv2.copyMakeBorder(large, 0, 901 - len(large), 0, 1201 - large.shape[1], cv2.BORDER_REPLICATE)
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    pillow(large).transpose(TURN_FOR_ORIENTATION[orientation]).save("large.jpg", exif=exif, quality=92)
    drafts, draft = [], JpegImageFile.draft
    monkeypatch.setattr(JpegImageFile, "draft", lambda *args: drafts.append(draft(*args)))

    found = json.loads(read("large.jpg", "--json")[1][0])["dice"]

    assert ([one["value"] for one in found], len(drafts)) == ([3, 5], decodings)
    assert math.dist((found[1]["x"] / scale, found[1]["y"] / scale), (240, 180)) < 4
