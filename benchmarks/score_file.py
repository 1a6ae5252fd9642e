"""`brierpatch score` and `report`, as whole processes, against pandas with no validation.

python -m benchmarks.score_file
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import targets

REPEATS = 3
HEADINGS = ("question", "forecaster", "probability", "outcome", "forecast_at", "closes_at")

# The default board, in as few steps as pandas allows. It trusts every cell.
PANDAS = """
import json, sys
import numpy as np, pandas as pd
rows = pd.read_csv(sys.argv[1])
if "forecast_at" in rows:
    rows["forecast_at"] = pd.to_datetime(rows["forecast_at"])
    rows = rows[rows["forecast_at"] < pd.to_datetime(rows["closes_at"])]
    rows = rows.sort_values("forecast_at", kind="stable")
rows = rows.drop_duplicates(["question", "forecaster"], keep="last")
right = np.where(rows["outcome"] == "yes", rows["probability"], 1 - rows["probability"])
rows = rows.assign(brier=(1 - right) ** 2, log=-np.log(right.clip(0.001, 0.999)))
by_question = rows.groupby("question")[["brier", "log"]]
field = by_question.mean()
edge = rows[["brier", "log"]] - by_question.transform("mean")
board = (edge.groupby(rows["forecaster"]).sum() + field.sum()) / len(field)
print(json.dumps(board.sort_values("brier")["brier"].to_dict()))
"""

# A child's peak memory starts from its parent's, so a small process does the measuring.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def write_file(path: Path, people: int, questions: int, rows: int, timed: bool) -> None:
    """Seeded forecasts by random people on random questions, in no order."""
    random = np.random.default_rng(rows)
    asked = random.integers(questions, size=rows)
    asked[: 4 * questions] = np.arange(4 * questions) % questions  # Each question has a field.
    outcomes = random.choice(["yes", "no"], questions)
    start = np.datetime64("2026-01-01T00:00:00")
    columns = [
        [f"Will thing number {number} happen, by the end of the year?" for number in asked],
        [f"Forecaster {number}" for number in random.integers(people, size=rows)],
        (random.integers(1, 100, rows) / 100).tolist(),
        outcomes[asked].tolist(),
    ]
    if timed:
        made = start + random.integers(300 * 86400, size=rows)
        for times in (made, start + 290 * 86400 + 600 * asked):
            columns.append(np.datetime_as_string(times, timezone="UTC").tolist())
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADINGS[: len(columns)])
        writer.writerows(zip(*columns, strict=True))


def measure(*commands: list[str]) -> list[tuple[float, float, str]]:
    """For each command, run in turns: its best seconds, its peak MiB and what it printed."""
    runs: list[list[tuple[float, float, str]]] = [[] for _ in commands]
    for _ in range(REPEATS):
        for command, results in zip(commands, runs, strict=True):
            output = subprocess.check_output([sys.executable, "-c", MEASURE, *command], text=True)
            printed, _, figures = output.rstrip().rpartition("\n")
            seconds, memory = map(float, figures.split())
            results.append((seconds, memory, printed))
    return [min(results) for results in runs]


def main() -> None:
    """Print a line for each size, after checking that both give the same scores."""
    brierpatch = str(Path(sys.executable).with_name("brierpatch"))
    cases = [
        ("20 x 30, 500 rows", 20, 30, 500, False),
        ("sparse 2,000 x 20,000, 80,000 rows", 2_000, 20_000, 80_000, False),
        ("10,000 x 1,000, a million rows", 10_000, 1_000, 1_000_000, False),
        ("the same with times", 10_000, 1_000, 1_000_000, True),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path, page = Path(folder, "forecasts.csv"), Path(folder, "report.html")
        for name, *size, timed in cases:
            write_file(path, *size, timed)
            pandas, score, report = measure(
                [sys.executable, "-c", PANDAS, str(path)],
                [brierpatch, "score", str(path), "--format", "json"],
                [brierpatch, "report", str(path), "-o", str(page)],
            )
            theirs = json.loads(pandas[2])
            ours = json.loads(score[2])["members"]
            gap = max(abs(member["brier"] - theirs[member["name"]]) for member in ours)
            assert gap < 1e-4, f"the scores differ by {gap}"
            print(
                f"{name}: pandas {pandas[0]:.2f} s, {pandas[1]:.0f} MiB; "
                f"score {score[0]:.2f} s ({score[0] / pandas[0]:.2f}x), "
                f"{score[1]:.0f} MiB ({score[1] / pandas[1]:.2f}x); "
                f"report {report[0]:.2f} s, {report[1]:.0f} MiB, "
                f"a page of {page.stat().st_size / 2**20:.1f} MiB",
                flush=True,
            )
            if size[-1] == 1_000_000:
                targets.at_most(f"score against pandas, time, {name}", score[0] / pandas[0], 1.5)
                targets.at_most(f"score against pandas, memory, {name}", score[1] / pandas[1], 1)


if __name__ == "__main__":
    main()
