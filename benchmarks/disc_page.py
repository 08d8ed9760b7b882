"""What a frame of the interactive disc costs in Chromium, which draws in software when headless.

python -m benchmarks.disc_page PAGE.html [PAGE.html ...]
"""

import argparse
import os
import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

TINY_RUNS = ["page.html"]
_FRAMES = 60
_TRAVEL = """async (frames) => {
  const { pan } = await import("main.js");
  for (let frame = 0; frame < frames; frame++) {
    pan(0.3, 0.1);
    await new Promise(requestAnimationFrame);
  }
}"""


def report(page: Page, path: Path) -> None:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def cpu_seconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    page.goto(path.resolve().as_uri())
    page.wait_for_selector("[aria-busy=false]", timeout=60_000)
    opened = cpu_seconds()
    page.evaluate(_TRAVEL, _FRAMES)
    frame = (cpu_seconds() - opened) / _FRAMES
    words = page.evaluate("async () => (await import('data.js')).wordCount")
    print(
        f"{path.name}: {words:,} words, {path.stat().st_size / 1e6:.1f} MB; "
        f"main-thread CPU {opened:.2f} s to open, {1000 * frame:.1f} ms a moving frame"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path, help="files from `rhg-graph plot`")
    paths = parser.parse_args().pages
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=["--disable-background-networking"],
        )
        for path in paths:
            with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
                report(context.new_page(), path)


if __name__ == "__main__":
    main()
