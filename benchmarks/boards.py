"""`/leaderboard` on a million stored forecasts, against one SQL query for the same two boards.

The query has every advantage: a table of the standing forecasts alone, a covering index for each
pass, and no ranks, names or message to make.

    python -m benchmarks.boards
"""

import asyncio
import sqlite3
import statistics
import timeit
from contextlib import closing
from pathlib import Path

from benchmarks import targets
from benchmarks.community import LARGE, history, member
from benchmarks.stage import staged, timed
from tests.support.loopback.life import confirm

REPEATS = 3
# `given` is the chance given to what happened, so the query need not even join the outcomes.
SAME_BOARD = """
    WITH field AS MATERIALIZED (
        SELECT question, avg((1 - given) * (1 - given)) AS brier, avg(-ln(given)) AS log
        FROM standing GROUP BY question),
    skipping AS (SELECT sum(brier) AS brier, sum(log) AS log, count(*) AS n FROM field),
    edge AS (
        SELECT member, sum((1 - given) * (1 - given) - brier) AS brier, sum(-ln(given) - log) AS log
        FROM standing CROSS JOIN field USING (question) GROUP BY member)
    SELECT member, (edge.brier + skipping.brier) / n, (edge.log + skipping.log) / n
    FROM edge, skipping ORDER BY 2"""


def best_query(path: Path) -> tuple[float, list[tuple[int, float, float]]]:
    """The query's best seconds, and its rows."""
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            "PRAGMA cache_size = -500000; PRAGMA temp_store = MEMORY;"
            "CREATE TABLE standing (question INTEGER, member INTEGER, given REAL,"
            " PRIMARY KEY (question, member)) WITHOUT ROWID"
        )
        for number, outcome, entries in history(LARGE):
            if number < LARGE.locked[0]:
                given = entries.probabilities[:, outcome].tolist()
                rows = zip(entries.members.tolist(), given, strict=True)
                db.executemany(f"REPLACE INTO standing VALUES ({number}, ?, ?)", rows)
        db.executescript("CREATE INDEX by_member ON standing (member, question, given); ANALYZE")
        runs = timeit.repeat(lambda: db.execute(SAME_BOARD).fetchall(), number=1, repeat=REPEATS)
        return min(runs), db.execute(SAME_BOARD).fetchall()


async def measure() -> None:
    """Cold is a fresh process's first command. The file is in the system's cache for both."""
    async with staged(LARGE) as stage:
        discord, viewer = stage.discord, member(stage.guild, 0)
        query, rows = await asyncio.to_thread(best_query, stage.folder / "baseline.sqlite3")
        leader, brier, _ = rows[0]
        cold, warm = [], []
        for _ in range(REPEATS):
            async with stage.running():
                board = discord.command(viewer, "leaderboard")
                cold.append(await timed(board, f"Simulated {leader} · **{brier:.3f}"[:-1]))
        async with stage.running():
            await timed(discord.command(viewer, "leaderboard"))
            for number in LARGE.locked:
                await stage.settle()
                result = {"question": str(number), "outcome": ("yes", "no")[number % 2]}
                await confirm(discord, stage.guild, "question resolve", **result)
                warm.append(await timed(discord.command(viewer, "leaderboard"), f"/{number}"))
    for name, seconds, target in (
        ("cold", min(cold), 2),
        ("after one more result", statistics.median(warm), 25),
    ):
        figures = f"{1000 * seconds:.0f} ms against {1000 * query:.0f} ms"
        targets.at_least(f"Both boards against SQL, {name}, {figures}", query / seconds, target)


if __name__ == "__main__":
    asyncio.run(measure())
