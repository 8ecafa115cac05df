"""Tasks as Gymnasium environments. Importing this registers `codedrill/Task-v0`."""

import gymnasium

from ._env import Env
from ._vector_env import VectorEnv

__all__ = ["Env", "VectorEnv"]

gymnasium.register(
    "codedrill/Task-v0",
    entry_point=f"{__name__}:Env",
    vector_entry_point=f"{__name__}:VectorEnv",
)
