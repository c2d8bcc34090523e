import os

import pytest
from browser import CHROMIUM, chromium, server
from playwright.sync_api import expect

from walkerlab.runs.store import Store

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("no Chromium on PATH; install it, or set CHROMIUM to a browser's path")
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "runs"
    with server(folder) as (address, _):
        yield address, Store(folder)


@pytest.fixture
def page(browser):
    """Fails a test whose tabs show an exception, throw one, or reach beyond this machine."""
    context, faults = (
        browser.new_context(viewport={"width": 1280, "height": 720}, ignore_https_errors=True),
        [],
    )
    local = ("http://127.0.0.1", "https://127.0.0.1", "blob:", "data:")
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "request", lambda request: request.url.startswith(local) or faults.append(request.url)
    )
    yield context.new_page()
    assert not faults and not any(
        tab.get_by_test_id("stException").count() for tab in context.pages
    )
    context.close()
