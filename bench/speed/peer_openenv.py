"""OpenEnv's own server, on an environment that only echoes: `peer_openenv.py PORT`."""

import sys
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app


class Say(Action):  # type: ignore[misc]
    message: str


class Heard(Observation):  # type: ignore[misc]
    message: str


class Echo(Environment):  # type: ignore[misc]
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, seed: int | None = None, episode_id: str | None = None, **_: Any) -> Heard:
        return Heard(message="")

    def step(self, action: Say, timeout_s: float | None = None, **_: Any) -> Heard:
        return Heard(message=action.message, reward=1.0)

    @property
    def state(self) -> State:
        return State()


app = create_fastapi_app(Echo, Say, Heard, max_concurrent_envs=1024)
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="critical")
