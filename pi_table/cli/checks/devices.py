"""The camera, its picture, and the pins. A running table holds them, so then it is the one to ask."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from hardware.board import is_pi
from hardware.cameras.camera import Camera, Frame
from hardware.cameras.feed import first_frame
from hardware.errors import CameraError, PanelError
from hardware.panel.panel import Panel, open_factory
from pi_table.cli.checks.finding import Finding
from pi_table.cli.checks.machine import Port
from pi_table.config.config import Config

OPEN_SECONDS = 45.0
STOP_THE_TABLE = "To test it here, stop the table first (on a Pi: sudo systemctl stop pi-table)."

_PICTURE_ADVICE = {
    "dark": "The picture is too dark. Add an even light over the tray, and take off any lens cap.",
    "bright": "The picture is too bright or washed out. Move the lamp aside or soften it, or use a darker cloth.",
    "small": "The dice are too small in the picture. Lower the camera.",
    "large": "The dice are so large in the picture that a throw will not fit. Raise the camera.",
}
_REFOCUS = "With dice in the tray, press Refocus on the Set-up page."
_FOCUS_ADVICE = {
    "manual": "Raise the camera, or turn its lens if it has a focus ring.",
    "fixed": "The config fixes the focus: check focus_cm or webcam_focus there.",
}
_PIN_NOTICES = ("no_panel", "pin_", "gpio_", "lgpio_", "button_")


def open_camera(config: Config, folder: Path) -> Camera:
    """The camera that a table on this folder would open."""
    from pi_table.camera.chooser import CameraChooser

    return CameraChooser(config.camera, config.tuning, folder, time.monotonic).opener()


class DeviceChecks:
    """`table_running` says that a table holds the data folder, even if it does not answer on `port`."""

    def __init__(self, config: Config, folder: Path, port: Port, *, table_running: bool) -> None:
        self._config, self._folder, self._port = config, folder, port
        self._state = port.state if port.state and not port.state.get("demo") else None
        self._table_running = table_running or self._state is not None
        camera = self._state["camera"] if self._state else None
        self._tables_camera = camera if camera and camera["state"] != "none" else None

    def check_camera(self) -> Iterator[Finding]:
        yield from self._check_frames()
        if self._focus() == "failed":
            yield Finding("warning", "focus_failed", f"The camera could not focus. {_REFOCUS}")

    def _check_frames(self) -> Iterator[Finding]:
        if held := self._tables_camera:
            if held["state"] == "failed":
                yield Finding("fault", held["code"], f"The running table reports: {held['message']}")
            else:
                doing = {"ok": "is getting pictures", "starting": "is starting it"}.get(
                    held["state"], "its video ended"
                )
                yield Finding("ok", "camera_ours", f"The table's own service holds the camera, and {doing}.")
                if self._state and self._state.get("tray", {}).get("slow"):
                    advice = "Add light, use another USB socket, or move a phone nearer to the Wi-Fi."
                    yield Finding("warning", "camera_slow", f"The camera gives too few frames. {advice}")
        elif self._config.camera == "none":
            yield Finding("skipped", "camera_off", 'The camera is set to "none", so dice are entered by hand.')
        elif not isinstance(self._shot, CameraError):
            camera, frame = self._shot
            height, width = frame.image.shape[:2]
            yield Finding("ok", "camera_ok", f"{camera.name} gives pictures of {width} x {height}.")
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
            elif verdict == "soft":
                cure = _FOCUS_ADVICE.get(self._focus(), _REFOCUS)
                yield Finding("warning", "picture_soft", f"The dice are out of focus. {cure}")
        if "unknown" in verdicts:
            yield Finding("warning", "no_dice", "No dice are in view. Lay five in the tray to check focus and size.")
        elif set(verdicts) == {"good"}:
            yield Finding("ok", "picture_ok", "The light, the focus and the size of the dice are good.")

    def check_pins(self) -> Iterator[Finding]:
        if not self._config.pins.uses():
            yield Finding("skipped", "pins_off", "The config uses no pins, so the buttons are on the screen.")
        elif self._state and (is_pi() or self._config.gpio_chip is not None):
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

    def _focus(self) -> str:
        if self._tables_camera:
            return str((self._port.ask("/api/cameras") or {}).get("focus", "manual"))
        if self._config.camera == "none" or isinstance(self._shot, CameraError):
            return "manual"
        return str(getattr(self._shot[0], "focus", "manual"))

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
    def _shot(self) -> tuple[Camera, Frame] | CameraError:
        try:
            return first_frame(partial(open_camera, self._config, self._folder), time.monotonic, OPEN_SECONDS)
        except CameraError as error:
            return error
