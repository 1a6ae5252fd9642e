"""One member's strengths, and two members side by side. Only scored questions enter."""

from dataclasses import dataclass

from brierpatch.analysis.calibration import Calibration, member_calibration
from brierpatch.analysis.head_to_head import HeadToHead, head_to_head
from brierpatch.analysis.profile import Profile
from brierpatch.errors import Refusal
from services import subjects
from services.actors import Actor
from services.app import scans
from services.boards import Boards
from services.subjects import Place
from storage.sql import Db


@dataclass(frozen=True, slots=True)
class ProfileView:
    """There is no calibration without a scored answer."""

    place: Place
    profile: Profile
    calibration: Calibration | None


@dataclass(frozen=True, slots=True)
class Comparison:
    """`places` are in the order of the result's sides."""

    places: tuple[Place, Place]
    result: HeadToHead


@scans
def profile(
    db: Db, boards: Boards, actor: Actor, who: str | int | None, which: str | int | None
) -> ProfileView:
    """A member's profile, by default the actor's."""
    subject = subjects.subject(db, actor, who)
    tournament = subjects.tournament_for(db, actor, which, [subject])
    standings = boards.standings(db, tournament)
    own = subjects.entries(db, actor.guild_id, subject, standings)
    return ProfileView(
        subjects.place(db, tournament, standings, subject),
        subjects.profile_of(standings, subject, own),
        member_calibration(standings, subject.number),
    )


@scans
def compare(
    db: Db, boards: Boards, actor: Actor, who: str, other: str | None, which: str | None
) -> Comparison:
    """A member against another, by default against the actor."""
    pair = [subjects.subject(db, actor, one) for one in ((who, other) if other else (None, who))]
    if pair[0].number == pair[1].number:
        raise Refusal("It takes two different members to compare. /profile shows just one.")
    tournament = subjects.tournament_for(db, actor, which, pair)
    standings = boards.standings(db, tournament)
    first, second = (subjects.place(db, tournament, standings, one) for one in pair)
    return Comparison((first, second), head_to_head(standings, pair[0].number, pair[1].number))
