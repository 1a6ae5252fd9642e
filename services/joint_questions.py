"""Asking linked yes/no questions as one."""

from collections.abc import Sequence
from dataclasses import replace

from brierpatch import limits
from brierpatch.joint import joint
from brierpatch.question_plan import TypedQuestion, read_question
from services.actors import Actor, require_moderator, zone_of
from services.app import writes
from services.asking import AskPreview, offer_questions
from storage.sql import Db


@writes
def preview_joint(
    db: Db,
    actor: Actor,
    parts: Sequence[str],
    impossible: str,
    typed: TypedQuestion,
    tournament: str | None,
) -> AskPreview:
    """Make a question whose options are the parts' possible combinations, and keep it for Confirm.

    Unless it is given a title, the parts are its title, if they fit.
    """
    require_moderator(db, actor)
    linked = joint([limits.within(part, limits.TITLE, "part") for part in parts], impossible)
    title = typed.title or " + ".join(linked.parts)
    if typed.title is None and len(title) > limits.TITLE:
        title = f"How will these {len(linked.parts)} linked questions turn out?"
    plan = read_question(replace(typed, title=title), actor.at, zone_of(db, actor))
    is_spelled_out = all(part.rstrip("? ") in linked.options[0] for part in linked.parts)
    criteria = plan.criteria if is_spelled_out else f"{linked.key}\n{plan.criteria}"
    criteria = limits.within(criteria, limits.CRITERIA, "criteria text, with the parts,")
    plan = replace(plan, criteria=criteria, options=linked.options)
    return offer_questions(db, actor, (plan,), tournament)
