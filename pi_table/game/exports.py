"""A game as a score sheet, as a record that `replay` takes, and as CSV for a spreadsheet."""

import csv
import io
from typing import Any

from engine import Game
from engine.actions import Join, Seating, Throw, type_name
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


def to_sheet(game: Game) -> dict[str, list[Any]]:
    """The opening throws, each scored turn with its throws, and who came or went, after any fixes."""
    opening: list[dict[str, Any]] = []
    turns: list[dict[str, Any]] = []
    throws: list[dict[str, Any]] = []
    seating: list[dict[str, Any]] = []
    for step in game.latest.since()[1:]:
        action, before = step.action, step.before.state
        if isinstance(action, Throw):
            shown = {
                "number": step.state.throw_count,
                "seat": before.active,
                "dice": list(action.dice),
                "by": action.by,
            }
            (opening if before.phase is Phase.OPENING else throws).append(shown)
        elif isinstance(action, Seating):
            seat = len(before.seats) if isinstance(action, Join) else action.player
            seating.append(
                {"type": type_name(type(action)), "seat": seat, "round": before.round, "after_turn": len(turns)}
            )
            throws = throws if step.state.hand else []  # A player who leaves drops the unfinished hand.
        if (turn := step.state.last_turn) and turn.number > len(turns):
            turns.append(turn_to_json(turn) | {"throws": throws, "scores": _for_all_seats(game, turn.scores, 0)})
            throws = []
    return {"opening": opening, "turns": turns, "seating": seating, "away": sorted(game.state.away)}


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
        scores = _for_all_seats(game, turn.scores, "")
        sheet.writerow([turn.number, turn.round, names[turn.seat], *turn.hand, turn.points, *purchase, *scores])
    return text.getvalue().encode("utf-8-sig")


def _for_all_seats(game: Game, scores: tuple[int, ...], not_seated: object) -> list[object]:
    return [*scores, *[not_seated] * (len(game.state.seats) - len(scores))]


def _as_text(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else name
