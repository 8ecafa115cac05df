from typing import Any

from grpc import StatusCode

_STATUS_OF_NUMBER = {status.value[0]: status for status in StatusCode}


class CodedrillError(Exception):
    """A call failed, and changed nothing. `code` is a gRPC status."""

    def __init__(self, code: StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"

    @property
    def retryable(self) -> bool:
        """Whether the same call may succeed later."""
        return self.code in (StatusCode.UNAVAILABLE, StatusCode.RESOURCE_EXHAUSTED)


class BatchError(CodedrillError):
    """Some calls of a batch failed. `results` has, for each in order, its result or its error."""

    def __init__(self, results: list[Any]) -> None:
        failed = [i for i, result in enumerate(results) if isinstance(result, CodedrillError)]
        first = results[failed[0]]
        where = f"{len(failed)} of {len(results)} calls failed, first at index {failed[0]}"
        super().__init__(first.code, f"{where}: {first.message}")
        self.results = results

    def __reduce__(self) -> tuple[Any, ...]:
        # Episodes cannot cross to another process, so a worker's error arrives without results.
        return CodedrillError, (self.code, self.message)


def from_wire(code: int, message: str) -> CodedrillError:
    return CodedrillError(_STATUS_OF_NUMBER.get(code, StatusCode.UNKNOWN), message)


def invalid(message: str) -> CodedrillError:
    return CodedrillError(StatusCode.INVALID_ARGUMENT, message)
