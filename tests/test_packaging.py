"""Installed away from the checkout, the product is whole."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import missing
from tests.support.process_kit import pi_table, serving

ROOT = Path(__file__).parents[1]
PACKAGES = ("engine", "vision", "hardware", "pi_table")


def pip(*words):
    offline = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, words), *offline], check=True)


def files(folder):
    paths = (path for package in PACKAGES for path in (folder / package).rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in paths if "__pycache__" not in path.parts}


def from_a_wheel(source):
    pip("wheel", source, "--wheel-dir", source / "dist")
    return next((source / "dist").glob("*.whl"))


def from_a_git_url(source):
    if not shutil.which("git"):
        missing("git is not installed")
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "."], [*who, "commit", "-qm", "All of it"]):
        subprocess.run(["git", *words], cwd=source, check=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("make", [from_a_wheel, from_a_git_url])
def test_it_reads_a_photo_and_serves_the_page_with_its_assets(tmp_path, make):
    source, site = tmp_path / "source", tmp_path / "site"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip("install", make(source), "--target", site, "--no-compile")
    assert files(site) == files(source)

    # The working directory comes first on the path, ahead of any editable install.
    reading = json.loads(
        pi_table("read", ROOT / "tests" / "fixtures" / "images" / "five-dice.jpg", "--json", cwd=site).stdout
    )
    assert sorted(die["value"] for die in reading["dice"]) == [1, 2, 4, 5, 6]
    with serving("play", "--camera", "none", "--data", tmp_path / "data", cwd=site) as table:
        assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', table.get("/").decode())
        assert len(assets) > 1
        assert all(table.get(asset) for asset in assets)
