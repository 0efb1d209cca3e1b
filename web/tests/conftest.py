import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent))

from window import SITE, Window, chromium, served


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def site():
    """It is not at the root of its host, as a site on GitHub Pages is not."""
    with served(SITE.parent) as address:
        yield f"{address}{SITE.name}/"


@pytest.fixture
def visit(browser, site):
    """Opens the site as a new visitor would. No console may have an error at the end."""
    contexts, windows = [], []

    def visit(address=site, phone=False, beside=None):
        screen = {"width": 390, "height": 844} if phone else {"width": 1280, "height": 720}
        if beside is None:
            device = (
                {"has_touch": True, "is_mobile": True, "device_scale_factor": 2} if phone else {}
            )
            contexts.append(browser.new_context(viewport=screen, **device))
            contexts[-1].grant_permissions(["clipboard-read", "clipboard-write"])
        windows.append(Window(beside.page.context if beside else contexts[-1], address, phone))
        return windows[-1]

    yield visit
    for context in contexts:
        context.close()
    assert [error for window in windows for error in window.errors] == []
