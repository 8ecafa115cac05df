import json
import os
import re
import runpy
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from servers import CLI, ROOT

SCRIPT = ROOT / "inference.py"
KEY = "secret-key-1234"
TRANSFORMS = "rename_variable remove_dead_code inline_function simplify_loop optimize_condition"


def sound_reply(messages):
    """Well-formed in every built-in task, and the same for the same conversation."""
    prompt, turn = messages[0]["content"], len(messages) // 2
    if "FLAG_VULNERABILITY" in prompt:
        return ['Hm, "é"\u2028\x1b[2J\x7f\nLIST_FILES', "SUBMIT_REPORT"][turn]
    if "rename_variable" in prompt:
        return TRANSFORMS.split()[turn % 5]
    if prompt == "Act.":
        return "stop"
    answers = {"detected_issues": ["off by one"], "risk_level": "high", "fixed_code": "x = 1"}
    return json.dumps(answers)


def completion(text):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}]}


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.seen.append((self.headers, request))
        status, body = self.server.answer(request["messages"])
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def endpoint(monkeypatch, server):
    """A mock of OpenAI's API on loopback, which the environment's variables name."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as mock:
        mock.seen, mock.answer = [], lambda messages: completion(sound_reply(messages))
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        variables = {
            "API_BASE_URL": f"http://127.0.0.1:{mock.server_port}/v1",
            "MODEL_NAME": "mock",
            "HF_TOKEN": KEY,
            "API_KEY": "the-other-key",
            "OPENAI_ORG_ID": "for-another-host",
            "ENV_URL": server.url,
            "no_proxy": "127.0.0.1",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield mock
        mock.shutdown()


def run(*command):
    variables = {**os.environ, "PYTHONPATH": str(ROOT / "python/src")}
    return subprocess.check_output(command, env=variables, encoding="utf-8", timeout=600)


def load():
    return runpy.run_path(str(SCRIPT))


def episodes(log):
    return sorted(re.findall(r"^\[START\].*\n(?:\[STEP\].*\n)+\[END\].*\n", log, re.M))


def test_its_log_and_requests_are_those_of_eval(endpoint, client):
    ours = run(sys.executable, SCRIPT)
    our_requests, endpoint.seen = endpoint.seen, []
    theirs = run(*CLI, "eval", "--episodes", "1", "--log-format", "openenv", "--workers", "1")
    tasks = client.list_tasks()
    assert len(episodes(ours)) == len(tasks)
    assert episodes(ours) == episodes(theirs)
    bodies = [
        sorted(json.dumps(body, sort_keys=True) for _, body in seen)
        for seen in (our_requests, endpoint.seen)
    ]
    assert bodies[0] == bodies[1]
    sent = {(each["authorization"], each["openai-organization"]) for each, _ in our_requests}
    assert sent == {(f"Bearer {KEY}", None)}

    *levels, final = ours.splitlines()[-4:]
    assert final == theirs.splitlines()[-1]
    scores = dict(re.findall(r"^\[END\] task=(\S+) .* score=(\S+)", ours, re.M))
    for line, level in zip(levels, ["Easy", "Medium", "Hard"], strict=True):
        wanted = [float(scores[task.id]) for task in tasks if task.difficulty == level.lower()]
        shown = float(line.removeprefix(f"{level} Score: "))
        assert shown == pytest.approx(sum(wanted) / len(wanted), abs=0.001)


@pytest.mark.parametrize(
    "answer, cause",
    [
        ((500, {"error": {"message": f"no luck with {KEY}"}}), "no luck with [key]"),
        ((200, {"choices": []}), "not a chat completion"),
        ((200, "text"), "not a chat completion"),
        (completion(["a list"]), "not a chat completion"),
        (completion("x" * 2_000_000), "the limit is"),
    ],
)
def test_a_failed_reply_is_an_empty_action_and_the_episode_goes_on(endpoint, client, answer, cause):
    first = [{"role": "user", "content": "Act."}]
    endpoint.answer = lambda messages: answer if messages == first else completion("stop")
    script = load()
    (failed, last), _ = script["play"](client, script["Model"](), "tally")
    assert (failed.action, last.action, last.error) == ("", "stop", None)
    assert cause in failed.error


def test_an_outage_is_counted_and_no_episode_passes_fifty_steps(endpoint, monkeypatch, capsys):
    monkeypatch.delenv("HF_TOKEN")
    endpoint.answer = lambda messages: (400, {"error": {"message": "down"}})
    load()["main"]()
    log, warning = capsys.readouterr()
    assert "[END] task=tally success=true steps=50 " in log
    assert warning.startswith(f"warning: {log.count('[STEP]')} steps had an error")
    assert endpoint.seen[0][0]["authorization"] == "Bearer the-other-key"


def test_a_rejected_key_stops_the_run_and_is_not_shown(endpoint, capsys):
    endpoint.answer = lambda messages: (401, {"error": {"message": f"bad key {KEY}"}})
    with pytest.raises(SystemExit, match="rejected the key; check HF_TOKEN$"):
        load()["main"]()
    assert capsys.readouterr() == ("", "")


def test_with_no_endpoint_named_none_is_assumed(endpoint, monkeypatch):
    monkeypatch.delenv("API_BASE_URL")
    with pytest.raises(SystemExit, match="set API_BASE_URL"):
        load()["main"]()


def test_numbers_are_rounded_as_javascript_does():
    numbers = [0.125, -0.125, 1.005, -0.001, 0.0, 18.0]
    rounded = [load()["fixed"](number, 2) for number in numbers]
    assert rounded == ["0.13", "-0.13", "1.00", "0.00", "0.00", "18.00"]
