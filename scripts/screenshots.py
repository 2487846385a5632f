"""Takes the pictures of the README and the tutorial: `.venv/bin/python scripts/screenshots.py`."""

import io
import sys
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "benchmarks"))

from browser import chromium, dashboard, open_view  # noqa: E402

VIEWS = {
    "dashboard": "source=sample:nuclei",
    "levels": "source=sample:nuclei&layout=all&shown=3&point=45,60&pinned=100,45",
    "weights": "source=sample:example3&weights=0.1,1",
}


def save(page, name):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(ROOT / "assets" / "pictures" / f"{name}.png", optimize=True)


with chromium() as browser, dashboard() as url:
    for name, query in VIEWS.items():
        page = open_view(browser, f"{url}&{query}")
        save(page, name)
    page.get_by_text("Compare groups", exact=True).click()
    page.get_by_text("Do the groups differ?").wait_for(timeout=120_000)
    page.wait_for_timeout(3000)
    save(page, "groups")
