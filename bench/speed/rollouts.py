"""Plays plans through each client, and checks that every episode is really won."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import grpc
from codedrill import Client
from codedrill.v1.environment_pb2 import CloseRequest, ResetRequest, StepRequest
from codedrill.v1.environment_pb2_grpc import EnvironmentServiceStub
from google.protobuf.json_format import MessageToDict
from openenv.core.generic_client import GenericEnvClient
from plans import IN_FLIGHT, Plan, batches

WON = 0.99
#: An episode for OpenEnv's client: the arguments of reset, and the actions.
Script = tuple[dict[str, Any], list[dict[str, Any]]]


def per_second(work: Callable[[], int]) -> float:
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def play_together(client: Client, batch: list[Plan]) -> int:
    """Plays episodes of one task in lockstep, as a trainer does, and counts their steps."""
    episodes = client.reset_many(batch[0].task_id, [plan.seed for plan in batch])
    live = [(episode, plan.actions) for episode, plan in zip(episodes, batch, strict=True)]
    steps = turn = 0
    while live:
        results = client.step_many([each for each, _ in live], [acts[turn] for _, acts in live])
        steps, turn = steps + len(live), turn + 1
        for (_, actions), result in zip(live, results, strict=True):
            assert turn < len(actions) or result.score >= WON
        live = [each for each in live if turn < len(each[1])]
    client.close_many(episodes)
    return steps


def play_in_batches(client: Client, plans: list[Plan]) -> int:
    """Two threads share the client and the episodes in flight, so one works while one waits."""
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(partial(play_together, client), batches(plans, IN_FLIGHT // 2)))


def play_one_by_one(client: Client, plans: list[Plan]) -> int:
    episodes = [plan for batch in batches(plans) for plan in batch]
    for plan in episodes:
        with client.reset(plan.task_id, plan.seed) as episode:
            assert [episode.step(action) for action in plan.actions][-1].score >= WON
    return sum(len(plan.actions) for plan in episodes)


def play_unary(url: str, plans: list[Plan]) -> int:
    """The same through the unary RPCs, with every episode of a batch in flight at once."""
    with grpc.insecure_channel(url.removeprefix("http://")) as channel:
        stub: Any = EnvironmentServiceStub(channel)  # type: ignore[no-untyped-call]

        def at_once(method: Any, requests: list[Any]) -> list[Any]:
            return [call.result() for call in [method.future(each) for each in requests]]

        steps = 0
        for batch in batches(plans):
            resets = [ResetRequest(task_id=plan.task_id, seed=plan.seed) for plan in batch]
            ids = [reply.episode_id for reply in at_once(stub.Reset, resets)]
            for turn in range(max(len(plan.actions) for plan in batch)):
                requests = [
                    StepRequest(episode_id=episode_id, action=plan.actions[turn])
                    for episode_id, plan in zip(ids, batch, strict=True)
                    if turn < len(plan.actions)
                ]
                replies = at_once(stub.Step, requests)
                assert all(reply.score >= WON for reply in replies if reply.terminated)
                steps += len(replies)
            at_once(stub.Close, [CloseRequest(episode_id=each) for each in ids])
    return steps


def audit_scripts(plans: list[Plan]) -> list[Script]:
    return [
        (
            {"task_id": plan.task_id, "seed": plan.seed},
            [MessageToDict(action.audit) for action in plan.actions],
        )
        for batch in batches(plans)
        for plan in batch
    ]


def echo_scripts(plans: list[Plan]) -> list[Script]:
    """Episodes of the same lengths, with actions of about the same size."""
    return [
        ({}, [{"message": str(action)} for action in actions])
        for _, actions in audit_scripts(plans)
    ]


def openenv_steps_per_second(url: str, scripts: list[Script], sessions: int) -> float:
    """Through OpenEnv's own asyncio client. Connecting is not timed."""

    async def play(client: Any, share: list[Script]) -> None:
        for arguments, actions in share:
            await client.reset(**arguments)
            for action in actions:
                result = await client.step(action)
            assert result.done or result.reward == 1

    async def main() -> float:
        clients = [GenericEnvClient(base_url=url) for _ in range(sessions)]
        for client in clients:
            await client.connect()
        start = time.perf_counter()
        await asyncio.gather(
            *(play(each, scripts[at::sessions]) for at, each in enumerate(clients))
        )
        seconds = time.perf_counter() - start
        for client in clients:
            await client.close()
        return sum(len(actions) for _, actions in scripts) / seconds

    return asyncio.run(main())
