"""A real server and a real browser, for the tests and the app benchmark."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")  # the first opens pages soonest
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def server(runs_dir, *program, flags=(), **variables):
    """`walkerlab app` on a free port. Yields its address and its process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = os.environ | {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    env |= variables
    program = program or (sys.executable, "-m", "walkerlab")
    command = [*program, "app", *flags, "--runs-dir", str(runs_dir)]
    certificate = env.get("STREAMLIT_SERVER_SSL_CERT_FILE")
    address = f"{'https' if certificate else 'http'}://127.0.0.1:{port}"
    trust = ssl.create_default_context(cafile=certificate)
    health = "/".join(
        filter(None, [address, env.get("STREAMLIT_SERVER_BASE_URL_PATH"), "_stcore/health"])
    )
    with subprocess.Popen(command, env=env, cwd=runs_dir.parent) as process:
        try:
            for _ in range(600):
                with suppress(OSError), urlopen(health, context=trust):
                    break
                time.sleep(0.1)
            yield address, process
        finally:
            process.terminate()


@contextmanager
def chromium():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield browser
        browser.close()


def settle(page, wait=300):
    """Wait until the page's script has run to its end, and its widgets have their places."""
    page.wait_for_timeout(wait)
    page.wait_for_selector("[data-test-script-state=notRunning] h1")
    page.wait_for_function("!document.querySelector('[data-testid*=Skeleton]')")


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def gif(page):
    image = page.locator("img[alt^='The walker']")
    image.wait_for()
    image.evaluate("image => image.decode()")
    return image


def come_in(page, name, code):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Passcode", exact=True).fill(code)
    page.get_by_role("button", name="Come in").click()


def button(page, name):
    """Not the one in the header, with which Streamlit offers to stop a slow page."""
    return page.get_by_role("button", name=name).and_(page.locator(":not(header *)"))


def downloaded(page, name, nth=0):
    with page.expect_download() as download:
        button(page, name).nth(nth).click()
    return download.value.path().read_bytes()
