"""The panel on the real gpiozero and lgpio, over a stand-in for the kernel. The steps are in inside/panel.py."""

import sys
from pathlib import Path

from scripts.portability.tools import packages, run


def check(work: Path) -> str:
    lgpio = packages(f"lgpio-{sys.implementation.cache_tag}", "--only-binary=:all:", "lgpio==0.2.2.0")
    library = work / "gpiochip.so"
    run("cc", "-Wall", "-Werror", "-shared", "-fPIC", "-o", library, Path(__file__).parent / "inside" / "gpiochip.c")
    environment = {"LD_PRELOAD": str(library), "PYTHONPATH": str(lgpio), "CHIPS": str(work), "GPIOZERO_PIN_FACTORY": ""}
    return run(sys.executable, "-m", "scripts.portability.inside.panel", env=environment, capture=True).strip()
