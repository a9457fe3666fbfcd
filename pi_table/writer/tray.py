"""The tray between throws, as the writer acts on it: uncounted dice, and standing by a row."""

import math
from dataclasses import replace
from typing import Any

from engine.actions import Stand
from pi_table.camera.worker import TrayView
from pi_table.game.match import Match
from pi_table.panel import tones
from pi_table.panel.controller import PanelController
from vision.events import Status

ROW_SECONDS = 2.0


class TrayWatch:
    def __init__(self, match: Match, panel: PanelController) -> None:
        self._match, self._panel = match, panel
        self._view = TrayView(Status())
        self._rows = 0
        self._stands_at: float | None = None
        self._seconds_left = 0

    @property
    def status(self) -> Status:
        """What the camera said before it knew of the game's latest move is no longer true."""
        status, expect, now = self._view.status, self._view.expect, self._match.expectation
        current = expect is None or replace(expect, held=()) == replace(now, held=())
        return status if current else Status(moving=status.moving, slow=status.slow)

    @property
    def deadline(self) -> float | None:
        return self._stands_at and self._stands_at - self._seconds_left + 1

    def see(self, view: TrayView) -> None:
        self._view = view
        self._match.uncounted = self.status.uncounted

    def step(self, now: float, *, stand_by_row: bool) -> None:
        """Count down while the dice lie in a row. Raises `Refusal` if the stand cannot be stored."""
        match, status = self._match, self.status
        match.uncounted = status.uncounted
        if not (stand_by_row and status.row and "stand" in match.legal) or match.waiting or match.expectation.all_anew:
            self._stands_at = None
            return
        if self._stands_at is None:
            self._rows, self._stands_at, self._seconds_left = self._rows + 1, now + ROW_SECONDS, 0
        if now >= self._stands_at:
            self._stands_at = None
            match.request(Stand(), now)
        elif (seconds_left := math.ceil(self._stands_at - now)) != self._seconds_left:
            self._seconds_left = seconds_left
            self._panel.play(tones.TICK)

    def to_json(self, latest_throw: dict[str, Any] | None) -> dict[str, Any]:
        status, offer = self.status, self._match.offer
        return {
            "legal": self._match.legal + ["count"] * bool(offer),
            "offer": offer and {"dice": list(offer.dice), "kept": list(offer.kept)},
            "standing": {"seconds": ROW_SECONDS, "id": self._rows} if self._stands_at is not None else None,
            "tray": {
                "dice": list(self._view.dice),
                "sure": self._view.sure,
                "moving": status.moving,
                "missing": 0 if status.uncounted and status.uncounted.in_view else status.missing,
                "turn_back": list(status.turn_back),
                "outside": status.outside,
                "slow": status.slow,
                "test_throw": latest_throw,
            },
        }
