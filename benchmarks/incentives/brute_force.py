"""A member's chance of a prize, written out from the rules, sharing no code with the audits."""

import itertools

import numpy as np

from brierpatch.rules import Coverage, Score

PERCENTS = np.arange(1, 100) / 100


def _losses(chances, happened, rule):
    given = np.where(happened, chances, 1 - chances)
    return (1 - given) ** 2 if rule is Score.BRIER else -np.log(given.clip(0.001, 0.999))


def filled_losses(chances, happened, rules):
    """Everybody's loss on one question (the last axis), with skips filled in."""
    losses = _losses(chances, happened, rules.score)
    count = (~np.isnan(losses)).sum(axis=-1, keepdims=True)
    mean = np.nansum(losses, axis=-1, keepdims=True) / np.maximum(count, 1)
    coin = _losses(np.array(0.5), True, rules.score)
    skip = np.where((count > 1) & (rules.coverage is Coverage.FIELD), mean, coin)
    return np.where(np.isnan(losses), skip, losses)


def credit_of(gaps, places, tie=1e-9):
    """From each rival's total less the member's, along the first axis."""
    ahead, tied = (gaps < -tie).sum(axis=0), (abs(gaps) <= tie).sum(axis=0)
    return ((places - ahead) / (tied + 1)).clip(0, 1)


def chance_of_prize(chances, outcomes, rules, member, reports, weights=None):
    """The expected credit for every combination of `reports`, a list for each pending question.

    The member's entries in `chances` are their beliefs, and a NaN report is a skip. Everyone with
    enough answers in `chances` is ranked.
    """
    weights = np.ones(len(outcomes)) if weights is None else np.array(weights)
    answered = ~np.isnan(chances)
    ranked = answered.sum(axis=0) >= rules.answers_needed(answered.any(axis=1).sum())
    if rules.coverage is Coverage.COMMON:
        weights = weights * answered[:, ranked].all(axis=1)
    pending = [index for index, outcome in enumerate(outcomes) if outcome is None]
    settled = np.zeros(chances.shape[1])
    for row, outcome, weight in zip(chances, outcomes, weights, strict=True):
        if outcome is not None:
            settled += weight * filled_losses(row, outcome, rules)
    rivals = ranked & (np.arange(len(ranked)) != member)

    def margins(totals):
        return totals[..., rivals] - totals[..., [member]]

    parts = []
    for axis, (index, options) in enumerate(zip(pending, reports, strict=True)):
        rows = np.tile(chances[index], (len(options), 1))
        rows[:, member] = options
        shape = [len(options) if other == axis else 1 for other in range(len(pending))]
        by_outcome = [
            weights[index] * margins(filled_losses(rows, it, rules)) for it in (False, True)
        ]
        parts.append([np.moveaxis(it.reshape(*shape, it.shape[-1]), -1, 0) for it in by_outcome])
    expected, tie = 0.0, 1e-9 * max(weights.sum(), 1)
    for ending in itertools.product((0, 1), repeat=len(pending)):
        beliefs = chances[pending, member]
        gaps = margins(settled).reshape(rivals.sum(), *[1] * len(pending))
        for part, happened in zip(parts, ending, strict=True):
            gaps = gaps + part[happened]
        credit = credit_of(gaps, rules.places, tie)
        expected = expected + np.where(ending, beliefs, 1 - beliefs).prod() * credit
    return expected * ranked[member]
