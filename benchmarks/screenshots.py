"""Every page and tab, on a projector and a tablet, in both themes, for a person to look at."""

import argparse
import re
import tempfile
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

from tests.browser import chromium, server, settle

SIZES = {"projector": (1280, 720), "tablet": (820, 1100)}
# fmt: off
TABS = {
    ("", ""): [""],
    ("build", "change"): ["Body", "Ground", "Goal"],
    ("watch", "view"): ["Episode", "Replay", "Gait", "Side by side", "Inside", "Disturb"],
    ("compare", ""): [""],
    ("studies", "paper-view"): ["Curves", "Scores", "Claims", "Figures 3 and 4",
                                "The 500-step cap", "Both sizes", "Its noise order", "Runs"],
    ("studies", "kind"): ["The cheetah", "Sweeps", "Our additions", "New sweep"],
    ("learn", "topic"): ["The loop", "The robot", "Motion and reward", "Return", "Value", "Noise",
                         "On- and off-policy", "Algorithms", "Networks", "Exercises"],
    ("runs", "part"): ["All runs", "Import", "Leaderboard", "Assignments", "Bin"],
}
# fmt: on

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the page and the tab")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        server(Path(folder, "runs")) as (address, _),
    ):
        page = browser.new_page()
        views = [(path, key, tab) for (path, key), tabs in TABS.items() for tab in tabs]
        for number, (path, key, tab) in enumerate(views):
            if not re.search(options.only, name := f"{number:02} {path} {tab}"):
                continue
            page.goto(f"{address}/{path}?{urlencode({key: tab} if key else {})}")
            for (screen, (width, height)), theme in product(SIZES.items(), ("light", "dark")):
                page.set_viewport_size({"width": width, "height": height})
                page.emulate_media(color_scheme=theme)
                settle(page, 700)
                page.wait_for_timeout(500)
                page.screenshot(path=options.out / f"{screen} {theme}" / f"{name}.png")
