"""How long the server keeps a client waiting: at its start, and while it is busy."""

import asyncio
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from statistics import quantiles

from codedrill import Client
from figure import Figure
from grading import distinct_fix
from openenv.core.generic_client import GenericEnvClient
from plans import AUDIT_TASKS, Plan, fresh_plans
from servers import codedrill_server, openenv_server
from turns import in_turns

LIGHT_STEP_SECONDS = 3
HANGS_QUEUED = 8


def measure_start(runs: int) -> Iterator[Figure]:
    rounds = fresh_plans(["review/fix"], runs + 1, 1)
    ours, peer = in_turns(runs, lambda run: _our_start(*rounds[run]), lambda _: _peer_start())
    yield Figure("Start to first graded step", "s", ours, "OpenEnv, to a step", peer, at_most=2)


def _our_start(plan: Plan) -> float:
    start = time.perf_counter()
    with codedrill_server() as server, Client(server.url) as client:
        assert client.reset(plan.task_id, plan.seed).step(plan.actions[0]).score == 1
        return time.perf_counter() - start


def _peer_start() -> float:
    start = time.perf_counter()
    with openenv_server() as server:
        return asyncio.run(_first_step(server.url)) - start


async def _first_step(url: str) -> float:
    async with GenericEnvClient(base_url=url) as client:
        await client.reset()
        await client.step({"message": ""})
        return time.perf_counter()


def measure_busy(runs: int) -> Iterator[Figure]:
    seeds = itertools.count(1_000_000)

    def hang(client: Client) -> None:
        episodes = client.reset_many("review/fix", [0] * HANGS_QUEUED)
        fixes = [distinct_fix("while True:\n    pass") for _ in episodes]
        assert all(result.score == 0 for result in client.step_many(episodes, fixes))

    def generate(client: Client) -> None:
        for task_id in ["review/hard", "refactor/full_refactor"]:
            client.close_many(client.reset_many(task_id, itertools.islice(seeds, 16)))

    with codedrill_server() as server, Client(server.url) as light, Client(server.url) as heavy:
        for work, load, limit in [
            ("p99 of light steps, every worker in a hang", hang, 20),
            ("p99 of light steps, while problems are generated", generate, None),
        ]:
            load(heavy)
            p99s = [
                _p99_ms(light, plans, lambda: load(heavy))  # noqa: B023
                for plans in fresh_plans(AUDIT_TASKS, runs, 20)
            ]
            yield Figure(work, "ms", p99s, at_most=limit, cached="the light steps' problems")


def _p99_ms(client: Client, plans: list[Plan], load: Callable[[], None]) -> float:
    finished = threading.Event()

    def keep_loading() -> None:
        while not finished.is_set():
            load()

    loader = threading.Thread(target=keep_loading)
    loader.start()
    seconds: list[float] = []
    end = time.perf_counter() + LIGHT_STEP_SECONDS
    for plan in itertools.takewhile(lambda _: time.perf_counter() < end, itertools.cycle(plans)):
        with client.reset(plan.task_id, plan.seed) as episode:
            for action in plan.actions:
                # A pause, so that quick steps between two stalls do not outnumber the stalls.
                time.sleep(0.002)
                start = time.perf_counter()
                episode.step(action)
                seconds.append(time.perf_counter() - start)
    assert loader.is_alive(), "the load failed"
    finished.set()
    loader.join()
    return 1000 * quantiles(seconds, n=100)[-1]
