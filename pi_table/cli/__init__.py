"""The `pi-table` command: picks a subcommand and turns its errors into one line. May import every other part."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from pi_table.errors import UserError

COMMANDS = {
    "demo": "play at a simulated table, with no hardware",
    "play": "run the real table",
    "read": "read the dice in photos",
    "watch": "report the throws in a video or before a camera",
    "replay": "play game records through the rules",
    "odds": "win chances and best holds under perfect two-player play",
    "doctor": "check this machine and say what to fix",
    "pair": "print the code that pairs a tablet or phone",
    "card": "print the card for the table's lid, with its Wi-Fi and pairing codes",
    "backup": "save every game and setting in one file",
    "restore": "bring back the games and settings of a backup",
}


class _OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"pi-table {version('pi-table')}")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    # Before OpenCV is imported, or Windows can take minutes to open a webcam.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may not fit the terminal's encoding.
    parser = _OneLineParser(prog="pi-table", description="A camera-scored dice table for Plus-Minus 21.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if words[:1] == [name]:  # Only the chosen command pays for its imports.
            module = importlib.import_module(f"pi_table.cli.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except UserError as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader of a pipe has had enough; keep Python from reporting it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
