"""The one error policy, for commands, buttons and forms alike."""

import logging
import secrets
from collections.abc import Awaitable, Callable

import aiohttp
import discord

from brierpatch.errors import Refusal
from cogs.kit.host import Interaction, stamp_of
from cogs.kit.pages import note
from cogs.kit.replies import tell
from cogs.kit.text import prose
from storage.ledger import WriteFailed

_log = logging.getLogger(__name__)

_EXPIRED, _ALREADY_ANSWERED = 10062, 40060


async def guarded(interaction: Interaction, work: Callable[[], Awaitable[None]]) -> None:
    """Do the work within the member's rate, and answer whatever goes wrong."""
    try:
        interaction.client.throttle.admit(interaction.user.id, stamp_of(interaction))
        await work()
    except Exception as error:
        await explain(interaction, error)


async def explain(interaction: Interaction, error: Exception) -> None:
    """Tell the user what happened. An exception's own text stays in the log."""
    if _is_unanswerable(error):
        _log.warning("Could not answer interaction %d: %s", interaction.id, type(error).__name__)
        return
    try:
        await tell(interaction, note(_apology(error)))
    except (discord.HTTPException, aiohttp.ClientError, OSError) as failure:
        _log.warning("Could not answer interaction %d: %s", interaction.id, type(failure).__name__)


def _is_unanswerable(error: Exception) -> bool:
    return isinstance(error, discord.HTTPException) and error.code in {_EXPIRED, _ALREADY_ANSWERED}


def _apology(error: Exception) -> str:
    if isinstance(error, Refusal):
        return f"⚠️ {prose(str(error), 1900)}"
    reference = secrets.token_hex(3)
    if isinstance(error, WriteFailed):
        _log.error("Reference %s: the database refused a write: %s", reference, error)
        return (
            "⚠️ **Not saved.** I could not write to my disk, so nothing was changed. Please try "
            f"again soon, and tell whoever hosts me (reference `{reference}`)."
        )
    _log.error("Reference %s: unexpected error", reference, exc_info=error)
    return (
        "⚠️ Sorry, something went wrong on my side. Check whether it took effect before you try "
        f"again. Whoever hosts me can find it in the log under `{reference}`."
    )
