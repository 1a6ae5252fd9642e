"""The bookkeeping of delivery: what is next, what was tried, and what came of it."""

from dataclasses import dataclass

from brierpatch.lifecycle import MINUTE
from services.app import reads, writes
from storage import cards, members, outbox, questions, servers
from storage.outbox import Lane, Post, PostKind
from storage.questions import StoredQuestion
from storage.sql import Db

_LONGEST_WAIT = 5 * MINUTE

due_lanes = reads(outbox.due_lanes)
servers_with_stale_cards = reads(cards.servers_due)


@dataclass(frozen=True, slots=True)
class Claim:
    """A post as it stood before this attempt, and its channel or, for a direct message, user."""

    post: Post
    recipient_id: int


@writes
def claim(db: Db, lane: Lane, now: float) -> Claim | None:
    """Take a lane's next post if it is due. From here on nothing more is merged into it."""
    post = outbox.head(db, lane)
    if post is None or post.send_due is None or post.send_due > now:
        return None
    recipient_id = _recipient(db, post)
    if recipient_id is None:
        _finish(db, post, now)
        return None
    outbox.update(db, post.id, attempts=post.attempts + 1)
    return Claim(post, recipient_id)


@writes
def sending(db: Db, post: Post, channel_id: int, now: float) -> None:
    """Note where to look for the post, should nothing more be heard of it."""
    outbox.update(db, post.id, tried_at=now, tried_channel_id=channel_id)


@writes
def delivered(db: Db, post: Post, message: tuple[int, int] | None, now: float) -> None:
    """Close a post that arrived as `message` (channel and id), or that had nothing left to say."""
    if message is not None and post.lane.member is None:
        servers.update(db, post.lane.guild_id, channel_problem=None)
    if message is not None and post.kind is PostKind.CARD:
        cards.posted(db, post.ids[0], *message, now)
    _finish(db, post, now)


@writes
def postpone(db: Db, post: Post, now: float, channel_problem: str | None = None) -> None:
    """Try again later, each time after twice the wait. The rest of the lane waits with it."""
    outbox.update(db, post.id, send_due=now + min(2 ** min(post.attempts, 16), _LONGEST_WAIT))
    if channel_problem is not None and post.lane.member is None:
        servers.update(db, post.lane.guild_id, channel_problem=channel_problem)


@writes
def park(db: Db, post: Post, why: str, now: float) -> None:
    """Set aside a post that Discord will never take, and let the lane move on."""
    if post.lane.member is None:
        outbox.update(db, post.id, parked_because=why, send_due=None)
        outbox.wake(db, post.lane, now)
    else:
        _finish(db, post, now)


@writes
def stop_direct_messages(db: Db, lane: Lane) -> None:
    """A member's direct messages are closed, so stop sending any."""
    assert lane.member is not None
    members.update(db, lane.guild_id, lane.member, reminders=False, digests=False)
    outbox.clear(db, lane)


@writes
def cards_refreshed(
    db: Db, shown: list[StoredQuestion], failed: list[StoredQuestion], now: float
) -> None:
    """Note the cards that now show these questions, and those to try again later."""
    for question in shown:
        cards.mark_shown(db, question, now)
    for question in failed:
        questions.update(db, question.id, card_due=now + _LONGEST_WAIT)


def _recipient(db: Db, post: Post) -> int | None:
    guild_id, number = post.lane
    if number is None:
        server = servers.get(db, guild_id)
        return server.channel_id if server else None
    member = members.by_number(db, guild_id, number)
    consents = member and (member.reminders if post.kind is PostKind.REMINDER else member.digests)
    return member.user_id if member and consents else None


def _finish(db: Db, post: Post, now: float) -> None:
    outbox.remove(db, post.id)
    outbox.wake(db, post.lane, now)
