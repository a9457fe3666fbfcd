"""Uses the installed table on Windows, where the registry says that a .js file is plain text."""

import json
import mimetypes
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.portability.inside.common import TableClient, announced_port, expect, run, wait_for

TABLE = (sys.executable, "-P", "-m", "pi_table")  # -P: the installed wheel, and not the checkout in which this runs.
BACKUP = Path(__file__).parents[3] / "tests" / "fixtures" / "format-1" / "backup.zip"


@contextmanager
def running(data: Path, *words: str) -> Iterator[TableClient]:
    log = data.with_suffix(".log")
    with (
        log.open("w") as output,
        subprocess.Popen([*TABLE, *words, "--port", "0", "--data", data], stdout=output) as it,
    ):
        try:
            wait_for(lambda: announced_port(log.read_text()) or it.poll() is not None, "the table starts", 0.5)
            expect(it.poll() is None, "the table starts")
            yield TableClient("127.0.0.1", announced_port(log.read_text()) or 0)
        finally:
            it.kill()


def play_the_demo(data: Path) -> list[int]:
    with running(data, "demo") as screen:
        scripts = re.findall(r'src="(/static/[^"]+\.js)"', screen.fetch("/")[1].decode())
        kinds = {screen.fetch(path)[0] for path in scripts}
        expect(kinds == {"text/javascript"}, f"the page's scripts are served as scripts, not as {kinds}")
        screen.act("new", players=["Анна", "Boris"])
        wait_for(lambda: screen.ask("state")["camera"]["state"] == "ok", "the simulated camera starts")
        wait_for(lambda: screen.ask("demo/throw", {}) is not None, "the demo throws")

        def read() -> list[int] | None:
            state = screen.ask("state")
            seen = [state["question"]] if state["question"] else state["recent_throws"]
            return list(seen[0]["dice"]) if seen else None

        return wait_for(read, "the throw is read")


def restore(folder: Path) -> int:
    run(*TABLE, "restore", BACKUP, "--data", folder / "by command")
    with running(folder / "by command", "play", "--camera", "none") as screen:
        games = screen.ask("games")["games"]
        backup = screen.fetch("/api/backup")[1]
    with running(folder / "by page", "play", "--camera", "none") as screen:
        added = json.loads(screen.fetch("/api/restore", backup, {"Content-Type": "application/zip"})[1])["added"]
        expect(added == len(games) > 0, f"the page restores all {len(games)} games, not {added}")
        expect(screen.ask("games")["games"] == games, "the games are the same")
    return len(games)


def main() -> None:
    from pi_table.system import network

    expect(sys.platform == "win32", "this is Windows Python")
    expect(mimetypes.guess_type("page.js")[0] == "text/plain", "the registry has the bad entry")
    expect((network.own_addresses(), network.default_interface()) == ([], None), "Windows tells of no network here")
    folder = Path(tempfile.mkdtemp(prefix="стол "))
    dice, games = play_the_demo(folder / "demo"), restore(folder)
    print(
        f"the demo served its scripts and read {dice}, and {games} games were restored, by command and by page,", end=""
    )
    print(f" on Windows Python {platform.python_version()}")


if __name__ == "__main__":
    main()
