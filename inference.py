"""Plays one test problem of every task with a model, and prints the scores by difficulty.

    pip install "./python[inference]"
    API_BASE_URL=http://localhost:8000/v1 MODEL_NAME=my-model python inference.py

The key is HF_TOKEN, or else API_KEY. ENV_URL names a running server; without it, one is started.
"""

import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import ROUND_HALF_UP, Decimal
from statistics import mean
from typing import NamedTuple

import codedrill
import openai
from openai.types.chat import ChatCompletionMessageParam

MAX_STEPS = 50
MAX_RETRIES = 3
EPISODES_AT_ONCE = 8
SUCCESS_SCORE = 0.8
MAX_ERROR_LENGTH = 300
# A shorter key is a placeholder such as `none`, which a reply may hold by chance.
MIN_SECRET_LENGTH = 8


class Step(NamedTuple):
    action: str
    reward: float
    observation: str
    error: str | None


class Model:
    """The endpoint that the environment's variables name. No host is assumed."""

    def __init__(self) -> None:
        url, self.name = setting("API_BASE_URL"), setting("MODEL_NAME")
        if not re.match("https?://", url, re.IGNORECASE) or not self.name:
            sys.exit("error: set API_BASE_URL to an OpenAI-compatible URL, and set MODEL_NAME")
        self.key_name = "HF_TOKEN" if setting("HF_TOKEN") else "API_KEY"
        self.key = setting(self.key_name)
        if not (self.key.isascii() and self.key.isprintable()):
            sys.exit(f"error: {self.key_name} holds a character that no key has")
        self.api = openai.OpenAI(base_url=url, api_key=self.key or "none", max_retries=MAX_RETRIES)
        # These are read from OPENAI_ variables, which are meant for another host.
        self.api.organization = self.api.project = None

    def reply(self, prompt: str, steps: list[Step]) -> tuple[str, str | None]:
        """The model's text; or an empty action, and the error that it stands in for."""
        try:
            messages = conversation(prompt, steps)
            completion = self.api.chat.completions.create(model=self.name, messages=messages)
            return self.without_key(completion.choices[0].message.content or ""), None
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            sys.exit(f"error: the model's endpoint rejected the key; check {self.key_name}")
        except openai.OpenAIError as error:
            return "", self.without_key(str(error))[:MAX_ERROR_LENGTH]
        except (AttributeError, LookupError, TypeError, ValueError):
            return "", "the reply is not a chat completion"

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= MIN_SECRET_LENGTH else text


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def conversation(prompt: str, steps: list[Step]) -> list[ChatCompletionMessageParam]:
    """Some endpoints refuse an empty turn, so what follows one joins the message before it."""
    messages: list[ChatCompletionMessageParam] = []
    for step in steps:
        if step.action.strip():
            messages.append({"role": "user", "content": prompt})
            messages.append({"role": "assistant", "content": step.action})
            prompt = step.observation
        else:
            prompt += f"\n\n{step.observation}"
    return [*messages, {"role": "user", "content": prompt}]


def play(client: codedrill.Client, model: Model, task_id: str) -> tuple[list[Step], float]:
    with client.reset(task_id, split="test", render=True) as episode:
        prompt = episode.observation.text
        steps: list[Step] = []
        while not episode.done and len(steps) < MAX_STEPS:
            action, error = model.reply(prompt, steps)
            try:
                result = episode.step(action)
            except codedrill.CodedrillError as refusal:
                if refusal.code.name != "INVALID_ARGUMENT":
                    raise
                # The reply is past a limit of size.
                action, error, result = "", refusal.message, episode.step("")
            steps.append(Step(action, result.reward, result.observation.text, error))
        return steps, episode.grade().score


def print_episode(task: codedrill.Task, model: str, steps: list[Step], score: float) -> None:
    print(f"[START] task={task.id} env={task.environment} model={model}")
    for number, step in enumerate(steps, 1):
        print(
            f"[STEP] step={number} action={one_line(step.action)} reward={fixed(step.reward, 2)}",
            f"done={one_line(number == len(steps))} error={one_line(step.error)}",
        )
    print(
        f"[END] task={task.id} success={one_line(score >= SUCCESS_SCORE)} steps={len(steps)}",
        f"score={fixed(score, 3)} rewards={','.join(fixed(step.reward, 2) for step in steps)}",
        flush=True,
    )


def one_line(value: str | bool | None) -> str:
    """JSON that no reader takes for two lines, and that cannot drive a terminal."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda c: f"\\u{ord(c[0]):04x}", text)


def fixed(number: float, digits: int) -> str:
    """Rounds as `codedrill eval` does: a half goes away from zero, and zero has no sign."""
    return str(Decimal(number).quantize(Decimal(10) ** -digits, ROUND_HALF_UP) + 0)


def main() -> None:
    model = Model()
    target = setting("ENV_URL") or codedrill.local_server()
    scores: list[tuple[str, float]] = []
    outages = 0
    client = codedrill.Client(target, token=setting("CODEDRILL_TOKEN"), retry_seconds=15)
    # The client closes first, so that after an error the other episodes stop at their next step.
    with ThreadPoolExecutor(EPISODES_AT_ONCE) as pool, client:
        tasks = client.list_tasks()
        played = pool.map(lambda task: play(client, model, task.id), tasks)
        for task, (steps, score) in zip(tasks, played, strict=True):
            print_episode(task, model.name, steps, score)
            scores.append((task.difficulty, score))
            outages += sum(step.error is not None for step in steps)
    if outages:
        print(f"warning: {outages} steps had an error, and were empty actions", file=sys.stderr)
    for level in ("easy", "medium", "hard"):
        of_level = [score for difficulty, score in scores if difficulty == level]
        print(f"{level.title()} Score: {fixed(mean(of_level), 3)}")
    print(f"Final Score: {fixed(mean(score for _, score in scores), 3)}")


if __name__ == "__main__":
    # A model may write any character, and a redirected console on Windows cannot.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        main()
    except codedrill.CodedrillError as failure:
        sys.exit(f"error: {failure.message}")
