import json
import os
import subprocess

from servers import CLI

TASKS = ["review/easy", "audit/dependencies", "refactor/full_refactor"]


def test_a_real_model_completes_eval_in_every_environment(endpoint, model_name, tmp_path):
    out = tmp_path / "run.jsonl"
    flags = ["--episodes=1", "--max-tokens=12", "--concurrency=1", "--workers=1", f"--out={out}"]
    settings = {"API_BASE_URL": endpoint, "MODEL_NAME": model_name, "PATH": os.environ["PATH"]}
    tasks = [f"--task={task}" for task in TASKS]
    subprocess.run([*CLI, "eval", *tasks, *flags], env=settings, check=True)

    played = [json.loads(line) for line in out.read_text().splitlines()]
    assert sorted(each["task_id"] for each in played) == sorted(TASKS)
    for each in played:
        assert any(step["action"] for step in each["steps"])
        assert all(step.get("fallback") != "api_error" for step in each["steps"])
    subprocess.run([*CLI, "replay", out], check=True)
