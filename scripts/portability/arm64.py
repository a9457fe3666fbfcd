"""The wheel on an emulated arm64 Python, with the libraries that a Pi would get."""

import json
import sys
from pathlib import Path

from scripts.portability.tools import PROJECT, ROOT, SYSTEMS, CheckFailed, cached, install_wheel, packages, run

RECORD = ROOT / "tests" / "fixtures" / "records" / "short-game.jsonl"
DICE = [1, 3, 4, 6, 6]


def draw_photo(path: Path) -> None:
    import cv2

    from vision.simulator import Tray

    tray = Tray(seed=21)
    tray.lay(DICE)
    cv2.imwrite(str(path), tray.frame(tray.now + 1))


def check(work: Path, *, suite: str) -> str:
    system, site, photo = SYSTEMS[suite], work / "site", work / "dice.jpg"
    unpack = ("--variant=extract", "--arch=arm64", "--skip=check/qemu", "--include=python3,libstdc++6", suite)
    root = cached(f"arm64-{suite}", unpack, lambda folder: run("mmdebstrap", "--quiet", *unpack, folder))
    if not (root / "lib").exists():
        (root / "lib").symlink_to("usr/lib")
    wanted = (*system.wheels("aarch64"), *PROJECT["dependencies"], f"numpy=={system.numpy}")
    libraries = packages(f"arm64-libraries-{suite}", *wanted)
    install_wheel(work, site)

    def emulated(*words: str | Path) -> str:
        # -P: the installed wheel, and not the checkout in which this runs.
        python = ("qemu-aarch64-static", "-L", root, root / "usr" / "bin" / f"python{system.python}", "-P", "-S")
        return run(*python, *words, capture=True, env={"PYTHONPATH": f"{site}:{libraries}"})

    versions = (
        "import cv2, numpy, platform as p; print(p.machine(), p.python_version(), numpy.__version__, cv2.__version__)"
    )
    machine, python, numpy, opencv = emulated("-c", f"import pi_table.cli.commands.play; {versions}").split()
    if machine != "aarch64":
        raise CheckFailed(f"the emulated Python runs on {machine}")
    draw_photo(photo)
    reading = json.loads(emulated("-m", "pi_table", "read", photo, "--json"))
    if sorted(die["value"] for die in reading["dice"]) != DICE or not reading["sure"]:
        raise CheckFailed(f"a photo of {DICE} was read as {reading}")
    replay = ("-m", "pi_table", "replay", RECORD, "--json")
    states = emulated(*replay)
    if not states or states != run(sys.executable, *replay, capture=True):
        raise CheckFailed("the replay differs from this machine's")
    return (
        f"a photo read correctly and {len(states.splitlines())} states replayed alike,"
        f" on {machine} with Python {python}, numpy {numpy}, OpenCV {opencv}"
    )
