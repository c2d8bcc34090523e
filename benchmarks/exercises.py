"""Each exercise in a real browser: the seconds from the click on Train to the explanation."""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks import results
from tests.browser import button, chromium, server
from walkerlab.lessons.exercises import EXERCISES

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        server(Path(folder, "runs")) as (address, _),
    ):
        for title in sys.argv[1:] or EXERCISES:
            page = browser.new_page()  # with a new seed, so that no run is reused
            page.goto(f"{address}/learn?topic=Exercises&exercise={title}")
            page.get_by_text(EXERCISES[title].outcomes[0].prediction, exact=True).click()
            button(page, "Train · about").click()
            began = time.perf_counter()
            told = page.get_by_test_id("stAlert").filter(has_text="you predicted")
            while not told.count():  # Playwright's own wait would poll the page much faster
                page.wait_for_timeout(500)
            results.update("exercises", {title: round(time.perf_counter() - began, 1)})
            print(title, results.load("exercises")[title], told.inner_text(), flush=True)
            page.close()
