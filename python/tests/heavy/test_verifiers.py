import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Renamer(BaseHTTPRequestHandler):
    """A model that always names the transform that solves `refactor/rename_variables`."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.turns += 1
        message = {"role": "assistant", "content": '{"transform": "rename_variable"}'}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        reply = {"id": "0", "object": "chat.completion", "created": 0, "model": "renamer"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({**reply, "choices": [choice]}).encode())


@pytest.fixture
def renamer():
    with HTTPServer(("127.0.0.1", 0), Renamer) as model:
        model.turns = 0
        threading.Thread(target=model.serve_forever).start()
        yield model
        model.shutdown()


@pytest.fixture
def roll_out(tmp_path, monkeypatch):
    """Runs `vf-eval` on one problem, with no server running, and gives the trace."""
    monkeypatch.delenv("ENV_URL", raising=False)

    def run(url, model, task_id, *flags):
        client = ["--client.base-url", url, "--client.api-key-var", "NO_KEY", "--model", model]
        local = ["--no-push", "--no-rich", "--output-dir", tmp_path, "-n", "1"]
        taskset = ["codedrill-verifiers", "--env.taskset.task-id", task_id]
        subprocess.run(["vf-eval", *taskset, *client, *local, *flags], check=True, cwd=tmp_path)
        (file,) = tmp_path.glob("*/traces.jsonl")
        episode = json.loads(file.read_text())
        assert episode["ok"], episode
        return episode["traces"][0]

    return run


def replies(trace):
    return [node["message"]["content"] for node in trace["nodes"] if node.get("sampled")]


def test_a_real_model_s_rollout_earns_what_its_replies_do(roll_out, endpoint, model_name, client):
    flags = ["--env.reward", "steps", "--env.taskset.split", "test", "--sampling.max-tokens", "24"]
    trace = roll_out(endpoint, model_name, "review/easy", *flags)
    played = client.reset("review/easy", split="test", actions=replies(trace))
    assert played.done
    assert trace["rewards"]["codedrill"]["score"] == played.grade().total_reward


def test_the_model_gets_no_turn_after_the_last_step(roll_out, renamer):
    url = f"http://127.0.0.1:{renamer.server_port}/v1"
    trace = roll_out(url, "renamer", "refactor/rename_variables")
    assert trace["rewards"]["codedrill"]["score"] == 1
    assert renamer.turns == 1


def test_an_episode_that_is_cut_short_is_settled(roll_out, renamer):
    url = f"http://127.0.0.1:{renamer.server_port}/v1"
    flags = ["--env.player.max-turns", "1", "--env.reward", "steps"]
    trace = roll_out(url, "renamer", "review/easy", *flags)
    assert renamer.turns == 1
    assert trace["rewards"]["codedrill"]["score"] == pytest.approx(-0.2 - 0.2 - 0.3)
