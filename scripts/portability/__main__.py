"""Proves what can be proved of a Raspberry Pi without one: python -m scripts.deploy.portability [CHECK...]

oldest     the tests, on Python 3.11 with the oldest dependencies that pyproject.toml allows
newest     the tests, on Python 3.13 with numpy 2
arm64      a photo read and a game replayed on Debian Bookworm and Trixie for arm64, under qemu
installer  the installer, the unit and the service's command in scratch Bookworm and Trixie systems

The last two need Debian's mmdebstrap, qemu-user-static and debian-archive-keyring, and the installer's needs root.
"""

import argparse
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
RECORD = ROOT / "tests" / "fixtures" / "records" / "short-game.jsonl"
DICE = [1, 3, 4, 6, 6]


@dataclass(frozen=True)
class System:
    """What a release of Raspberry Pi OS comes with."""

    python: str
    numpy: str


SYSTEMS = {"bookworm": System("3.11", "1.24.2"), "trixie": System("3.13", "2.2.4")}


class Failed(Exception):
    """A check has failed, or cannot be run here."""


def run(*words: str | Path, capture: bool = False, env: dict[str, str] | None = None) -> str:
    if not shutil.which(words[0]):
        raise Failed(f"{words[0]} is not installed")
    stdout = subprocess.PIPE if capture else sys.stderr
    done = subprocess.run(words, cwd=ROOT, env=os.environ | (env or {}), stdout=stdout, text=True, check=False)
    if done.returncode:
        raise Failed(f"exit status {done.returncode} from {shlex.join(map(str, words))[:200]}")
    return done.stdout or ""


def find_python(version: str) -> Path:
    """On the PATH, or among pyenv's."""
    pyenv = sorted(Path.home().glob(f".pyenv/versions/{version}.*/bin/python"))
    if found := (pyenv[-1] if pyenv else shutil.which(f"python{version}")):
        return Path(found)
    raise Failed(f"python{version} is not installed")


def floors() -> list[str]:
    """Each dependency at the first release that its range allows."""
    pins = []
    for requirement in PROJECT["dependencies"]:
        name, floor = re.split("[>=,]+", requirement)[:2]
        pins.append(f"{name}=={floor}" if "post" in floor else f"{name}=={'.'.join([*floor.split('.'), '0'][:3])}.*")
    return [*pins, "werkzeug==2.2.2"]  # Bookworm's. The first Flask 2.2 sets no cap, and fails under Werkzeug 3.


def run_tests(work: Path, *, version: str, pins: list[str], pytest_words: list[str]) -> str:
    python = work / "bin" / "python"
    run(find_python(version), "-m", "venv", work)
    run(python, *PIP, "install", *pins, "--editable", ".[test]")
    run(python, *PIP, "install", "--no-deps", "picamera2")
    report = work / "report.xml"
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={report}", *pytest_words)
    text = report.read_text(encoding="utf-8")
    skipped = text.count("<skipped")
    names = {re.split("[<>=]", requirement)[0] for requirement in PROJECT["dependencies"]}
    frozen = run(python, *PIP[:2], "list", "--format=freeze", "--disable-pip-version-check", capture=True).lower()
    installed = ", ".join(line for line in frozen.split() if line.partition("=")[0] in names)
    return f"{text.count('<testcase') - skipped} tests passed, {skipped} skipped, on Python {version} with {installed}"


