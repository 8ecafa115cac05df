"""Pydantic models of the JSON that OpenEnv's protocol carries, and a plain `Env` that speaks it."""

from ._env import Env
from ._models import (
    AuditAction,
    AuditObservation,
    CustomObservation,
    Observation,
    RefactorAction,
    RefactorObservation,
    ReviewAction,
    ReviewObservation,
    Reward,
    State,
)

__all__ = [
    "AuditAction",
    "AuditObservation",
    "CustomObservation",
    "Env",
    "Observation",
    "RefactorAction",
    "RefactorObservation",
    "ReviewAction",
    "ReviewObservation",
    "Reward",
    "State",
]
