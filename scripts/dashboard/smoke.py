"""Play a whole game in Firefox and in WebKit: python -m scripts.dashboard.smoke [BROWSER...] [--pictures FOLDER].

It needs Debian's packages firefox-esr, webkit2gtk-driver and xvfb. The game is played with real clicks and keys, from
the lobby to a win, and then every other page is opened.
"""

import argparse
import base64
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.dashboard.site import ServedTable
from scripts.dashboard.webdriver import BrowserError, BrowserWindow, firefox, wait_for, webkit

BROWSERS = {"firefox": firefox, "webkit": webkit}
ENTER = "\ue007"
BETWEEN_TAPS_SECONDS = 0.5
OTHER_PAGES = {
    "/phone": ("#seating", "Who are you?"),
    "/history": ("#games", "Anna"),
    "/history/1": (".sheet", "21"),
    "/review/1": ("main", "Boris"),
    "/fairness": ("#fairness", "Too early"),
    "/rules": ("main", "Skachkov"),
    "/setup": ("main", "No buttons"),
}

_NOTE_ERRORS = """window.errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason?.message ?? reason)));"""
_SHOWN = """return [...document.querySelectorAll(arguments[0])]
  .filter((element) => element.offsetWidth).map((element) => element.textContent).join(" ");"""


class Player:
    """Somebody at one browser, who looks at the screen after each move."""

    def __init__(self, window: BrowserWindow, site: ServedTable, pictures: Path | None) -> None:
        self.window, self.site, self._pictures = window, site, pictures

    def opens(self, path: str) -> None:
        self.window.send("Navigate", {"url": f"http://{self.window.host}:{self.site.port}{path}"})
        self.window.run(_NOTE_ERRORS)

    def sees(self, selector: str, words: str) -> None:
        wait_for(f"{words!r} in {selector}", lambda: words in self.window.run(_SHOWN, selector))
        if errors := self.window.run("return errors"):
            raise BrowserError(f"The page's scripts failed: {errors}")

    def taps(self, selector: str) -> None:
        time.sleep(BETWEEN_TAPS_SECONDS)
        self.window.click(selector)

    def throws(self, *dice: int) -> None:
        self.sees("#keypad", "Tap the")
        self.window.type("".join(map(str, dice)))
        self.sees("#news", ", ".join(map(str, sorted(dice))))

    def stands_on(self, *dice: int, scores: str) -> None:
        """A turn on which nobody buys."""
        self.throws(*dice)
        revision = self.site["revision"]
        self.window.type(" ")
        wait_for("Space to stand", lambda: self.site["revision"] != revision)
        self.site.advance(5.1)
        self.sees(".score", scores)

    def photographs(self, name: str) -> None:
        if self._pictures:
            self._pictures.mkdir(parents=True, exist_ok=True)
            picture = base64.b64decode(self.window.send("TakeScreenshot", {"full": False}))
            (self._pictures / f"{name}.png").write_bytes(picture)


def play(player: Player) -> None:
    keys = player.window.type
    player.window.send("SetWindowRect", {"width": 1024, "height": 850})
    player.opens("/")
    player.taps('[data-key="name-0"]')
    keys(f"Anna{ENTER}Boris")
    player.photographs("lobby")
    player.taps("#start")
    player.throws(6, 6, 1, 2, 3)
    player.throws(6, 4, 1, 2, 3)
    player.sees("#story", "Anna threw the most sixes")
    player.taps("#open-menu")
    player.taps("#keys")
    player.taps('dialog [data-key="key-0"]')
    keys("a")
    player.sees('dialog [data-key="key-0"]', "A")
    player.taps("dialog[open] header button")

    player.stands_on(5, 5, 5, 1, 2, scores="5 0")
    player.throws(4, 4, 4, 1, 6)
    player.taps('[data-key="hold-1"]')
    player.sees('[data-key="hold-1"]', "Held")
    keys(" ")  # The hold button has the focus, and Space is still Done.
    player.sees("#headline", "The shop is open")
    player.photographs("shop")
    keys("a")
    player.sees("#headline", "Anna buzzed first")
    player.taps('[data-key="buy-1-4"]')
    player.sees(".score", "4 -4")

    player.stands_on(6, 6, 5, 1, 2, scores="-2 -4")
    player.taps('#tray [aria-label^="5"]')
    player.taps('dialog [data-key="face-6"]')
    player.sees(".score", "10 -4")
    player.stands_on(1, 1, 2, 3, 4, scores="10 -5")
    player.stands_on(6, 6, 6, 1, 2, scores="16 -5")
    player.stands_on(2, 2, 2, 5, 6, scores="16 -3")
    player.stands_on(5, 5, 5, 1, 2, scores="21 -3")
    player.sees("#round", "Last round")
    player.stands_on(1, 2, 3, 4, 6, scores="21 -9")
    player.sees("#headline", "Anna wins!")
    player.photographs("win")
    player.taps("#sheet")
    player.sees("dialog .sheet", "21")
    player.photographs("sheet")
    for path, expected in OTHER_PAGES.items():
        player.opens(path)
        player.sees(*expected)


def main(argv: Sequence[str] = ()) -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.dashboard.smoke", description=__doc__)
    parser.add_argument("browsers", nargs="*", metavar="BROWSER", help="firefox or webkit; both if none is named")
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="save some screenshots there")
    args = parser.parse_args(argv)
    if unknown := set(args.browsers) - BROWSERS.keys():
        parser.error(f"there is no browser {min(unknown)!r}: name firefox or webkit")
    failed = False
    for name in args.browsers or BROWSERS:
        with TemporaryDirectory(ignore_cleanup_errors=True) as data, closing(ServedTable(Path(data, "table"))) as site:
            site.open()
            try:
                with BROWSERS[name](Path(data)) as window:
                    play(Player(window, site, args.pictures and args.pictures / name))
                    print(f"{name} {window.version}: the whole game and {len(OTHER_PAGES)} other pages work")
            except BrowserError as error:
                print(f"{name}: {error}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
