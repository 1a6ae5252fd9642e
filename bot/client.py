"""The Discord client, and the one place where everything is wired together."""

import asyncio
import hashlib
import json
import time
from collections.abc import Callable
from functools import partial

import discord
from discord import app_commands

from bot.background import Background
from bot.delivery.cards import refresh_cards
from bot.delivery.posts import deliver_lane
from brierpatch.errors import Refusal
from cogs.kit import routes
from cogs.kit.features import load_features
from cogs.kit.guard import explain
from cogs.kit.host import Host, Interaction, Throttle
from services import editions, postbook, process_notes
from services.app import App
from services.tick import tick

_PRESSES = {discord.InteractionType.component, discord.InteractionType.modal_submit}


class Tree(app_commands.CommandTree[Host]):
    """Sends what fails before a command even starts to the same error policy."""

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        """Explain the failure to the user."""
        cause: Exception = error
        if isinstance(error, app_commands.TransformerError):
            cause = Refusal("I cannot see that channel. Give me access to it, or unarchive it.")
        elif isinstance(
            error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
        ):
            cause = Refusal("That command has just changed. Restart Discord and try again.")
        await explain(interaction, cause)


class Brierpatch(Host):
    """The bot. Whoever runs it opens and closes `app`, and calls `tick` about once a second."""

    def __init__(self, app: App, clock: Callable[[], float] = time.time) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.app = app
        self.clock = clock
        self.throttle = Throttle()
        self.background = Background()
        # Hundreds of direct messages or editions must leave room for a lock's post.
        self._direct_messages = asyncio.Semaphore(2)
        self._scoring = asyncio.Semaphore(2)

    async def setup_hook(self) -> None:
        """Load the cogs, and tell Discord of the commands if they have changed."""
        await load_features(self)
        commands = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        described = json.dumps([self.application_id, commands], sort_keys=True)
        digest = hashlib.sha256(described.encode()).hexdigest()
        if await process_notes.get(self.app, "commands") != digest:
            await self.tree.sync()
            await process_notes.put(self.app, "commands", digest)

    async def on_interaction(self, interaction: Interaction) -> None:
        """Route presses and forms. Commands have already gone to the tree."""
        if interaction.type in _PRESSES:
            await routes.dispatch(interaction)

    async def on_posts_queued(self) -> None:
        """A moderator's change should reach the channel without waiting for the scheduler."""
        self.background.start("tick", self.tick)

    async def tick(self) -> None:
        """Make the changes that time has brought, and start whatever they leave to do."""
        app, clock, start = self.app, self.clock, self.background.start
        due = await tick(app, clock())
        if due.posts:
            await self._start_lanes()
        if due.cards:
            for guild_id in await postbook.servers_with_stale_cards(app, clock()):
                start(("cards", guild_id), partial(refresh_cards, self, guild_id, clock))
        if due.editions:
            for owing in await editions.due(app, clock()):
                start(
                    ("edition", owing.id),
                    partial(self._issue, owing.guild_id, owing.id),
                    self._scoring,
                )
        if app.wants_sweep(clock()):
            start("sweep", partial(app.sweep, clock()))

    async def _issue(self, guild_id: int, tournament_id: int) -> None:
        await editions.issue(self.app, guild_id, tournament_id, self.clock())
        await self._start_lanes()

    async def _start_lanes(self) -> None:
        for lane in await postbook.due_lanes(self.app, self.clock()):
            turn = None if lane.member is None else self._direct_messages
            self.background.start(lane, partial(deliver_lane, self, lane, self.clock), turn)
