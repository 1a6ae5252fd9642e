"""Photograph the demo's season for the README: `make pictures`. It needs Chromium on the PATH."""

import asyncio
import base64
import tempfile
from pathlib import Path

from bot.demo.season import CHASER, play_season
from bot.demo.simulator import simulate
from brierpatch.time_units import DAY
from tests.support.camera import open_browser, photograph
from tests.support.world import text

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
CAPTION = "The real bot in the simcord simulator, at a phone's width. All members are simulated."
STYLE = """
    body { margin: 0 } img { width: 400px; display: block; margin-bottom: 12px; border-radius: 8px }
    figure { display: inline-block; margin: 0; padding: 16px; background: #1e1f22; color: #b5bac1 }
    main { display: flex; gap: 12px } figcaption { font: 15px sans-serif }
"""


async def compose(browser, name: str, columns: list[list[bytes]]) -> None:
    """Lay photographs side by side above the caption."""

    def image(png: bytes) -> str:
        return f'<img src="data:image/png;base64,{base64.b64encode(png).decode()}">'

    body = "".join(f"<div>{''.join(map(image, column))}</div>" for column in columns)
    page = await browser.new_page(viewport={"width": 1400, "height": 800})
    await page.set_content(
        f"<style>{STYLE}</style><figure><main>{body}</main><figcaption>{CAPTION}</figcaption></figure>"
    )
    await page.locator("figure").screenshot(path=FOLDER / name)


async def main(database: Path) -> None:
    async with simulate(database) as simulator, open_browser() as browser:
        cast = await play_season(simulator, print)
        channel, member = cast.server.channel, cast.players[CHASER].actor

        def newest(words: str):
            return next(
                post for post in channel.history(viewer=member)[::-1] if words in text(post)
            )

        async def shot(message) -> bytes:
            return await photograph(browser, simulator.env, channel, member, message)

        card = newest("Chance of YES?")
        forecast = [await shot(card), await shot(await member.click(card, label="70%"))]
        board = await shot(await cast.run(CHASER, "leaderboard"))
        audit = await shot(await cast.run(CHASER, "incentives"))
        profile = await shot(await cast.run(CHASER, "profile"))
        number = card.embeds[0].title.split()[0]
        await cast.run(None, "question lock", "Confirm", question=number)
        await simulator.skip(DAY)
        reveal = await shot(newest("Forecasts are in"))
        await cast.resolve()
        result = await shot(newest("On the board"))
        await compose(browser, "tournament.png", [forecast, [reveal, result], [board]])
        await compose(browser, "member.png", [[audit], [profile]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder, "pictures.sqlite3")))
