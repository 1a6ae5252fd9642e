import asyncio
import re
import signal
import sys

import pytest
from playwright.async_api import expect

from tests.support.camera import CHROMIUM, open_browser

# A shell's background job inherits an ignored Ctrl-C, so it is put back as a terminal has it.
START = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from bot.cli.main import app
app()
"""
DEMO = [sys.executable, "-c", START, "demo", "--serve"]


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
async def test_a_newcomer_forecasts_moderates_and_skips_to_the_final_in_a_browser():
    demo = await asyncio.create_subprocess_exec(*DEMO, stdout=asyncio.subprocess.PIPE)
    try:
        printed = (await asyncio.wait_for(demo.stdout.readuntil(b"Ctrl-C"), 120)).decode()
        assert "🚩 Endgame (strong)" in printed
        assert "Rank and accuracy pull apart for you" in printed
        async with open_browser() as browser:
            page = await browser.new_page(viewport={"width": 1100, "height": 900})
            page.set_default_timeout(60_000)
            await page.goto(re.search(r"http://127\.0\.0\.1\S+", printed)[0])
            channel = page.locator("#channel-message-list")

            async def press(label, then):
                await channel.get_by_role("button", name=label, exact=True).last.click()
                await expect(channel).to_contain_text(then, timeout=60_000)

            await press("Answer open questions", then="4 left to answer")
            await press("70%", then="Saved: 70% yes")

            (viewer,) = await page.locator("#viewer-picker").select_option(label="You as moderator")
            await page.wait_for_function(
                "viewer => simcordPreview.ready && simcordPreview.viewerId === viewer", arg=viewer
            )
            await page.locator("#channel-composer-input").fill("/tournament end")
            await page.get_by_role("option", name="/tournament end").first.click()
            await page.locator("#send-message").click()
            # The demo then posts its guide again, below the notice.
            ended = re.compile("You as moderator ended Winter Cup.*Try it", re.DOTALL)
            await press("End, and wait for results", then=ended)
            await press("Skip a week", then="Final standings · Winter Cup")
        demo.send_signal(signal.SIGINT)
        assert await asyncio.wait_for(demo.wait(), 60) == 0
    finally:
        if demo.returncode is None:
            demo.kill()
            await demo.wait()
