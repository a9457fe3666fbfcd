"""Which package may know of which."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OURS = {"engine", "vision", "hardware", "pi_table", "scripts", "tests"}
IMPURE = {"os", "sys", "io", "pathlib", "time", "datetime", "random", "secrets", "threading", "socket", "sqlite3"}


def imports(package):
    found = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                found.add(node.module.partition(".")[0])
    return found


@pytest.mark.parametrize("package", ["engine", "vision", "hardware"])
def test_only_pi_table_joins_the_packages(package):
    assert imports(package) & OURS == {package}


def test_the_product_does_not_need_the_checkout():
    assert imports("pi_table") & OURS == {"engine", "vision", "hardware", "pi_table"}


def test_the_engine_has_no_files_clock_threads_or_randomness():
    assert not imports("engine") & IMPURE
