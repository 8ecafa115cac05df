"""Multi-turn training: each row is an episode, which the model plays by calling tools."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from .._client import Client
from .._training import Reward, SplitName, check_choice, environment_of, find_task, shared_client
from ._rows import as_dataset, problem_rows
from ._tools import TOOLS, Custom

if TYPE_CHECKING:
    from datasets import Dataset


def episode_dataset(
    task_id: str, seeds: Iterable[int], *, split: SplitName = "train", target: str | None = None
) -> Dataset:
    """A row for each seed. It holds no prompt: that comes from the environment's `reset`."""
    task = find_task(shared_client(Client, target), task_id)
    rows = problem_rows(task, seeds, split)
    return as_dataset([{**row, "environment": task.environment} for row in rows])


def environment_factory(
    environment: str, *, reward: Reward = "score", target: str | None = None
) -> Callable[[], Any]:
    """For `GRPOTrainer(environment_factory=…)`. Its environments give their own reward.

    Args:
        environment: `review`, `audit`, `refactor` or your own, or the id of one of its tasks.
    """
    check_choice("reward", reward, Reward)
    return partial(TOOLS.get(environment_of(environment), Custom), reward, target)
