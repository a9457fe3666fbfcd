"""The installer, with real apt and pip, in a scratch system. The steps are in inside/installer.py."""

from pathlib import Path

from scripts.portability import debian
from scripts.portability.tools import cached


def check(work: Path, *, suite: str) -> str:
    recipe = (suite, debian.AS_ON_A_PI, ("python3-numpy", "python3-venv"))
    system = cached(f"installer-{suite}", recipe, lambda root: debian.bootstrap(root, *recipe))
    debian.stage_installer(work / "stage", suite)
    return debian.run_inside(system, work, "python3", "-Bm", "scripts.portability.inside.installer")
