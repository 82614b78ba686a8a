"""Take the README's picture: the demo's site on a desktop by day, and on a phone by night."""

import io
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

from tests.support.site import running_chromium

VIEWS = [("index.html", 1000, "light"), ("buzzwords/terms/lantern-attention.html", 375, "dark")]
HEIGHT, GAP, SCALE = 800, 20, 1.25


def screenshots(site):
    with running_chromium() as browser:
        for path, width, theme in VIEWS:
            viewport = {"width": width, "height": HEIGHT}
            page = browser.new_page(
                viewport=viewport, color_scheme=theme, device_scale_factor=SCALE
            )
            page.goto((site / path).as_uri())
            yield ImageOps.expand(Image.open(io.BytesIO(page.screenshot())), 1, "#bdb4a3")


def main(target):
    with TemporaryDirectory() as site:
        demo = [sys.executable, "-m", "brundage", "demo", "--site", site]
        subprocess.run(demo, check=True, stdout=subprocess.DEVNULL)
        desktop, phone = screenshots(Path(site))
    picture = Image.new("RGBA", (desktop.width + GAP + phone.width, desktop.height))
    picture.paste(desktop, (0, 0))
    picture.paste(phone, (desktop.width + GAP, 0))
    picture.quantize().save(target, optimize=True)


if __name__ == "__main__":
    main(sys.argv[1])
