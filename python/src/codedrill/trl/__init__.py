"""Datasets, rewards and environments for TRL's `GRPOTrainer`."""

from ._episodes import environment_factory, episode_dataset
from ._single_turn import prompt_dataset, reward_function

__all__ = ["environment_factory", "episode_dataset", "prompt_dataset", "reward_function"]
