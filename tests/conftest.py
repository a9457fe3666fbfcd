import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def missing(reason):
    """Skip on a user's machine; under CI, which installs every program that the tests need, fail."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of real photos and clips beside the checkout. It cannot be distributed, so a fork has none."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "photos").is_dir():
        pytest.skip("the sample photos and clips (../shared) are not beside this checkout")
    return folder


@pytest.fixture
def kit(tmp_path):
    """A table with every button, on a clock that the test moves."""
    from tests.support.table_kit import Kit

    kit = Kit(tmp_path / "data")
    yield kit
    kit.close()


@pytest.fixture
def boris(kit):
    """Anna has 5 points, and Boris begins his turn with throw 4."""
    kit.start("Anna", "Boris")
    kit.turn(5, 5, 5, 1, 2)
    return kit
