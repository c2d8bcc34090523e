"""Redraw the README's picture of the app: `python -m docs.make_picture`."""

import io
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from PIL import Image

from tests.browser import chromium, server, settle

WIDTH, HEIGHT, GAP = 1000, 720, 16
COURSE = "stump 9 1; 16 0; 26 1.5; pit 30 3; 40 1; 50 -1; stairs 54 3; stump 72 2"
VIEWS = {
    "build": {"policy": "hardcore-champion", "gravity": 8, "change": "Ground", "course": COURSE},
    "watch": {"run": "walker-ppo", "view": "Inside"},
}

if __name__ == "__main__":
    picture = Image.new("RGB", (2 * WIDTH + GAP, HEIGHT), "lightgrey")
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        server(Path(folder, "runs")) as (address, _),
    ):
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        for place, (path, choices) in enumerate(VIEWS.items()):
            page.goto(f"{address}/{path}?{urlencode(choices)}")
            settle(page, 700)
            page.wait_for_timeout(1500)  # for the robot to start walking
            picture.paste(Image.open(io.BytesIO(page.screenshot())), (place * (WIDTH + GAP), 0))
    picture.quantize(128).save(Path(__file__).with_name("app.png"), optimize=True)
