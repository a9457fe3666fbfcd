"""Every screen and phase: accessible, and whole at each size."""

import pytest

from scripts.dashboard import scenes
from scripts.dashboard.browser import LANDSCAPE, PHONE, SIZES
from scripts.dashboard.layout import layout_faults
from scripts.pictures.screenshots import TOURS
from tests.browser.kit import assert_accessible


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.evaluate("new Promise(requestAnimationFrame)")


@pytest.mark.parametrize("tour", TOURS)
def test_axe_finds_nothing(site, screen, tour):
    page = screen(None, size=PHONE if tour == "phone" else LANDSCAPE, paired=tour != "guest")
    for _ in TOURS[tour](site, page, scenes.FAMILIES["en"][:2]):
        assert_accessible(page)


@pytest.mark.parametrize("tour", TOURS)
def test_six_awkward_names_in_russian_break_no_layout(site, screen, tour):
    page = screen(None, "ru", paired=tour != "guest")
    faults = []
    for scene in TOURS[tour](site, page, scenes.AWKWARD_NAMES):
        for size in SIZES:
            resize(page, size)
            faults += [(scene, size, fault) for fault in layout_faults(page, must_fit=tour == "game" and size != PHONE)]
        assert page.locator("img[src=x]").count() == 0
    assert faults == []


def test_the_layout_check_sees_what_is_broken(site, screen):
    site.start("Anna", "Boris")
    page = screen()
    assert layout_faults(page, must_fit=True) == []
    page.evaluate("document.getElementById('undo').style.cssText = 'min-height: 30px; height: 30px'")
    page.evaluate("document.getElementById('tray').style.cssText = 'min-height: 2000px; width: 2000px'")
    faults = "\n".join(layout_faults(page, must_fit=True))
    for symptom in ("x30", "MAIN scrolls\n", "scrolls sideways", "out of stage"):
        assert symptom in faults
