"""The columns by which a dataset's row names its problem."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .._errors import invalid
from .._training import SplitName, check_choice
from ..v1.environment_pb2 import Task

if TYPE_CHECKING:
    from datasets import Dataset

_REQUIRED = ("task_id", "seed")
# With these, a saved dataset is refused by a server whose problems have changed since.
_PINS = ("revision", "pack_digest")


def problem_rows(task: Task, seeds: Iterable[int], split: SplitName) -> list[dict[str, Any]]:
    check_choice("split", split, SplitName)
    if not isinstance(seeds, Iterable):
        raise invalid(f"`seeds` is {seeds!r}; give several, such as range(1000)")
    pins = {name: getattr(task, name) for name in _PINS}
    return [{"task_id": task.id, "seed": seed, "split": split, **pins} for seed in seeds]


def problem_of(columns: Mapping[str, Any], index: int | None = None) -> dict[str, Any]:
    """The arguments of `Client.reset` in one row, or at `index` in a batch's columns."""
    problem = {"split": "train"}
    for name in (*_REQUIRED, "split", *_PINS):
        value = columns[name][index] if index is not None and name in columns else columns.get(name)
        if value is not None:
            problem[name] = value
        elif name in _REQUIRED:
            # Without both, the completions of one group could face different problems.
            raise invalid(
                f"the row has no `{name}`; make the dataset with prompt_dataset or "
                "episode_dataset, and leave remove_unused_columns off"
            )
    check_choice("split", problem["split"], SplitName)
    return problem


def as_dataset(rows: list[dict[str, Any]]) -> Dataset:
    from datasets import Dataset

    return Dataset.from_list(rows)
