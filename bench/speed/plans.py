"""The oracle's actions, worked out before any clock starts and outside the measured server."""

import json
import subprocess
from dataclasses import dataclass

from codedrill import Action
from google.protobuf.json_format import ParseDict
from servers import ROOT

ROLLOUTS_PER_PROBLEM = 8
IN_FLIGHT = 256
AUDIT_TASKS = ["audit/dependencies", "audit/authentication", "audit/data_flow"]
REVIEW_TASKS = ["review/easy", "review/medium", "review/hard"]


@dataclass(frozen=True)
class Plan:
    task_id: str
    seed: int
    actions: list[Action]
    test: str


_planned: dict[str, int] = {}


def fresh_plans(task_ids: list[str], runs: int, per_run: int) -> list[list[Plan]]:
    """For each run, `per_run` problems of each task, on seeds that nothing else has used."""
    by_task = [_plan(task_id, runs * per_run) for task_id in task_ids]
    return [
        [plan for plans in by_task for plan in plans[run * per_run : (run + 1) * per_run]]
        for run in range(runs)
    ]


def _plan(task_id: str, count: int) -> list[Plan]:
    first = _planned.get(task_id, 0)
    _planned[task_id] = first + count
    command = ["node", "--import", "tsx", "bench/speed/plans.ts", task_id, str(first), str(count)]
    return [
        Plan(
            task_id,
            plan["seed"],
            [ParseDict(action, Action()) for action in plan["actions"]],
            plan.get("test", ""),
        )
        for plan in json.loads(subprocess.check_output(command, cwd=ROOT))
    ]


def batches(plans: list[Plan], size: int = IN_FLIGHT) -> list[list[Plan]]:
    """Groups of episodes to have in flight together, with each problem played several times."""
    episodes = [plan for plan in plans for _ in range(ROLLOUTS_PER_PROBLEM)]
    return [episodes[at : at + size] for at in range(0, len(episodes), size)]
