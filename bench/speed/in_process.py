"""Figures that a TypeScript program measures inside its own process, in CPU time."""

import json
import subprocess
from collections.abc import Iterator

from figure import Figure
from servers import ROOT


def measure_audit_resets(runs: int) -> Iterator[Figure]:
    for task_id, rates in _run("audit-resets.ts", runs).items():
        yield Figure(f"Uncached resets of `{task_id}` on a core", "resets/s", rates, at_least=2000)


def measure_refactor_scaling(runs: int) -> Iterator[Figure]:
    for shape, ratios in _run("refactor-scaling.ts", runs).items():
        yield Figure(f"Refactoring 5,000 lines against 500, {shape}", "× time", ratios, at_most=15)


def _run(script: str, runs: int) -> dict[str, list[float]]:
    command = ["node", "--import", "tsx", f"bench/speed/{script}", str(runs)]
    return dict(json.loads(subprocess.check_output(command, cwd=ROOT)))
