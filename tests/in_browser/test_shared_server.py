import re
import subprocess
import urllib.error
import urllib.request

import pytest
from browser import button, come_in, gif, server, settle
from helpers import own_runs
from playwright.sync_api import expect

from walkerlab.runs.store import Store

CODE, HOST_CODE = "class-code", "hosts-code"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A set passcode guards loopback too, so the tests need not listen on the network."""
    folder = tmp_path_factory.mktemp("shared") / "runs"
    with server(folder, WALKERLAB_PASSCODE=CODE, WALKERLAB_HOST_CODE=HOST_CODE) as (address, _):
        yield address, Store(folder)


def signed_in(page, address, name, code):
    page.goto(address)
    come_in(page, name, code)
    settle(page)
    return page


def test_share_prints_an_address_and_codes_that_work_with_tls_and_a_base_path(
    page, store, capfd, tmp_path
):
    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "certificate.pem")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=lab -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True)
    options = {
        "ADDRESS": "127.0.0.1",
        "BASE_URL_PATH": "lab",
        "SSL_KEY_FILE": key,
        "SSL_CERT_FILE": certificate,
    }
    options = {f"STREAMLIT_SERVER_{name}": value for name, value in options.items()}
    with server(store.folder, flags=["--share"], **options):
        printed = capfd.readouterr().out
        address, code = (
            re.search(f"{word}: +(\\S+)", printed)[1] for word in ("Address", "Passcode")
        )
        page.goto(f"{address}/watch?run=walker-ddpg&view=Gait")
        come_in(page, "Ann", "guess")
        expect(page.get_by_text("not the passcode")).to_be_visible()
        come_in(page, "Ann", code)
        expect(page.get_by_text("Cost of transport", exact=True)).to_be_visible()
        expect(page.get_by_role("combobox", name="Run")).to_have_value("walker-ddpg")
        page.goto(address)
        expect(page.get_by_role("heading", name="Train a walker")).to_be_visible()
        page.close()
        page.context.close()  # or the server would wait 30 s for its idle TLS connections


def test_after_a_sign_out_in_one_tab_the_next_visitor_owns_nothing(shared, page, browser):
    address, store = shared
    host = signed_in(browser.new_page(), f"{address}/runs", "Teacher", HOST_CODE)
    button(host, "Pause the queue").click()
    expect(button(host, "Let the queue go on")).to_be_visible()
    button(signed_in(page, address, "Ann", CODE), "Train · about").click()
    expect(page.get_by_text("number 1 in the queue")).to_be_visible()
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{address}/runs")
        expect(button(tab, "Cancel")).to_be_visible()
    assert not button(page, "Go first").count() and not page.get_by_text("Stored in").count()
    button(page, "Sign out").click()
    come_in(other, "Ann", CODE)  # the same name, but somebody else
    expect(other.get_by_text("This run is not yours")).to_be_visible()
    assert not button(other, "Cancel").count() and not button(other, "Delete").count()
    button(host, "Cancel").click()
    expect(button(host, "Cancel")).to_have_count(0)
    button(host, "Let the queue go on").click()
    expect(button(host, "Pause the queue")).to_be_visible()
    host.close()
    assert [(run.identity.author, run.status) for run in own_runs(store)] == [("Ann", "stopped")]


def test_a_tab_that_has_not_noticed_the_sign_out_can_do_nothing(shared, page):
    address, _ = shared
    signed_in(page, f"{address}/runs", "Teacher", HOST_CODE)
    stale = page.context.new_page()
    stale.route("**/runs", lambda route: route.abort())  # so that it cannot ask whose it is
    stale.goto(f"{address}/runs?part=Leaderboard")
    settle(stale)
    button(page, "Sign out").click()
    expect(page.get_by_label("Your name")).to_be_visible()
    button(stale, "Pause the queue").click(force=True)
    come_in(page, "Teacher", HOST_CODE)
    expect(button(page, "Pause the queue")).to_be_visible()


def test_a_file_needs_the_cookie(shared, page):
    address = gif(signed_in(page, f"{shared[0]}/watch", "Ann", CODE)).evaluate("image => image.src")
    assert page.request.get(address).body().startswith(b"GIF")
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(address)
