"""`walkerlab app`."""

import os
from contextlib import suppress

from walkerlab.classroom import Door
from walkerlab.paths import APP
from walkerlab.runs.store import Folder, Store


def app(share: bool, runs_dir: Folder = None) -> None:
    """Open the lab in a browser."""
    from click import Abort
    from streamlit.web.cli import main as streamlit

    os.environ["WALKERLAB_RUNS"] = str(Store(runs_dir).folder)
    if share:
        os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "0.0.0.0")
        # Its own greeting would ask a web service for this machine's public address.
        os.environ["STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE"] = "true"
        Door()  # which checks the codes, or draws them, and leaves them in the environment
    with suppress(Abort):  # Ctrl+C is how a server ends
        streamlit(["run", str(APP)], prog_name="streamlit", standalone_mode=False)
