"""The Python side of players.ts: plays the episodes that standard input orders."""

import asyncio
import hashlib
import json
import sys
from collections.abc import AsyncIterator
from typing import Any

from codedrill import AsyncClient

Json = dict[str, Any]


async def play(client: AsyncClient, script: Json) -> AsyncIterator[Json]:
    """Answers once after the first step, and once at the end."""
    async with await client.reset(script["taskId"], script["seed"], render=True) as episode:
        texts, rewards = [episode.observation.text], []
        first_id = (await episode.state()).episode_id
        for action in script["actions"]:
            rewards.append((await episode.step(action)).reward)
            texts.append(episode.observation.text)
            if len(rewards) == 1:
                yield {}
        score = (await episode.grade()).score
        moved = (await episode.state()).episode_id != first_id
    seen = hashlib.sha256("\n".join(texts).encode()).hexdigest()
    yield {"outcome": {"rewards": rewards, "score": score, "seen": seen}, "moved": moved}


async def main() -> None:
    ports: list[int] = []
    held: dict[int, AsyncIterator[Json]] = {}

    async def obey(order: Json) -> None:
        if "script" in order:
            episode = held[order["id"]] = play(client, order["script"])
        else:
            episode = held.pop(order["id"])
        try:
            answer = await anext(episode)
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps({"id": order["id"], **answer}), flush=True)

    orders = asyncio.StreamReader(limit=2**24)
    protocol = asyncio.StreamReaderProtocol(orders)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
    running: set[asyncio.Task[None]] = set()
    async with AsyncClient(resolver=lambda *_: [("127.0.0.1", port) for port in ports]) as client:
        async for line in orders:
            order = json.loads(line)
            if "ports" in order:
                ports = order["ports"]
            else:
                running.add(task := asyncio.create_task(obey(order)))
                task.add_done_callback(running.discard)


asyncio.run(main())
