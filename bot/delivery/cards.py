"""Editing the cards that have gone stale."""

import logging
from collections.abc import Callable

import aiohttp
import discord

from bot.delivery.failures import ChannelUnusable, Fate, classify
from bot.delivery.posts import usable_channel
from cogs.kit.host import Host
from cogs.layouts.card import public_card
from services import announcements, postbook
from services.browsing import Card

_log = logging.getLogger(__name__)


async def refresh_cards(host: Host, guild_id: int, clock: Callable[[], float]) -> None:
    """Bring one server's stale cards up to date. One that was deleted is left deleted."""
    shown, waiting = [], []
    for card in await announcements.stale_cards(host.app, guild_id, clock()):
        try:
            await _edit(host, card, clock())
        except (discord.HTTPException, aiohttp.ClientError, OSError, ChannelUnusable) as error:
            failure = classify(error)
            if not isinstance(error, discord.NotFound) and failure.fate is not Fate.REFUSED:
                _log.warning("A card on server %d was not edited: %s", guild_id, failure.cause)
                waiting.append(card.question)
                continue
        shown.append(card.question)
    await postbook.cards_refreshed(host.app, shown, waiting, clock())


async def _edit(host: Host, card: Card, now: float) -> None:
    question = card.question
    if question.card_channel_id is not None and question.card_message_id is not None:
        channel = usable_channel(host, question.guild_id, question.card_channel_id)
        message = channel.get_partial_message(question.card_message_id)
        await message.edit(**public_card(card, now).arguments(editing=True))
