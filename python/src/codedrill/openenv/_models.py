"""A server's `/schema` says what each field means. A test keeps these in step with it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, NonNegativeInt

_ANY_CASE = BeforeValidator(lambda name: name.lower() if isinstance(name, str) else name)

Command = Literal["list_files", "read_file", "search", "flag_vulnerability", "submit_report"]
Transform = Literal[
    "rename_variable", "remove_dead_code", "simplify_loop", "optimize_condition", "inline_function"
]


class _Action(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_assignment=True)

    text: str | None = None
    """A model's raw output, in place of every other field."""


class ReviewAction(_Action):
    """The answer to one phase."""

    action_type: Annotated[Literal["detect", "risk", "fix"] | None, _ANY_CASE] = None
    detected_issues: list[str] | None = None
    risk_level: Annotated[Literal["low", "medium", "high"] | None, _ANY_CASE] = None
    fixed_code: str | None = None


class AuditAction(_Action):
    """One command."""

    command: Annotated[Command | None, _ANY_CASE] = None
    path: str | None = None
    query: str | None = None
    line: NonNegativeInt | None = None
    category: str | None = None
    target: str | None = None
    """In place of `path` or `query`; `path:line` for a flag."""


class RefactorAction(_Action):
    """One step. Set one field."""

    transform: Annotated[Transform | None, _ANY_CASE] = None
    action: Literal[0, 1, 2, 3, 4] | None = None
    """A transform, by its place in the list."""
    code: str | None = None
    submit: bool | None = None


class _Observation(BaseModel):
    feedback: str
    text: str
    """Empty unless the reset set `render`: the prompt, and then only what is new."""


class Example(BaseModel):
    call: str
    expected: str


class ReviewObservation(_Observation):
    """The snippet under review."""

    description: str
    code: str
    examples: list[Example]
    phase: Literal["detect", "risk", "fix", "unspecified"]
    """`unspecified` once the episode has ended."""
    issue_labels: list[str]


class AuditObservation(_Observation):
    """The auditor's console."""

    output: str
    files: list[str]
    categories: list[str]


class RefactorObservation(_Observation):
    """The code as it stands, and its measures."""

    code: str
    code_length: float
    complexity_score: float
    runtime_s: float
    error_flag: bool
    normalized_reward: float
    reward_parts: dict[str, float]
    smells: list[int]
    removable: list[int]
    steps_left: int
    unchecked: bool


class CustomObservation(_Observation):
    """What a user's own environment shows."""

    custom: Any


Observation = ReviewObservation | AuditObservation | RefactorObservation | CustomObservation


class Reward(BaseModel):
    """One step's reward. Only refactor tasks give it `normalized` and `components`."""

    raw: float
    normalized: float | None = None
    components: dict[str, float] = {}


class State(BaseModel):
    """An episode as it stands. A reset with the fields before `step_count` replays it."""

    task_id: str
    seed: int
    split: Literal["train", "test"]
    render: bool
    actions: list[dict[str, Any]]
    episode_id: str
    revision: int
    source_code: str
    calls: list[str]
    pack_digest: str
    step_count: int
    total_reward: float
    done: bool
    observation: Observation
