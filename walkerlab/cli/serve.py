"""`walkerlab app`."""

import os
import socket

import psutil

from walkerlab.classroom import Door, is_loopback
from walkerlab.paths import APP
from walkerlab.runs.store import Folder, Store


def app(share: bool, runs_dir: Folder = None) -> None:
    """Open the lab in a browser."""
    from streamlit.web.cli import main as streamlit

    os.environ["WALKERLAB_RUNS"] = str(Store(runs_dir).folder)
    if share:
        address = os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "0.0.0.0")
        # Named, or Streamlit would move to a free port other than the one printed.
        port = os.environ.setdefault("STREAMLIT_SERVER_PORT", "8501")
        # Its own greeting would ask a web service for this machine's public address.
        os.environ["STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE"] = "true"
        hosts = _network_addresses() if address == "0.0.0.0" else [address]
        lines = [f"  Address:   http://{host}:{port}" for host in hosts]
        print("", *lines, Door().notice, "", sep="\n", flush=True)
    streamlit(["run", str(APP)], prog_name="streamlit")


def _network_addresses() -> list[str]:
    found = [
        card.address
        for cards in psutil.net_if_addrs().values()
        for card in cards
        if card.family == socket.AF_INET and not is_loopback(card.address)
    ]
    return found or ["127.0.0.1"]
