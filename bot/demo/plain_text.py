"""The bot's messages as plain text for a terminal."""

import re
from collections.abc import Iterable

import discord

_MARKUP = re.compile(r"\\(.)|[*`]")


def as_text(embeds: Iterable[discord.Embed]) -> str:
    """Title, text, fields and footer, without Discord's formatting."""
    parts: list[str | None] = []
    for embed in embeds:
        parts.append(f"{embed.title}\n{embed.description or ''}".strip())
        parts += [f"{field.name}\n{field.value}" for field in embed.fields]
        parts.append(embed.footer.text)
    return _MARKUP.sub(r"\1", "\n\n".join(filter(None, parts)))
