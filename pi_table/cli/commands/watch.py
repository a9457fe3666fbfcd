"""`pi-table watch`: the table's own throw tracking, run on a video."""

import argparse
import json
from contextlib import closing

import cv2

from hardware.cameras.camera import VideoFile
from hardware.errors import CameraError
from pi_table.errors import UserError
from vision.events import Throw, Values
from vision.tracker import Tracker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", help="a video of a dice tray, filmed from above")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each throw")


def run(args: argparse.Namespace) -> int:
    cv2.setNumThreads(1)  # The pictures are small: more threads cost more than they save.
    throws = 0
    try:
        with closing(VideoFile(args.video)) as video:
            tracker = Tracker()
            while frame := video.read():
                for event in tracker.feed(frame.image, frame.t):
                    if isinstance(event, Throw):
                        throws += 1
                        print(_as_json(event) if args.json else _in_words(event), flush=True)
    except CameraError as error:
        raise UserError(str(error)) from error
    if not throws and not args.json:
        print("No throw of five dice was seen.")
    return 0


def _as_json(throw: Throw) -> str:
    line = {"t": round(throw.t, 3), "dice": throw.dice, "kept": throw.kept, "sure": throw.sure, "doubt": throw.doubt}
    return json.dumps(line)


def _in_words(throw: Throw) -> str:
    kept = f"  kept {_spaced(throw.kept)}" if throw.kept else ""
    doubt = f"  not sure ({throw.doubt.replace('_', ' ')})" if throw.doubt else ""
    return f"{throw.t:7.2f} s  {_spaced(throw.dice)}{kept}{doubt}"


def _spaced(values: Values) -> str:
    return " ".join(map(str, values))
