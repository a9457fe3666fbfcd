"""Debian's own Firefox and WebKit, driven by the few WebDriver commands that a game needs.

Playwright drives only its own builds of these two, and Selenium needs a geckodriver that Debian 12 does not have.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from scripts.dashboard.site import HOST

PATIENCE_SECONDS = 60
_Value = TypeVar("_Value")

# Each command's name in Firefox's protocol, and its method and path in WebDriver over HTTP.
_COMMANDS = {
    "Navigate": ("POST", "url"),
    "ExecuteScript": ("POST", "execute/sync"),
    "PerformActions": ("POST", "actions"),
    "SetWindowRect": ("POST", "window/rect"),
    "TakeScreenshot": ("GET", "screenshot"),
}


class BrowserError(Exception):
    """A browser is missing, or did not do as it was told."""


def wait_for(what: str, look: Callable[[], _Value | None]) -> _Value:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise BrowserError(f"Waited {PATIENCE_SECONDS} s for {what}.")
        time.sleep(0.1)
    return found


class BrowserWindow:
    """One browser's window. `host` is the name under which that browser finds this machine."""

    def __init__(self, send: Callable[[str, dict[str, Any]], Any], capabilities: dict[str, Any], host: str) -> None:
        self.send, self.host = send, host
        self.version = capabilities["browserVersion"]

    def run(self, script: str, *args: object) -> Any:
        return self.send("ExecuteScript", {"script": script, "args": args})

    def click(self, selector: str) -> None:
        find = """const found = [...document.querySelectorAll(arguments[0])].find((e) => e.offsetWidth && !e.disabled);
          found?.scrollIntoView({ block: "nearest" });
          const box = found?.getBoundingClientRect();
          return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };"""
        place = wait_for(selector, lambda: self.run(find, selector))
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", **place}, *press])

    def type(self, keys: str) -> None:
        self._perform("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def _perform(self, device: str, actions: list[dict[str, Any]]) -> None:
        self.send("PerformActions", {"actions": [{"type": device, "id": device, "actions": actions}]})


@contextmanager
def _running(command: list[str], package: str, **environment: str) -> Iterator["subprocess.Popen[bytes]"]:
    if not shutil.which(command[0]):
        raise BrowserError(f"There is no {command[0]}. Install Debian's package {package}.")
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(scratch: Path) -> Iterator[BrowserWindow]:
    preferences = {
        "marionette.port": 0,
        "network.dns.localDomains": HOST,
        "intl.accept_languages": "en",
        # With these, Firefox asks for nothing but the table.
        "network.dns.forceResolve": "127.0.0.1",
        "network.proxy.type": 0,
    }
    (scratch / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", str(scratch)]
    port_file = scratch / "MarionetteActivePort"
    with ExitStack() as stack:
        stack.enter_context(_running(command, "firefox-esr", HOME=str(scratch)))
        port = wait_for("Firefox to start", lambda: port_file.read_text() if port_file.exists() else None)
        link = stack.enter_context(socket.create_connection(("127.0.0.1", int(port)), 2 * PATIENCE_SECONDS))
        stream = stack.enter_context(link.makefile("rb"))

        def receive() -> Any:
            length = b""
            while (byte := stream.read(1)).isdigit():
                length += byte
            if not length:
                raise BrowserError("Firefox has closed.")
            return json.loads(stream.read(int(length)))

        def send(name: str, values: dict[str, Any]) -> Any:
            message = json.dumps([0, 1, f"WebDriver:{name}", values]).encode()
            link.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = receive()
            if error:
                raise BrowserError(f"{name}: {error['message']}")
            return result.get("value", result) if isinstance(result, dict) else result

        receive()  # Its greeting.
        yield BrowserWindow(send, send("NewSession", {})["capabilities"], HOST)


@contextmanager
def webkit(scratch: Path) -> Iterator[BrowserWindow]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(method: str, path: str, values: dict[str, Any]) -> Any:
        body = json.dumps(values).encode() if method == "POST" else None
        request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}", body, method=method)
        try:
            with opener.open(request, timeout=2 * PATIENCE_SECONDS) as answer:
                return json.load(answer)["value"]
        except urllib.error.HTTPError as error:
            raise BrowserError(f"{path}: {json.load(error)['value']}") from None

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with _running(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"], "xvfb") as screen:
        assert screen.stdout
        environment = {"DISPLAY": f":{int(screen.stdout.readline())}", "HOME": str(scratch), "no_proxy": "127.0.0.1"}
        with _running(["WebKitWebDriver", f"--port={port}"], "webkit2gtk-driver", **environment):
            wait_for("WebKit's driver to start", listens)
            session = ask("POST", "session", {"capabilities": {}})

            def send(name: str, values: dict[str, Any]) -> Any:
                method, path = _COMMANDS[name]
                return ask(method, f"session/{session['sessionId']}/{path}", values)

            yield BrowserWindow(send, session["capabilities"], "127.0.0.1")
