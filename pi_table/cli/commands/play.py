"""`pi-table play`: the real table."""

import argparse
from contextlib import ExitStack, closing

from hardware.cameras.sources import CameraOpener, is_live
from hardware.errors import CameraError, PanelError
from hardware.panel.panel import Panel, open_factory
from pi_table.cli.assembly import add_serving_arguments, clock, open_table, serve
from pi_table.config.config import default_config_path, default_data_dir, load_config
from pi_table.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="SOURCE", help="auto (the default), picamera, usb:N, none, or a video file")
    add_serving_arguments(parser)


def run(args: argparse.Namespace) -> int:
    config = load_config(args.config or default_config_path())
    source: str = args.camera or config.camera
    camera = None if source == "none" else CameraOpener(source, config.tuning, clock)
    if camera and not is_live(source):
        # A camera may yet be plugged in, but a bad file stays bad.
        try:
            camera().close()
        except CameraError as error:
            raise UserError(error.message) from None
    with open_table(args.data or default_data_dir()) as table, ExitStack() as stack:
        if config.pins.uses():
            try:
                factory = stack.enter_context(closing(open_factory(config.gpio_chip)))
                # Before the camera starts, so that it locks its exposure with the tray light on.
                table.attach_panel(stack.enter_context(closing(Panel(config.pins, factory, wake=table.wake))))
            except PanelError as error:
                table.attach_panel(error)
        serve(table, config, args, camera)
    return 0
