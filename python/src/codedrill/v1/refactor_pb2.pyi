from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Transform(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TRANSFORM_UNSPECIFIED: _ClassVar[Transform]
    TRANSFORM_RENAME_VARIABLE: _ClassVar[Transform]
    TRANSFORM_REMOVE_DEAD_CODE: _ClassVar[Transform]
    TRANSFORM_SIMPLIFY_LOOP: _ClassVar[Transform]
    TRANSFORM_OPTIMIZE_CONDITION: _ClassVar[Transform]
    TRANSFORM_INLINE_FUNCTION: _ClassVar[Transform]
TRANSFORM_UNSPECIFIED: Transform
TRANSFORM_RENAME_VARIABLE: Transform
TRANSFORM_REMOVE_DEAD_CODE: Transform
TRANSFORM_SIMPLIFY_LOOP: Transform
TRANSFORM_OPTIMIZE_CONDITION: Transform
TRANSFORM_INLINE_FUNCTION: Transform

class RefactorAction(_message.Message):
    __slots__ = ("transform", "code", "submit")
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    SUBMIT_FIELD_NUMBER: _ClassVar[int]
    transform: Transform
    code: str
    submit: bool
    def __init__(self, transform: _Optional[_Union[Transform, str]] = ..., code: _Optional[str] = ..., submit: bool = ...) -> None: ...

class RefactorObservation(_message.Message):
    __slots__ = ("code", "code_length", "complexity_score", "runtime_s", "error_flag", "normalized_reward", "reward_parts", "smells", "removable", "steps_left", "unchecked")
    CODE_FIELD_NUMBER: _ClassVar[int]
    CODE_LENGTH_FIELD_NUMBER: _ClassVar[int]
    COMPLEXITY_SCORE_FIELD_NUMBER: _ClassVar[int]
    RUNTIME_S_FIELD_NUMBER: _ClassVar[int]
    ERROR_FLAG_FIELD_NUMBER: _ClassVar[int]
    NORMALIZED_REWARD_FIELD_NUMBER: _ClassVar[int]
    REWARD_PARTS_FIELD_NUMBER: _ClassVar[int]
    SMELLS_FIELD_NUMBER: _ClassVar[int]
    REMOVABLE_FIELD_NUMBER: _ClassVar[int]
    STEPS_LEFT_FIELD_NUMBER: _ClassVar[int]
    UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    code: str
    code_length: float
    complexity_score: float
    runtime_s: float
    error_flag: bool
    normalized_reward: float
    reward_parts: RefactorRewardParts
    smells: _containers.RepeatedScalarFieldContainer[int]
    removable: _containers.RepeatedScalarFieldContainer[int]
    steps_left: int
    unchecked: bool
    def __init__(self, code: _Optional[str] = ..., code_length: _Optional[float] = ..., complexity_score: _Optional[float] = ..., runtime_s: _Optional[float] = ..., error_flag: bool = ..., normalized_reward: _Optional[float] = ..., reward_parts: _Optional[_Union[RefactorRewardParts, _Mapping]] = ..., smells: _Optional[_Iterable[int]] = ..., removable: _Optional[_Iterable[int]] = ..., steps_left: _Optional[int] = ..., unchecked: bool = ...) -> None: ...

class RefactorRewardParts(_message.Message):
    __slots__ = ("progress", "complexity", "work", "step", "penalty")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    COMPLEXITY_FIELD_NUMBER: _ClassVar[int]
    WORK_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    PENALTY_FIELD_NUMBER: _ClassVar[int]
    progress: float
    complexity: float
    work: float
    step: float
    penalty: float
    def __init__(self, progress: _Optional[float] = ..., complexity: _Optional[float] = ..., work: _Optional[float] = ..., step: _Optional[float] = ..., penalty: _Optional[float] = ...) -> None: ...
