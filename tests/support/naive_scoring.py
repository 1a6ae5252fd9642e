"""The scoring rules written out row by row, sharing no code with the product."""

import itertools
import math


def loss(probabilities, outcome):
    brier = sum((p - (k == outcome)) ** 2 for k, p in enumerate(probabilities)) / 2
    return brier, -math.log(min(max(probabilities[outcome], 0.001), 0.999))


def mean(pairs):
    return tuple(sum(values) / len(pairs) for values in zip(*pairs, strict=True))


def question_losses(question, entries, basis="final", coverage="field"):
    """({member: (brier, log)}, skip) from `(member, time, probabilities or None)` entries."""
    options = len(question.options)
    coin = loss([1 / options] * options, 0)
    limits = [question.closes_at, question.locked_at, question.known_at]
    cut = min([limit for limit in limits if limit is not None], default=math.inf)
    entries = [entry for entry in entries if entry[1] is None or entry[1] < cut]

    def skip(standing):
        return coin if coverage == "coin" or len(standing) < 2 else mean(list(standing.values()))

    def standing_after(seen):
        latest = {member: values for member, _, values in seen}
        return {m: loss(values, question.outcome) for m, values in latest.items() if values}

    forecasts = [entry for entry in entries if entry[2]]
    if basis != "time" or not forecasts:
        own = standing_after(entries if basis == "final" else forecasts[::-1])
        return own, skip(own)

    start = entries[0][1] if question.opens_at is None else question.opens_at
    marks = sorted({start, max(cut, start), question.closes_at, *(e[1] for e in entries)})
    totals = {member: [0, 0] for member in [None, *(entry[0] for entry in forecasts)]}
    for left, right in itertools.pairwise(mark for mark in marks if mark >= start):
        standing = standing_after([e for e in entries if e[1] <= left]) if left < cut else {}
        fill = skip(standing)
        for member, total in totals.items():
            for rule, value in enumerate(standing.get(member, fill)):
                total[rule] += value * (right - left) / (question.closes_at - start)
    absent = totals.pop(None)
    return totals, absent


def board(
    questions, entries, basis="final", coverage="field", min_answers=None, voided=(), unranked=()
):
    """{member: (answered, brier, brier rank, log, log rank)}; `entries` is by question number."""
    scored = []
    for question in questions:
        if question.outcome is not None and not question.annulled:
            kept = [entry for entry in entries.get(question.number, []) if entry[0] not in voided]
            own, skip = question_losses(question, kept, basis, coverage)
            if own:
                scored.append((question.weight, own, skip))
    answered = {m: sum(m in other for _, other, _ in scored) for _, own, _ in scored for m in own}
    if min_answers is None:
        share = math.ceil(len(scored) * (0.75 if coverage == "common" else 0.5))
        min_answers = share if coverage == "common" else min(5, share)
    ranked = {m for m, count in answered.items() if count >= min_answers and m not in unranked}
    if coverage == "common":
        scored = [entry for entry in scored if ranked and ranked <= set(entry[1])]
        ranked = ranked if scored else set()

    def score(member, rule):
        if coverage == "common" and member not in ranked:
            return None
        total = sum(weight * own.get(member, skip)[rule] for weight, own, skip in scored)
        return total / sum(weight for weight, _, _ in scored)

    scores = {member: [score(member, 0), score(member, 1)] for member in answered}

    def rank(member, rule):
        if member not in ranked:
            return None
        return 1 + sum(scores[other][rule] < scores[member][rule] - 1e-9 for other in ranked)

    return {
        member: (count, scores[member][0], rank(member, 0), scores[member][1], rank(member, 1))
        for member, count in answered.items()
    }
