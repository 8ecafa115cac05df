import os
import re
import subprocess
from pathlib import Path

import pytest
from codedrill import Client
from servers import CLI, ROOT, run_python


def test_the_review_example_finds_and_fixes_the_bug(server):
    output = run_python(ROOT / "examples/review.py", server.url)
    assert re.fullmatch(r"detect 0.3\nrisk -?0.2\nfix 0.5\nscore 0\.\d+\n", output)


def test_humanevalfix_pays_every_canonical_solution_and_no_buggy_one(serve, tmp_path):
    folder = Path(os.environ.get("CODEDRILL_DATA", ROOT / "../shared/data"))
    data, pack = folder / "humanevalpack-python.jsonl", tmp_path / "humanevalfix.pack"
    if not data.exists():
        pytest.skip(f"{data.name} is absent; set CODEDRILL_DATA to the folder that holds it")
    flags = ["--format", "humanevalpack", "--name", "humanevalfix", "--out", pack]
    subprocess.run([*CLI, "import", data, *flags], check=True)
    server = serve("--pack", pack)
    with Client(server.url) as client:
        assert {task.id: task.size for task in client.list_tasks()}["review/humanevalfix"] == 164
    assert run_python(ROOT / "examples/humanevalfix.py", server.url, data).splitlines() == [
        "canonical_solution: 164 of 164 earn +0.5",
        "buggy_solution: 164 of 164 earn -0.3",
    ]
