"""The shape of the source: which part may know of which, and what lies where. See docs/development.md."""

import ast
import functools
import graphlib
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("engine", "vision", "hardware", "pi_table")
FOLDERS = (*PACKAGES, "scripts", "tests")
IMPURE = {"os", "sys", "io", "pathlib", "time", "datetime", "random", "secrets", "threading", "socket", "sqlite3"}
MOST_LOOSE_MODULES = 8

LAYERS = [
    {"clock", "errors", "notice"},
    {"config", "system"},
    {"store"},
    {"game"},
    {"camera", "panel"},
    {"writer"},
    {"web", "demo"},
    {"cli"},
    {"__main__"},
]
"""A part of `pi_table` may import only the parts in the rows above its own."""


@functools.cache
def modules():
    """The syntax tree of each of our modules, by its dotted name."""
    paths = (path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.py")))
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
        for path in paths
    }


def inside(*folders):
    return [name for name in modules() if name.partition(".")[0] in folders]


@functools.cache
def imports(module):
    """What a module imports anywhere, even inside a function or only for its types."""
    found = set()
    for node in ast.walk(modules()[module]):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in modules() else node.module for name in named}
    return found


def top_level_imports(package):
    return {name.partition(".")[0] for module in inside(package) for name in imports(module)}


def part(module):
    """`pi_table.web.api` is in the part `pi_table.web`."""
    return ".".join(module.split(".")[:2])


def circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return " imports ".join(reversed(error.args[1]))
    return None


@pytest.mark.parametrize("package", ["engine", "vision", "hardware"])
def test_only_pi_table_joins_the_packages(package):
    assert top_level_imports(package) & set(FOLDERS) == {package}


def test_the_product_does_not_need_the_checkout():
    assert top_level_imports("pi_table") & set(FOLDERS) == set(PACKAGES)


def test_the_engine_has_no_files_clock_threads_or_randomness():
    assert not top_level_imports("engine") & IMPURE


def test_imports_inside_pi_table_go_one_way():
    layer = {f"pi_table.{name}": number for number, names in enumerate(LAYERS) for name in names}
    assert set(layer) == {part(module) for module in inside("pi_table")} - {"pi_table"}, "give a new part its layer"
    wrong = [
        f"{module} imports {name}"
        for module in inside("pi_table")
        for name in imports(module)
        if part(name) in layer and part(name) != part(module) and layer[part(name)] >= layer[part(module)]
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("hardware.cameras", "hardware.panel"),
        ("vision.simulator", "vision.reader"),
        ("vision.simulator", "vision.tracking"),
    ],
)
def test_parts_that_know_nothing_of_each_other(one, other):
    pairs = {(part(module), part(name)) for module in modules() for name in imports(module)}
    assert not pairs & {(one, other), (other, one)}


def test_no_modules_import_each_other_in_a_circle():
    assert circle({module: imports(module) - {module} for module in modules()}) is None


def test_no_parts_import_each_other_in_a_circle():
    graph = defaultdict(set)
    for module in inside(*PACKAGES, "scripts"):
        graph[part(module)] |= {part(name) for name in imports(module)} - {part(module)}
    assert circle(graph) is None


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_top_folder_has_few_loose_modules(folder):
    loose = [path.name for path in (ROOT / folder).glob("*.py") if path.name != "__init__.py"]
    assert len(loose) <= MOST_LOOSE_MODULES, loose


def test_each_package_says_what_it_may_import():
    packages = [name for name in inside(*PACKAGES) if ROOT.joinpath(*name.split(".")).is_dir()]
    assert [name for name in packages if "import" not in (ast.get_docstring(modules()[name]) or "").lower()] == []


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module in inside(*PACKAGES, "scripts"):
        for node in ast.walk(modules()[module]):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    # One throw, under the game's own word: as the camera saw it, and as an action of the game.
    assert {home.partition(".")[0] for home in homes.pop("Throw")} == {"engine", "vision"}
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}
