"""`pi-table watch`, on a simulated video, on the sample clips and on bad files."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from pi_table.cli import main
from scripts.benchmarks.watch import film_a_turn

KINDS = ["plain", "quick", "same-value", "slide", "bump", "camera-nudge", "hover", "lamp", "missed-tray", "one-by-one"]


@pytest.fixture(scope="module")
def turn(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "turn.mp4"
    film_a_turn(path, width=640)
    return path


def watch(path, capsys):
    assert main(["watch", str(path), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_each_throw_is_a_line_of_json(turn, capsys):
    lines = watch(turn, capsys)
    assert [(line["dice"], line["kept"], line["sure"]) for line in lines] == [
        ([1, 2, 3, 5, 6], [], True),
        ([4, 4, 5, 6, 6], [5, 6], True),
        ([2, 5, 6, 6, 6], [5, 6, 6], True),
    ]
    assert 1.35 < lines[0]["t"] < 2.1  # The dice leave the hand at 0.75 s, and roll for 0.6 to 0.95 s.


def test_without_json_each_throw_is_a_line_for_people(turn, capsys):
    assert main(["watch", str(turn)]) == 0
    assert capsys.readouterr().out.splitlines()[1].endswith(" s  4 4 5 6 6  kept 5 6")


def test_a_video_with_no_throw_says_so_only_to_people(tmp_path, capsys):
    path = tmp_path / "empty tray.mp4"
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 15, (160, 120))
    for _ in range(10):
        video.write(np.full((120, 160, 3), 80, np.uint8))
    video.release()
    assert watch(path, capsys) == []
    assert main(["watch", str(path)]) == 0
    assert "No throw" in capsys.readouterr().out


@pytest.mark.parametrize("content", [None, b"", b"not a video\n" * 100])
def test_a_missing_empty_or_unreadable_video_gets_one_line_that_names_it(tmp_path, content):
    path = tmp_path / "evening.mp4"
    if content is not None:
        path.write_bytes(content)
    run = subprocess.run([sys.executable, "-m", "pi_table", "watch", path, "--json"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert "evening.mp4" in run.stderr


@pytest.mark.parametrize("name", [*(f"clips/{kind}-1" for kind in KINDS), "clips-real/tirada_2", "clips-real/tirada_4"])
def test_the_throws_of_a_sample_clip_are_found_and_no_others(shared, capsys, name):
    labels = json.loads((shared / f"{name}.json").read_text())["throws"]
    lines = watch(shared / f"{name}.mp4", capsys)
    assert [(line["dice"], line["kept"]) for line in lines] == [(label["dice"], label["kept"]) for label in labels]
    assert all(-0.3 <= line["t"] - label["t"] <= 1 for line, label in zip(lines, labels, strict=True))
