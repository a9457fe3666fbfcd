"""A game as a score sheet, as a record that `replay` takes, and as CSV for a spreadsheet."""

import csv
import io
from typing import Any

from engine import Game
from engine.actions import Throw
from engine.dice import HAND_SIZE
from engine.shop import price
from engine.state import Phase
from pi_table.game.view import turn_to_json

_HEADINGS = {
    "en": ("Turn", "Round", "Player", "Die", "Points", "Buyer", "Took", "Gave", "Price"),
    "ru": ("Ход", "Круг", "Игрок", "Кубик", "Очки", "Покупатель", "Взято", "Отдано", "Цена"),
}
# Where the decimal mark is a comma, spreadsheets expect semicolons between cells.
_SEPARATORS = {"en": ",", "ru": ";"}
CSV_LANGUAGES = tuple(_HEADINGS)


def to_sheet(game: Game) -> dict[str, list[dict[str, Any]]]:
    """The opening throws, and each scored turn with its throws, as the game stands after any fixes."""
    opening: list[dict[str, Any]] = []
    turns: list[dict[str, Any]] = []
    throws: list[dict[str, Any]] = []
    for step in game.latest.since():
        if isinstance(throw := step.action, Throw):
            before = step.before.state
            shown = {"number": step.state.throw_count, "seat": before.active, "dice": list(throw.dice), "by": throw.by}
            (opening if before.phase is Phase.OPENING else throws).append(shown)
        if (turn := step.state.last_turn) and turn.number > len(turns):
            turns.append(turn_to_json(turn) | {"throws": throws})
            throws = []
    return {"opening": opening, "turns": turns}


def to_csv(game: Game, language: str) -> bytes:
    """A row for each scored turn. The BOM tells a spreadsheet that the text is UTF-8."""
    names = [_as_text(name) for name in game.state.players]
    number, round_, player, die, *outcome = _HEADINGS[language]
    text = io.StringIO()
    sheet = csv.writer(text, delimiter=_SEPARATORS[language], quoting=csv.QUOTE_NONNUMERIC)
    sheet.writerow([number, round_, player, *(f"{die} {place + 1}" for place in range(HAND_SIZE)), *outcome, *names])
    for turn in game.latest.sheet():
        buy = turn.purchase
        purchase = (names[buy.player], buy.take, buy.give, price(buy.take)) if buy else ("",) * 4
        sheet.writerow([turn.number, turn.round, names[turn.seat], *turn.hand, turn.points, *purchase, *turn.scores])
    return text.getvalue().encode("utf-8-sig")


def _as_text(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else name
