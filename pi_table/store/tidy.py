"""Tidying the history: deleting a game and renaming a player, and the way back from each."""

import sqlite3
from collections.abc import Callable
from dataclasses import replace

from engine import Refusal
from pi_table.store import players, rows
from pi_table.store.history import find_summary
from pi_table.store.rows import Head
from pi_table.store.store import Store
from pi_table.store.summary import Summary


def set_deleted(store: Store, game_id: int, deleted: bool) -> None:
    """Raises `NoSuchGame`."""

    def change(connection: sqlite3.Connection, head: Head) -> Head:
        old = find_summary(connection, game_id)
        head = rows.write_summary(connection, head, game_id, old, replace(old, edits=old.edits.with_deleted(deleted)))
        rows.count_players_again(connection)
        return head

    store.change_history(change)


def rename(store: Store, old: str, new: str) -> None:
    """If a player has the new name already, the two become one."""
    missing = Refusal("no_such_name", f"Nobody in the history is called {old}.", name=old)
    _change_every_game(store, lambda summary: players.renamed(summary, old, new), missing)


def undo_rename(store: Store, name: str, was: str) -> None:
    """After a merge, only the games that had the earlier name get it back."""
    missing = Refusal("no_such_name", f"Nobody in the history was renamed from {was} to {name}.", name=was)
    _change_every_game(store, lambda summary: players.renamed_back(summary, name, was), missing)


def _change_every_game(store: Store, edit: Callable[[Summary], Summary | None], if_none: Refusal) -> None:
    def change(connection: sqlite3.Connection, head: Head) -> Head:
        found = [(game_id, old, new) for game_id, old in rows.read_summaries(connection) if (new := edit(old))]
        if not found:
            raise if_none
        for game_id, old, new in found:
            head = rows.write_summary(connection, head, game_id, old, new)
        rows.count_players_again(connection)
        return head

    store.change_history(change)
