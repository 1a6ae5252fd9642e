"""Reading a record as a doubting member would: every page, with a pencil."""

import re

from tests.support.world import labels, text


async def pages(person, reply):
    """The text of a paged answer, page by page."""
    seen = [text(reply)]
    while more := [label for label in labels(reply) if label.startswith("More")]:
        reply = await person.press(reply, more[0])
        seen.append(text(reply))
    return seen


def listed_losses(page):
    return [float(loss) for loss in re.findall(r"`\+ ([\d.]+)`", page.split("How it adds up")[0])]


def stated_sum(page):
    """The total, what it is divided by, and the score that they make."""
    return [float(figure) for figure in re.findall(r"`[=÷] *([\d.]+)`", page)]