def build_wheel(work: Path) -> Path:
    source = work / "source"  # A copy, as setuptools would ship whatever an old build folder holds.
    for package in ("engine", "hardware", "pi_table", "vision"):
        shutil.copytree(ROOT / package, source / package)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    run(sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", work, source)
    return next(work.glob("*.whl"))


def wheels_for(system: System, machine: str) -> list[str]:
    platforms = [f"--platform={tag}_{machine}" for tag in ("manylinux2014", "manylinux_2_28")]
    return ["--only-binary=:all:", f"--python-version={system.python}", *platforms]


def draw_photo(path: Path) -> None:
    import cv2

    from vision.simulator import Tray

    tray = Tray(seed=21)
    tray.lay(DICE)
    cv2.imwrite(str(path), tray.frame(tray.now + 1))


def run_on_arm64(work: Path, *, suite: str) -> str:
    system, root, site, photo = SYSTEMS[suite], work / "root", work / "site", work / "dice.jpg"
    unpack = ("--variant=extract", "--arch=arm64", "--skip=check/qemu", "--include=python3,libstdc++6")
    run("mmdebstrap", "--quiet", *unpack, suite, root)
    if not (root / "lib").exists():
        (root / "lib").symlink_to("usr/lib")
    wanted = (build_wheel(work), f"numpy=={system.numpy}")
    into_site = ("--no-compile", "--no-warn-conflicts", "--target", site)
    run(sys.executable, *PIP, "install", *into_site, *wheels_for(system, "aarch64"), *wanted)

    def emulated(*words: str | Path) -> str:
        # -P: the installed wheel, and not the checkout in which this runs.
        python = ("qemu-aarch64-static", "-L", root, root / "usr" / "bin" / f"python{system.python}", "-P", "-S")
        return run(*python, *words, capture=True, env={"PYTHONPATH": str(site)})

    versions = (
        "import cv2, numpy, platform as p; print(p.machine(), p.python_version(), numpy.__version__, cv2.__version__)"
    )
    machine, python, numpy, opencv = emulated("-c", f"import pi_table.cli.commands.play; {versions}").split()
    if machine != "aarch64":
        raise Failed(f"the emulated Python runs on {machine}")
    draw_photo(photo)
    reading = json.loads(emulated("-m", "pi_table", "read", photo, "--json"))
    if sorted(die["value"] for die in reading["dice"]) != DICE or not reading["sure"]:
        raise Failed(f"a photo of {DICE} was read as {reading}")
    replay = ("-m", "pi_table", "replay", RECORD, "--json")
    states = emulated(*replay)
    if not states or states != run(sys.executable, *replay, capture=True):
        raise Failed("the replay differs from this machine's")
    return (
        f"a photo read rightly and {len(states.splitlines())} states replayed alike,"
        f" on {machine} with Python {python}, numpy {numpy}, OpenCV {opencv}"
    )


def rehearse_install(work: Path, *, suite: str) -> str:
    if os.geteuid():
        raise Failed("this check needs root, to make a scratch system")
    stage = work / "stage"
    # Offered beside the newest numpy, so that an installer that let pip replace the system's would be caught.
    wanted = (*PROJECT["dependencies"], "setuptools", "wheel")
    run(
        sys.executable,
        *PIP,
        "download",
        "-d",
        stage / "wheels",
        *wheels_for(SYSTEMS[suite], platform.machine()),
        *wanted,
    )
    for name in run("git", "ls-files", "-z", capture=True).split("\0")[:-1]:
        (stage / "pi-table" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, stage / "pi-table" / name)
    run(
        "mmdebstrap",
        "--quiet",
        "--variant=apt",
        "--format=null",
        "--include=python3,systemd,passwd,python3-pil,python3-flask",  # As on Raspberry Pi OS.
        f"--customize-hook=sync-in {shlex.quote(str(stage))} /srv",
        '--customize-hook=chroot "$1" /usr/bin/python3 /srv/pi-table/scripts/deploy/install_rehearsal.py',
        f"--customize-hook=download /srv/report {shlex.quote(str(work / 'report'))}",
        suite,
    )
    return (work / "report").read_text(encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help="such as oldest or arm64-trixie (default: all)")
    parser.add_argument("--pytest", default="-n auto", metavar="WORDS", help="for pytest (default: %(default)s)")
    args = parser.parse_args()
    tests = partial(run_tests, pytest_words=shlex.split(args.pytest))
    checks: dict[str, Callable[[Path], str]] = {
        "oldest": partial(tests, version="3.11", pins=floors()),
        "newest": partial(tests, version="3.13", pins=["numpy>=2"]),
        **{f"arm64-{suite}": partial(run_on_arm64, suite=suite) for suite in SYSTEMS},
        **{f"installer-{suite}": partial(rehearse_install, suite=suite) for suite in SYSTEMS},
    }
    for asked in args.checks:
        if not any(name.startswith(asked) for name in checks):
            parser.error(f"there is no check {asked}; there are {', '.join(checks)}")
    status = 0
    for name, check in checks.items():
        if name.startswith(tuple(args.checks) or ""):
            with tempfile.TemporaryDirectory(prefix="pi-table-") as work:
                try:
                    print(f"ok      {name}: {check(Path(work))}", flush=True)
                except Failed as failure:
                    print(f"FAILED  {name}: {failure}", flush=True)
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
