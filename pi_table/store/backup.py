"""Writing a backup: a zip of the games' records and the settings."""

import io
import re
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from pi_table.store import files, rows, settings
from pi_table.store.history import History
from pi_table.store.settings import Settings
from pi_table.store.summary import to_record

FORMAT = 2
MANIFEST = "backup.json"
ROLLING_BACKUPS = 5


def record_name(game_id: int) -> str:
    return f"games/{game_id:06}.jsonl"


def write_backup(history: History, saved: Settings, target: IO[bytes]) -> int:
    """Write everything as it is at one moment, without holding up a running table. Gives the number of games."""
    with history.reading() as connection, zipfile.ZipFile(target, "w") as archive:
        games: list[dict[str, Any]] = []
        for game_id, summary in rows.read_summaries(connection):
            _put(archive, record_name(game_id), to_record(rows.read_lines(connection, game_id, summary)))
            edits = {"edits": asdict(summary.edits)} if summary.edits.count else {}
            games.append({"id": game_id, "started": summary.started, **edits})
        current = rows.read_head(connection).current or None
        _put(archive, settings.FILE_NAME, files.spell_document(settings.FORMAT, saved.to_json()))
        _put(archive, MANIFEST, files.spell_document(FORMAT, {"current": current, "games": games[::-1]}))
    return len(games)


def write_rolling_backup(history: History, saved: Settings, folder: Path) -> None:
    """Add a backup to a folder, if anything has changed, and keep the latest few. Raises `OSError` or `StoreError`.

    The folder is never made, or a missing stick would go unnoticed. Each name has the
    date of the first game, so that a table which starts again with no games cannot push the old backups out.
    """
    names = [path.name for path in folder.iterdir()]
    with history.reading() as connection:
        first = rows.read_first_summary(connection)
    if first is None:
        return
    start = f"pi-table-{first.started}-"
    numbers = sorted(int(found[1]) for name in names if (found := re.fullmatch(f"{start}([0-9]{{6}}).zip", name)))
    kept = [folder / f"{start}{number:06}.zip" for number in (*numbers, max(numbers, default=0) + 1)]
    content = io.BytesIO()
    write_backup(history, saved, content)
    if numbers and kept[-2].read_bytes() == content.getvalue():
        return
    # One name for every draft, so that a killed write leaves nothing for long among other people's files.
    with files.replacing(kept[-1], draft=folder / ".pi-table.part") as file:
        file.write(content.getvalue())
    for old in kept[:-ROLLING_BACKUPS]:
        old.unlink()


def _put(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # A bare ZipInfo has a fixed date; the clock of a Pi may lie before any that a zip can hold.
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)
