"""What the bot needs in the channel where it posts."""

import discord

Channel = discord.TextChannel | discord.Thread

INVITE = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,  # To see whether a post arrived, after a crash.
)


def may_send(held: discord.Permissions, channel: object) -> bool:
    """Whether these permissions allow a message there. Threads have one of their own."""
    in_thread = isinstance(channel, discord.Thread)
    return held.send_messages_in_threads if in_thread else held.send_messages


def missing_permissions(channel: Channel) -> list[str]:
    """The permissions that the bot lacks there, by the names in Discord's settings."""
    held = channel.permissions_for(channel.guild.me)
    if not held.view_channel:
        return ["View Channel"]  # Without it Discord reports every other as missing too.
    if not may_send(held, channel):
        in_thread = isinstance(channel, discord.Thread)
        return ["Send Messages in Threads" if in_thread else "Send Messages"]
    others = {
        "Embed Links": held.embed_links,
        "Attach Files": held.attach_files,
        "Read Message History": held.read_message_history,
    }
    return [name for name, is_held in others.items() if not is_held]
