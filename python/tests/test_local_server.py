import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from codedrill import CodedrillError, local_server
from codedrill.gymnasium import Env
from servers import ROOT, eventually, is_listening

PLAYER = """
import signal, time, codedrill
from codedrill.gymnasium import Env

signal.signal(signal.SIGINT, signal.default_int_handler)
env = Env("audit/dependencies")
try:
    env.reset(seed=0)
    print(codedrill.local_server(), flush=True)
    time.sleep(600)
except KeyboardInterrupt:
    print(env.step("SUBMIT_REPORT")[2], flush=True)
    time.sleep(600)
"""


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in ("ENV_URL", "CODEDRILL_BIN", "CODEDRILL_TOKEN"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def installed(tmp_path):
    """Calls `local_server` in a copy of the package that lies outside the checkout."""
    shutil.copytree(ROOT / "python/src/codedrill", tmp_path / "site/codedrill")
    (tmp_path / "site/codedrill-0.1.0.dist-info").mkdir()
    (tmp_path / "bin").mkdir()

    def call(origin):
        record = tmp_path / "site/codedrill-0.1.0.dist-info/direct_url.json"
        record.write_text(json.dumps({"url": origin}))
        environment = {"PYTHONPATH": str(tmp_path / "site"), "PATH": str(tmp_path / "bin")}
        command = [sys.executable, "-c", "import codedrill; codedrill.local_server()"]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stderr

    return call


def test_the_server_outlives_ctrl_c_and_dies_with_a_killed_parent():
    with subprocess.Popen(
        [
            sys.executable,
            "-c",
            PLAYER,
        ],
        env={**os.environ, "PYTHONPATH": str(ROOT / "python/src"), "CODEDRILL_WORKERS": "1"},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as parent:
        try:
            port = int(parent.stdout.readline().rsplit(":", 1)[1])
            os.killpg(parent.pid, signal.SIGINT)
            assert parent.stdout.readline() == "True\n"
            assert is_listening(port)
        finally:
            parent.kill()
    eventually(lambda: not is_listening(port))


def test_a_server_is_started_once_and_again_after_it_stops(tmp_path, monkeypatch):
    body = 'echo "a warning"; echo "codedrill listening on $$"; read -r line'
    monkeypatch.setenv("CODEDRILL_BIN", str(script(tmp_path / "codedrill", body)))
    first = local_server(tmp_path)
    assert local_server(tmp_path) == first
    assert local_server(tmp_path, "--other") != first
    os.kill(int(first), signal.SIGKILL)
    eventually(lambda: local_server(tmp_path) != first)


def test_a_running_server_is_used_with_its_token(serve, monkeypatch):
    monkeypatch.setenv("CODEDRILL_BIN", "/nowhere/codedrill")
    monkeypatch.setenv("ENV_URL", serve("--token", "open sesame").url)
    with pytest.raises(CodedrillError, match="token is missing"):
        Env("tally").reset()
    monkeypatch.setenv("CODEDRILL_TOKEN", "open sesame")
    assert Env("tally").reset()[0] == "Act."


def test_a_failed_start_gives_the_server_s_reason(tmp_path):
    with pytest.raises(CodedrillError, match="exited with status 1: error: .*absent.json"):
        local_server("--pack", tmp_path / "absent.json")


def test_a_wrong_setting_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEDRILL_BIN", str(tmp_path / "codedrill"))
    with pytest.raises(CodedrillError, match="CODEDRILL_BIN is .* does not exist"):
        local_server(tmp_path)
    (tmp_path / "codedrill").touch()
    with pytest.raises(CodedrillError, match="codedrill does not run"):
        local_server(tmp_path)


def test_a_package_finds_the_checkout_that_it_was_installed_from(installed, tmp_path):
    checkout = tmp_path / "my checkout"
    (checkout / "proto/codedrill").mkdir(parents=True)
    origin = (checkout / "python").as_uri()
    assert f"`npm install && npm run build` in {checkout}," in installed(origin)
    script(tmp_path / "bin/codedrill", "echo from PATH")
    assert "from PATH" in installed(origin)
    (checkout / "dist/cli").mkdir(parents=True)
    (checkout / "dist/cli/main.js").touch()
    assert "install Node.js 20" in installed(origin)
    script(tmp_path / "bin/node", 'echo "$@"')
    assert f"{checkout}/dist/cli/main.js serve" in installed(origin)
