"""Answering an interaction. Replies are private unless shared on purpose."""

import discord

from cogs.kit.host import Interaction
from cogs.kit.pages import Page


async def tell(interaction: Interaction, page: Page) -> None:
    """Answer with a new private message."""
    kind = interaction.response.type
    if kind is None:
        await interaction.response.send_message(**page.arguments(), ephemeral=True)
    elif kind is discord.InteractionResponseType.deferred_channel_message:
        await interaction.edit_original_response(**page.arguments(editing=True))
    else:
        await interaction.followup.send(**page.arguments(), ephemeral=True)


async def show(interaction: Interaction, page: Page) -> None:
    """Answer in place of the private message that was pressed, or else with a new one."""
    if interaction.response.is_done():
        await interaction.edit_original_response(**page.arguments(editing=True))
    elif _is_on_private_message(interaction):
        await interaction.response.edit_message(**page.arguments(editing=True))
    else:
        await tell(interaction, page)


async def share(interaction: Interaction, page: Page) -> None:
    """After deferring a press in place, answer for the whole channel to see."""
    await interaction.followup.send(**page.arguments())


async def defer(interaction: Interaction, *, in_place: bool = True) -> None:
    """Acknowledge now what may take over three seconds. `show` then gives the answer."""
    if in_place and _is_on_private_message(interaction):
        await interaction.response.defer()
    else:
        await interaction.response.defer(ephemeral=True, thinking=True)


def _is_on_private_message(interaction: Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral
