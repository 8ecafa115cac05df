"""What 100,000 live episodes cost, in memory and in the speed of other steps."""

import asyncio
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from codedrill import Client, Episode
from figure import Figure
from openenv.core.generic_client import GenericEnvClient
from plans import AUDIT_TASKS, IN_FLIGHT, REVIEW_TASKS, ROLLOUTS_PER_PROBLEM, Plan, fresh_plans
from rollouts import per_second, play_in_batches
from servers import Server, codedrill_server, openenv_server
from turns import in_turns

FEW, MANY = 1_000, 100_000
PEER_SESSIONS = 500

# What each trainer's process holds.
_client: Client
_held: list[Episode] = []


def _hold(url: str, count: int) -> None:
    global _client
    _client = Client(url)
    for start in range(0, count, IN_FLIGHT):
        task_id = REVIEW_TASKS[start // IN_FLIGHT % len(REVIEW_TASKS)]
        numbers = range(start, min(count, start + IN_FLIGHT))
        _held.extend(_client.reset_many(task_id, [n // ROLLOUTS_PER_PROBLEM for n in numbers]))


def _rate(plans: list[Plan]) -> float:
    return per_second(lambda: play_in_batches(_client, plans))


def measure(runs: int) -> Iterator[Figure]:
    """Memory is measured once, since generating 12,500 problems takes minutes."""
    rounds = fresh_plans(AUDIT_TASKS, runs + 1, 256)
    # Live episodes may slow a client too, so each side has a process of its own.
    trainer = partial(ProcessPoolExecutor, 1, multiprocessing.get_context("fork"))
    with (
        codedrill_server() as quiet,
        codedrill_server() as crowded,
        trainer() as few,
        trainer() as many,
    ):
        few.submit(_hold, quiet.url, FEW).result()
        many.submit(_hold, crowded.url, MANY).result()
        resident = crowded.resident_bytes()
        assert (quiet.metric("episodes"), crowded.metric("episodes")) == (FEW, MANY)
        among_few, among_many = in_turns(
            runs,
            lambda run: few.submit(_rate, rounds[run]).result(),
            lambda run: many.submit(_rate, rounds[run]).result(),
        )

    with openenv_server() as peer:
        session_kib = asyncio.run(_session_bytes(peer)) / 1024
    shared = "8 episodes share a problem"
    work = "100,000 fresh review episodes: server and workers"
    yield Figure(work, "MiB", [resident / 2**20], at_most=1024, cached=shared)
    work, peer_name = "All of that, for each episode", "OpenEnv, one more session"
    yield Figure(work, "KiB", [resident / MANY / 1024], peer_name, [session_kib], cached=shared)
    work = "256 in flight, beside 100,000 live episodes"
    yield Figure(work, "steps/s", among_many, "beside 1,000", among_few, 0.9, cached=shared)


async def _session_bytes(server: Server) -> float:
    clients = [GenericEnvClient(base_url=server.url) for _ in range(PEER_SESSIONS + 1)]
    await clients[0].reset()
    before = server.resident_bytes()
    for client in clients[1:]:
        await client.reset()
    grown = server.resident_bytes() - before
    for client in clients:
        await client.close()
    return grown / PEER_SESSIONS
