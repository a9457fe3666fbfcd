"""Installs, runs, updates and removes the table. scripts.deploy.portability runs this as root inside a scratch Debian.

apt, pip, the venv and systemd's own tools are real. picamera2 and lgpio are empty packages, since only Raspberry Pi OS
has them; and as systemd is not running, this script starts the unit's command in its place.
"""

import configparser
import json
import os
import pwd
import shlex
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

STAGE = Path("/srv")
CLONE = STAGE / "pi-table"
PROGRAM, DATA = Path("/opt/pi-table"), Path("/var/lib/pi-table")
CONFIG = Path("/etc/pi-table/config.toml")
UNIT = Path("/etc/systemd/system/pi-table.service")
AT_BOOT = UNIT.parent / "multi-user.target.wants" / UNIT.name
USER = "anna"
ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/sbin:/usr/bin",
    "LANG": "C.UTF-8",
    "SUDO_USER": USER,
    "SYSTEMD_OFFLINE": "1",
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": str(STAGE / "wheels"),
}


def run(*words: str | Path) -> str:
    done = subprocess.run(
        words, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    expect(done.returncode == 0, f"{shlex.join(map(str, words))} succeeds; it said:\n{done.stdout[-3000:]}")
    return done.stdout


def expect(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"Not true: {what}")


def install(*words: str) -> str:
    return run(CLONE / "scripts" / "install.sh", *words)


def imitate_a_pi() -> None:
    run("groupadd", "--system", "gpio")
    run("useradd", "--create-home", USER)
    for name in ("python3-picamera2", "python3-lgpio"):
        control = STAGE / name / "DEBIAN" / "control"
        control.parent.mkdir(parents=True)
        control.write_text(f"Package: {name}\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: empty\n")
        run("dpkg-deb", "--build", STAGE / name)
        run("dpkg", "--install", STAGE / f"{name}.deb")


@contextmanager
def service() -> Iterator[None]:
    """Run the unit's command as systemd would, and wait until it is ready and has fed the watchdog."""
    parser = configparser.ConfigParser()
    parser.read(UNIT)
    unit, address = parser["Service"], STAGE / "notify"
    environment = dict(setting.split("=") for setting in unit["Environment"].split()) | {
        "STATE_DIRECTORY": f"/var/lib/{unit['StateDirectory']}",
        "CONFIGURATION_DIRECTORY": f"/etc/{unit['ConfigurationDirectory']}",
        "WATCHDOG_USEC": f"{unit['WatchdogSec']}000000",
        "NOTIFY_SOCKET": str(address),
    }
    address.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(address))
        address.chmod(0o666)
        systemd.settimeout(90)
        process = subprocess.Popen(
            shlex.split(unit["ExecStart"]),
            env=environment,
            cwd=unit["WorkingDirectory"],
            user=unit["User"],
            group=pwd.getpwnam(unit["User"]).pw_gid,
            extra_groups=unit["SupplementaryGroups"].split(),
            stdout=subprocess.DEVNULL,
        )
        try:
            heard: set[bytes] = set()
            while not {b"READY=1", b"WATCHDOG=1"} <= heard:
                heard.add(systemd.recv(100))
            yield
            process.terminate()
            expect(process.wait(int(unit["TimeoutStopSec"])) == 0, "the table stops cleanly on SIGTERM")
        finally:
            process.kill()


def ask(port: int, action: dict[str, object] | None = None) -> Any:
    route, body = ("actions", json.dumps(action).encode()) if action else ("state", None)
    request = Request(f"http://127.0.0.1:{port}/api/{route}", body, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
        return json.load(response)


def rehearse() -> str:
    imitate_a_pi()
    clone = set(CLONE.rglob("*"))
    install("--dry-run")
    expect(not any(path.exists() for path in (PROGRAM, DATA, CONFIG, UNIT)), "a dry run changes nothing")

    expect("Pairing code" in install(), "the installer ends with the pairing code")
    expect(AT_BOOT.is_symlink(), "the service starts at boot")
    expect(run("systemd-analyze", "verify", UNIT) == "", "systemd-analyze has nothing to say of the unit")
    expect(set(CLONE.rglob("*")) == clone, "the clone is left as it was")
    probe = "import cv2, numpy; print(numpy.__file__, numpy.__version__, cv2.__version__)"
    numpy_path, numpy, opencv = run(PROGRAM / "current" / "bin" / "python", "-c", probe).split()
    expect(numpy_path.startswith("/usr/lib/"), f"the venv uses the system's numpy, not {numpy_path}")

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    CONFIG.write_text(f'[camera]\nsource = "none"\n[web]\nhost = "127.0.0.1"\nport = {port}\n')
    with service():
        ask(port, {"type": "new", "players": ["Anna", "Boris"]})
        ask(port, {"type": "throw", "dice": [1, 2, 3, 6, 6]})
        expect("The table is answering" in run("pi-table", "doctor"), "the doctor finds the running service")

    install()
    expect(len(list(PROGRAM.glob("release-*"))) == 1, "an update leaves one release")
    with service():
        state = ask(port)
        expect((state["phase"], state["active"]) == ("opening", 1), "an update keeps the config and the game")
    owners = {path.owner() for path in (DATA, *DATA.rglob("*"))}
    expect(owners == {USER}, f"the data belongs to {USER} alone, not {owners}")

    install("--uninstall")
    expect(not any(map(os.path.lexists, (PROGRAM, UNIT, AT_BOOT))), "uninstalling removes the program and the service")
    expect(CONFIG.exists() and any(DATA.glob("*.db")), "uninstalling keeps the config and the games")
    return f"installed, verified, played, updated and removed, with apt's numpy {numpy} and OpenCV {opencv}"


if __name__ == "__main__":
    if Path(__file__).parents[2] != CLONE or not (STAGE / "wheels").is_dir():
        sys.exit("This would change the system. Run: python -m scripts.deploy.portability installer")
    (STAGE / "report").write_text(rehearse())
