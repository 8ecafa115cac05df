import re
import subprocess
import sys

from servers import ROOT


def test_ppo_beats_random_on_the_test_split(server, monkeypatch, tmp_path):
    monkeypatch.setenv("ENV_URL", server.url)
    flags = ["--observation", "smells", "--steps", "10240", "--test-problems", "50"]
    command = [sys.executable, ROOT / "examples/ppo.py", *flags, "--curve", tmp_path / "curve.svg"]
    output = subprocess.check_output(command, text=True)
    random, *_, trained = [float(mean) for mean in re.findall(r": ([\d.]+) ±", output)]
    assert trained > random + 0.25
    assert "random" in (tmp_path / "curve.svg").read_text()
