"""The camera, its picture, and the pins. A running table holds them, so then it is the one to ask."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property, partial
from typing import Any

from hardware.board import is_pi
from hardware.cameras.camera import Frame
from hardware.cameras.feed import CameraFeed
from hardware.cameras.sources import open_camera
from hardware.errors import CameraError, PanelError
from hardware.panel.panel import Panel, open_factory
from pi_table.cli.checks.finding import Finding
from pi_table.cli.checks.machine import Port
from pi_table.config.config import Config

OPEN_SECONDS = 45.0
STOP_THE_TABLE = "To test it here, stop the table first (on a Pi: sudo systemctl stop pi-table)."

_PICTURE_ADVICE = {
    "dark": "The picture is too dark. Add an even light over the tray, and take off any lens cap.",
    "bright": "Much of the picture is burnt out. Move the lamp aside or soften it, or use a darker cloth.",
    "soft": "The dice are out of focus. Turn the lens, or raise the camera.",
    "small": "The dice are too small in the picture. Lower the camera.",
    "large": "The dice are so large in the picture that a throw will not fit. Raise the camera.",
}
_PIN_NOTICES = ("no_panel", "pin_", "gpio_", "lgpio_", "button_")


class DeviceChecks:
    """`table_running` says that a table holds the data folder, even if it does not answer on `port`."""

    def __init__(self, config: Config, port: Port, *, table_running: bool) -> None:
        self._config, self._port = config, port
        self._state = port.state if port.state and not port.state.get("demo") else None
        self._table_running = table_running or self._state is not None
        camera = self._state["camera"] if self._state else None
        self._tables_camera = camera if camera and camera["state"] != "none" else None

    def check_camera(self) -> Iterator[Finding]:
        if held := self._tables_camera:
            if held["state"] == "failed":
                yield Finding("fault", held["code"], f"The running table reports: {held['message']}")
            else:
                doing = {"ok": "is getting pictures", "starting": "is starting it"}.get(
                    held["state"], "its video ended"
                )
                yield Finding("ok", "camera_ours", f"The table's own service holds the camera, and {doing}.")
        elif self._config.camera == "none":
            yield Finding("skipped", "camera_off", 'The camera is set to "none", so dice are entered by hand.')
        elif not isinstance(self._shot, CameraError):
            name, frame = self._shot
            height, width = frame.image.shape[:2]
            yield Finding("ok", "camera_ok", f"{name} gives pictures of {width} x {height}.")
        elif self._shot.code == "camera_busy" and self._table_running:
            yield Finding("ok", "camera_ours", f"The table's own service holds the camera. {STOP_THE_TABLE}")
        else:
            yield Finding("fault", self._shot.code, self._shot.message)

    def check_picture(self) -> Iterator[Finding]:
        advice = self._advice()
        if not advice:
            more = f" {STOP_THE_TABLE}" if self._table_running else ""
            yield Finding("skipped", "no_picture", f"There is no picture to judge.{more}")
            return
        verdicts = [topic["verdict"] for topic in advice]
        for verdict in verdicts:
            if verdict in _PICTURE_ADVICE:
                yield Finding("warning", f"picture_{verdict}", _PICTURE_ADVICE[verdict])
        if "unknown" in verdicts:
            yield Finding("warning", "no_dice", "No dice are in view. Lay five in the tray to check focus and size.")
        elif set(verdicts) == {"good"}:
            yield Finding("ok", "picture_ok", "The light, the focus and the size of the dice are good.")

    def check_pins(self) -> Iterator[Finding]:
        if not self._config.pins.uses():
            yield Finding("skipped", "pins_off", "The config uses no pins, so the buttons are on the screen.")
        elif self._state and is_pi():
            faults = [notice for notice in self._state["notices"] if notice["code"].startswith(_PIN_NOTICES)]
            for notice in faults:
                yield Finding("fault", notice["code"], f"The running table reports: {notice['message']}")
            if not faults:
                yield Finding("ok", "pins_ours", "The table's own service holds the pins, and reports no fault.")
        elif self._table_running and is_pi():
            yield Finding("skipped", "pins_ours", f"The table's own service holds the GPIO header. {STOP_THE_TABLE}")
        else:
            yield from self._try_pins()

    def _try_pins(self) -> Iterator[Finding]:
        try:
            factory = open_factory(self._config.gpio_chip)
        except PanelError as error:
            laptop = error.code == "gpio_missing" and not is_pi()
            advice = " The screen has them; enabled = false under [pins] in the config hides the notice."
            yield Finding("skipped" if laptop else "fault", error.code, error.message + advice * laptop)
            return
        with closing(factory), closing(Panel(self._config.pins, factory, wake=lambda: None)) as panel:
            faults, chip = panel.faults, getattr(factory, "chip", "mock")
        yield from (Finding("fault", fault.code, fault.message) for fault in faults)
        if not faults:
            count = len(self._config.pins.uses())
            yield Finding("ok", "pins_ok", f"All {count} pins are free on GPIO chip {chip}, and no button is stuck.")

    def _advice(self) -> list[dict[str, Any]] | None:
        if self._tables_camera:
            answer = self._port.ask("/api/advice")
            advice: list[dict[str, Any]] | None = answer.get("advice") if isinstance(answer, dict) else answer
            return advice
        if self._config.camera == "none" or isinstance(self._shot, CameraError):
            return None
        from pi_table.camera.advice import advise
        from vision import read_image

        image = self._shot[1].image
        return advise(image, read_image(image))

    @cached_property
    def _shot(self) -> tuple[str, Frame] | CameraError:
        """The camera's name and one frame. Through a feed, so that a camera that hangs does not hang the doctor."""
        opener = partial(open_camera, self._config.camera, self._config.tuning)
        deadline = time.monotonic() + OPEN_SECONDS
        with closing(CameraFeed(opener, time.monotonic, retry_seconds=OPEN_SECONDS)) as feed:
            feed.start()
            while not (newest := feed.next_frame(0.05)):
                status = feed.status()
                # A Pi camera may be slow to start.
                if status.state == "failed" and (status.code != "camera_slow_start" or time.monotonic() > deadline):
                    return CameraError(status.code, status.message)
            return feed.name, newest[0]
