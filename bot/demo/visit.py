"""The browser preview, where a newcomer forecasts, moderates and skips ahead in time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from bot.demo.cast import Cast
from bot.demo.season import CHASER
from brierpatch.time_units import DAY, HOUR, WEEK
from cogs.kit.host import Interaction
from cogs.kit.pages import Page, embed
from cogs.kit.routes import Route
from cogs.layouts.card import answer_button

SKIP = Route("demo_skip")

_SKIPS = {"Skip an hour": HOUR, "Skip a day": DAY, "Skip a week": WEEK}
_GUIDE = [
    "This is the real bot in a simulated Discord. Every member named Sim is simulated.",
    "**Forecast:** tap Answer open questions. Then type /leaderboard or /quiz.",
    f"**Feel the endgame:** switch the viewer at the top to Sim {CHASER}, and type /incentives.",
    "**Moderate:** switch the viewer to You as moderator, and try /question create.",
    "**See what happens next:** time stands still until you skip ahead.",
]


@SKIP.handler
async def _ask_to_skip(interaction: Interaction, seconds: int) -> None:
    # simcord lets only the driver move the clock, never the bot.
    await interaction.response.defer()
    interaction.client.dispatch("demo_skip", seconds)


@asynccontextmanager
async def open_to_visitors(cast: Cast) -> AsyncIterator[tuple[str, asyncio.Task[None]]]:
    """Serve the channel on loopback. Gives its address, and a task that ends with the visit."""
    simulator, server = cast.simulator, cast.server
    env, wishes = simulator.env, asyncio.Queue[float]()
    moderators = server.guild.create_role(
        "Moderators", permissions=discord.Permissions(manage_guild=True)
    )
    member = server.guild.add_member(env.create_user("You"))
    moderator = server.guild.add_member(env.create_user("You as moderator"), roles=[moderators])

    async def on_demo_skip(seconds: float = 0) -> None:
        wishes.put_nowait(seconds)

    simulator.bot.add_listener(on_demo_skip)
    guide = await _post_guide(cast)
    viewers = [member, moderator, cast.players[CHASER].actor]
    async with env.preview(server.channel, viewers=viewers, layout="channel") as preview:

        async def grant_wishes() -> None:
            nonlocal guide
            while True:
                seconds = await wishes.get()
                async with simulator.alone():
                    # A visitor's own lock or result takes effect a moment later, as it would live.
                    simulator.bot.remove_listener(on_demo_skip, "on_posts_queued")
                    await cast.let_time_pass(seconds)
                    simulator.bot.add_listener(on_demo_skip, "on_posts_queued")
                    await guide.delete()
                    guide = await _post_guide(cast)
                    await preview.refresh()

        simulator.bot.add_listener(on_demo_skip, "on_posts_queued")
        async with asyncio.TaskGroup() as tasks:
            granting = tasks.create_task(grant_wishes())
            closed = tasks.create_task(preview.wait_closed())
            yield preview.url, closed
            granting.cancel()
            closed.cancel()


async def _post_guide(cast: Cast) -> discord.Message:
    skips = [SKIP.button(label, seconds) for label, seconds in _SKIPS.items()]
    page = Page([embed("👋 Try it", _GUIDE)], [[answer_button()], skips])
    channel = cast.simulator.bot.get_partial_messageable(cast.server.channel.id)
    return await channel.send(**page.arguments())
