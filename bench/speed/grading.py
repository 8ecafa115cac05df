"""Work that needs the sandbox. Every fix is distinct, so no verdict comes from the cache."""

import dataclasses
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from codedrill import Action, Client, ReviewAction, ReviewPhase
from figure import Figure
from plans import REVIEW_TASKS, Plan, batches, fresh_plans
from rollouts import per_second, play_together
from servers import CLI, ROOT, codedrill_server
from turns import in_turns

HUMANEVAL = Path(os.environ.get("CODEDRILL_DATA", ROOT / "../shared/data")) / "HumanEval.jsonl.gz"
REVIEW_PROBLEMS_PER_TASK = 32
_marks = itertools.count()


def distinct_fix(code: str) -> Action:
    marked = f"{code}\nattempt = {next(_marks)}\n"
    fix = ReviewAction(action_type=ReviewPhase.REVIEW_PHASE_FIX, fixed_code=marked)
    return Action(review=fix)


def peer_timings(grader: str, threads: int, problems: list[dict[str, str]]) -> dict[str, Any]:
    command = [sys.executable, str(Path(__file__).with_name("peer_graders.py")), grader]
    output = subprocess.check_output([*command, str(threads)], input=json.dumps(problems).encode())
    return dict(json.loads(output))


def measure_grades(runs: int) -> Iterator[Figure]:
    """The median time of a fix step, as the Python client sees it, one at a time on one worker."""
    if not HUMANEVAL.exists():
        print(f"skipped: {HUMANEVAL} is absent; set CODEDRILL_DATA to its folder", file=sys.stderr)
        return
    rows = [json.loads(line) for line in gzip.decompress(HUMANEVAL.read_bytes()).splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        pack = Path(folder, "humaneval.pack")
        flags = ["--format", "humaneval", "--name", "he", "--out", str(pack)]
        report = subprocess.run(
            [*CLI, "import", str(HUMANEVAL), *flags], check=True, capture_output=True, text=True
        )
        said = report.stdout + report.stderr
        rows = [row for row in rows if f"dropped {row['task_id']}:" not in said]
        problems = [{**row, "prompt": row["prompt"] + row["canonical_solution"]} for row in rows]
        with codedrill_server("--pack", str(pack), "--workers", "1") as server:
            with Client(server.url) as client:
                ours, human_eval, fresh = in_turns(
                    runs,
                    lambda _: _median_grade_ms(client, problems),
                    lambda _: 1000 * median(peer_timings("human-eval", 1, problems)["each"]),
                    lambda _: 1000 * median(peer_timings("python3", 1, problems)["each"]),
                )
            assert server.metric("sandbox_runs_total") >= (runs + 1) * len(problems)

    for name, peer, target in [("human-eval", human_eval, 5), ("a fresh `python3`", fresh, 2.5)]:
        cached = "no verdict; each row's calls are compiled once"
        yield Figure("Uncached grade, HumanEval", "ms", ours, name, peer, target, cached=cached)


def _median_grade_ms(client: Client, problems: list[dict[str, str]]) -> float:
    episodes = client.reset_many("review/he/fix", range(len(problems)))
    seconds = []
    for episode, problem in zip(episodes, problems, strict=True):
        fix = distinct_fix(problem["prompt"])
        start = time.perf_counter()
        assert episode.step(fix).score == 1, problem["task_id"]
        seconds.append(time.perf_counter() - start)
    client.close_many(episodes)
    return 1000 * median(seconds)


def measure_reviews(runs: int) -> Iterator[Figure]:
    """Whole episodes, problem generation included, against grading alone. Both use every core."""
    rounds = [
        [[_with_distinct_fix(plan) for plan in batch] for batch in batches(plans)]
        for plans in fresh_plans(REVIEW_TASKS, runs + 1, REVIEW_PROBLEMS_PER_TASK)
    ]
    with codedrill_server() as server, Client(server.url) as client:
        ours, peer = in_turns(
            runs,
            lambda run: _episodes_per_second(client, rounds[run]),
            lambda run: _peer_grades_per_second(rounds[run]),
        )
    cached = (
        "each problem is generated once for its 8 episodes, from a corpus whose runs are cached"
    )
    work, peer_name = "Whole review episodes", "human-eval, grading alone"
    yield Figure(work, "episodes/s", ours, peer_name, peer, 4, cached=cached)


def _episodes_per_second(client: Client, groups: list[list[Plan]]) -> float:
    def play() -> int:
        for group in groups:
            play_together(client, group)
        return sum(map(len, groups))

    return per_second(play)


def _peer_grades_per_second(groups: list[list[Plan]]) -> float:
    problems = [_as_human_eval(plan) for group in groups for plan in group]
    cores = len(psutil.Process().cpu_affinity())
    return len(problems) / float(peer_timings("human-eval", cores, problems)["total"])


def _with_distinct_fix(plan: Plan) -> Plan:
    *answers, fix = plan.actions
    return dataclasses.replace(plan, actions=[*answers, distinct_fix(fix.review.fixed_code)])


def _as_human_eval(plan: Plan) -> dict[str, str]:
    code, name = plan.actions[-1].review.fixed_code, f"{plan.task_id} seed {plan.seed}"
    return {"task_id": name, "prompt": code, "test": plan.test, "entry_point": "None"}
