import json

import cv2
import pytest

from scripts.trials import photos
from tests.support.reader_kit import die, photo


def test_a_labelled_folder_is_scored_and_its_misses_are_named(tmp_path, capsys):
    for name in ("good.jpg", "wrong.jpg"):
        cv2.imwrite(str(tmp_path / name), photo([die(5, -1, 0), die(2, 1, 0)]))
    labels = {"images": {"good.jpg": [5, 2], "wrong.jpg": [2, 6], "lost.jpg": []}}
    (tmp_path / "labels.json").write_text(json.dumps(labels), encoding="utf-8-sig")

    assert photos.main([str(tmp_path)]) == 1

    out, err = capsys.readouterr()
    assert out.splitlines() == [
        f"{tmp_path / 'wrong.jpg'}: is [2, 6], read as [2, 5] (marked sure)",
        "all photos: 1 of 2 correct, 1 silent errors, 0 not sure",
    ]
    assert "lost.jpg: no such file" in err


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("{", "cannot be read"),
        ("[]", "must have the form"),
        ('{"images": {}}', "no labels.json that names a photo"),
        ('{"images": {"a.jpg": [7]}}', "a.jpg must have a list of numbers from 1 to 6, not [7]"),
    ],
)
def test_faulty_labels_are_named(tmp_path, capsys, labels, cause):
    (tmp_path / "labels.json").write_text(labels)
    assert photos.main([str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err
