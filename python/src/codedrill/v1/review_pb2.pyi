from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReviewPhase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REVIEW_PHASE_UNSPECIFIED: _ClassVar[ReviewPhase]
    REVIEW_PHASE_DETECT: _ClassVar[ReviewPhase]
    REVIEW_PHASE_RISK: _ClassVar[ReviewPhase]
    REVIEW_PHASE_FIX: _ClassVar[ReviewPhase]

class RiskLevel(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RISK_LEVEL_UNSPECIFIED: _ClassVar[RiskLevel]
    RISK_LEVEL_LOW: _ClassVar[RiskLevel]
    RISK_LEVEL_MEDIUM: _ClassVar[RiskLevel]
    RISK_LEVEL_HIGH: _ClassVar[RiskLevel]
REVIEW_PHASE_UNSPECIFIED: ReviewPhase
REVIEW_PHASE_DETECT: ReviewPhase
REVIEW_PHASE_RISK: ReviewPhase
REVIEW_PHASE_FIX: ReviewPhase
RISK_LEVEL_UNSPECIFIED: RiskLevel
RISK_LEVEL_LOW: RiskLevel
RISK_LEVEL_MEDIUM: RiskLevel
RISK_LEVEL_HIGH: RiskLevel

class ReviewAction(_message.Message):
    __slots__ = ("action_type", "detected_issues", "risk_level", "fixed_code")
    ACTION_TYPE_FIELD_NUMBER: _ClassVar[int]
    DETECTED_ISSUES_FIELD_NUMBER: _ClassVar[int]
    RISK_LEVEL_FIELD_NUMBER: _ClassVar[int]
    FIXED_CODE_FIELD_NUMBER: _ClassVar[int]
    action_type: ReviewPhase
    detected_issues: _containers.RepeatedScalarFieldContainer[str]
    risk_level: RiskLevel
    fixed_code: str
    def __init__(self, action_type: _Optional[_Union[ReviewPhase, str]] = ..., detected_issues: _Optional[_Iterable[str]] = ..., risk_level: _Optional[_Union[RiskLevel, str]] = ..., fixed_code: _Optional[str] = ...) -> None: ...

class Example(_message.Message):
    __slots__ = ("call", "expected")
    CALL_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    call: str
    expected: str
    def __init__(self, call: _Optional[str] = ..., expected: _Optional[str] = ...) -> None: ...

class ReviewObservation(_message.Message):
    __slots__ = ("description", "code", "examples", "phase", "issue_labels")
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    ISSUE_LABELS_FIELD_NUMBER: _ClassVar[int]
    description: str
    code: str
    examples: _containers.RepeatedCompositeFieldContainer[Example]
    phase: ReviewPhase
    issue_labels: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, description: _Optional[str] = ..., code: _Optional[str] = ..., examples: _Optional[_Iterable[_Union[Example, _Mapping]]] = ..., phase: _Optional[_Union[ReviewPhase, str]] = ..., issue_labels: _Optional[_Iterable[str]] = ...) -> None: ...
