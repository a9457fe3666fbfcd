"""What every check uses: commands, the cache, and the project as a wheel or a clone."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CACHE = user_cache_path("pi-table-portability")
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")


@dataclass(frozen=True)
class System:
    """What a release of Raspberry Pi OS comes with."""

    python: str
    numpy: str

    def wheels(self, machine: str) -> list[str]:
        """What tells pip to fetch wheels for this system."""
        platforms = [f"--platform={tag}_{machine}" for tag in ("manylinux2014", "manylinux_2_28")]
        return ["--only-binary=:all:", f"--python-version={self.python}", *platforms]


SYSTEMS = {"bookworm": System("3.11", "1.24.2"), "trixie": System("3.13", "2.2.4")}


class CheckFailed(Exception):
    """A check has failed, or cannot be run here."""


def run(*words: str | Path, capture: bool = False, env: dict[str, str] | None = None, cwd: Path = ROOT) -> str:
    if not shutil.which(words[0]):
        raise CheckFailed(f"{words[0]} is not installed")
    stdout = subprocess.PIPE if capture else sys.stderr
    done = subprocess.run(words, cwd=cwd, env=os.environ | (env or {}), stdout=stdout, text=True, check=False)
    if done.returncode:
        raise CheckFailed(f"exit status {done.returncode} from {shlex.join(map(str, words))[:200]}")
    return done.stdout or ""


def cached(name: str, recipe: object, fill: Callable[[Path], object]) -> Path:
    """A folder that `fill` has filled, now or in an earlier run with the same recipe."""
    folder = CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]}"
    done = folder.with_name(f"{folder.name}.done")
    if not done.exists():
        run("rm", "-rf", "--one-file-system", folder)
        folder.mkdir(parents=True)
        fill(folder)
        done.touch()
    return folder


def packages(name: str, *pip_words: str) -> Path:
    """A folder for PYTHONPATH."""
    install = (sys.executable, *PIP, "install", "--no-compile", "--no-warn-conflicts", *pip_words)
    return cached(name, pip_words, lambda folder: run(*install, "--target", folder))


def copy_clone(target: Path) -> None:
    """The checkout as it is now, without what git ignores."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", capture=True).split("\0"):
        if (ROOT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, target / name)


def install_wheel(work: Path, target: Path) -> None:
    """Build the project's wheel and unpack it, without its dependencies."""
    copy_clone(work / "source")  # setuptools would ship whatever an old build folder holds.
    run(sys.executable, *PIP, "install", "--no-deps", "--no-compile", "--target", target, work / "source")
