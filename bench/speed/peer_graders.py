"""Times a peer's grader on problems from standard input: `peer_graders.py GRADER THREADS`.

It has a small process of its own, because human-eval forks whatever calls it.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from human_eval.execution import check_correctness

TIMEOUT_SECONDS = 60


def with_human_eval(problem: dict[str, str]) -> bool:
    return bool(check_correctness(problem, "", TIMEOUT_SECONDS)["passed"])


def with_fresh_python(problem: dict[str, str]) -> bool:
    program = f"{problem['prompt']}\n{problem['test']}\ncheck({problem['entry_point']})"
    return subprocess.run([sys.executable, "-c", program]).returncode == 0


def timed(problem: dict[str, str]) -> float:
    grade = {"human-eval": with_human_eval, "python3": with_fresh_python}[sys.argv[1]]
    start = time.perf_counter()
    assert grade(problem), f"{problem['task_id']} did not pass"
    return time.perf_counter() - start


if __name__ == "__main__":
    problems = json.load(sys.stdin)
    began = time.perf_counter()
    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        each = list(pool.map(timed, problems))
    print(json.dumps({"each": each, "total": time.perf_counter() - began}))
