"""Grades HumanEvalFix's own solutions, right and buggy, by running them.

codedrill import humanevalpack.jsonl --format humanevalpack --name humanevalfix --out fix.pack
codedrill serve --pack fix.pack
python examples/humanevalfix.py localhost:7860 humanevalpack.jsonl
"""

import json
import sys
from collections import Counter

from codedrill import Client, ReviewAction

if len(sys.argv) != 3:
    sys.exit(__doc__)
target, path = sys.argv[1:]
with open(path, encoding="utf-8-sig") as file:
    rows = [json.loads(line) for line in file if line.strip()]

with Client(target) as client:
    for column in ("canonical_solution", "buggy_solution"):
        # Seed n is row n.
        episodes = client.reset_many("review/humanevalfix/fix", range(len(rows)))
        programs = [row["prompt"] + row[column] for row in rows]
        fixes = [ReviewAction(action_type="REVIEW_PHASE_FIX", fixed_code=code) for code in programs]
        steps = client.step_many(episodes, fixes)
        client.close_many(episodes)
        for reward, count in Counter(step.reward for step in steps).items():
            print(f"{column}: {count} of {len(rows)} earn {reward:+}")
