"""A member's time zone and opt-in direct messages."""

from brierpatch.parsing.zones import read_zone
from services.actors import Actor, enrol
from services.app import writes
from storage import members
from storage.members import Member
from storage.sql import Db


@writes
def change(
    db: Db,
    actor: Actor,
    *,
    timezone: str | None = None,
    reminders: bool | None = None,
    digests: bool | None = None,
) -> Member:
    """Change what is given, and return all of the settings. Zone "server" means the server's."""
    given = {"reminders": reminders, "digests": digests}
    values: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    if timezone is not None:
        follows_server = timezone.strip().lower() in {"server", "none"}
        values["timezone"] = None if follows_server else read_zone(timezone).key
    number = enrol(db, actor)
    if values:
        members.update(db, actor.guild_id, number, **values)
    member = members.by_number(db, actor.guild_id, number)
    assert member is not None
    return member
