"""What 100,000 live episodes cost, in memory and in the speed of other steps."""

import asyncio
from collections.abc import Iterator

from codedrill import Client, Episode
from figure import Figure
from openenv.core.generic_client import GenericEnvClient
from plans import AUDIT_TASKS, IN_FLIGHT, REVIEW_TASKS, ROLLOUTS_PER_PROBLEM, fresh_plans
from rollouts import per_second, play_in_batches
from servers import Server, codedrill_server, openenv_server

FEW, MANY = 1_000, 100_000
PEER_SESSIONS = 500


def measure(runs: int) -> Iterator[Figure]:
    """Memory is measured once, since generating 12,500 problems takes minutes."""
    rounds = iter(fresh_plans(AUDIT_TASKS, 2 * runs + 1, 256))
    held: list[Episode] = []
    with codedrill_server() as server, Client(server.url) as client:

        def hold(count: int) -> None:
            while len(held) < count:
                task_id = REVIEW_TASKS[len(held) // IN_FLIGHT % len(REVIEW_TASKS)]
                numbers = range(len(held), min(count, len(held) + IN_FLIGHT))
                held.extend(
                    client.reset_many(task_id, [n // ROLLOUTS_PER_PROBLEM for n in numbers])
                )

        def rate() -> float:
            plans = next(rounds)
            return per_second(lambda: play_in_batches(client, plans))

        hold(FEW)
        among_few = [rate() for _ in range(runs + 1)][1:]
        hold(MANY)
        resident = server.resident_bytes()
        assert server.metric("episodes") == MANY
        among_many = [rate() for _ in range(runs)]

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
