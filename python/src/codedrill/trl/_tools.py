"""Each environment's actions as tools, named as over MCP. The model reads these docstrings."""

from __future__ import annotations

from typing import Any, Literal

from ..v1.audit_pb2 import AuditAction
from ..v1.environment_pb2 import Action
from ..v1.refactor_pb2 import RefactorAction
from ..v1.review_pb2 import ReviewAction
from ._player import Player


class Review(Player):
    _kind = "review"

    def detect(self, detected_issues: list[str]) -> str:
        """Name the snippet's issue.

        Args:
            detected_issues: Labels from the task's list.
        """
        labels = [detected_issues] if isinstance(detected_issues, str) else detected_issues
        return self._answer("DETECT", detected_issues=labels)

    def risk(self, risk_level: Literal["low", "medium", "high"]) -> str:
        """Rate the risk of the buggy code.

        Args:
            risk_level: The first level that applies.
        """
        return self._answer("RISK", risk_level=_enum("RISK_LEVEL", risk_level))

    def fix(self, fixed_code: str) -> str:
        """Send the corrected program.

        Args:
            fixed_code: The whole program, helpers and imports included.
        """
        return self._answer("FIX", fixed_code=fixed_code)

    def _answer(self, phase: str, **fields: Any) -> str:
        return self._act(lambda: ReviewAction(action_type=f"REVIEW_PHASE_{phase}", **fields))


class Audit(Player):
    _kind = "audit"

    def list_files(self, path: str = "") -> str:
        """List the repository's files.

        Args:
            path: A folder. Leave it out to list every file.
        """
        return self._command("LIST_FILES", path=path)

    def read_file(self, path: str) -> str:
        """Show a file with line numbers.

        Args:
            path: The file.
        """
        return self._command("READ_FILE", path=path)

    def search(self, query: str) -> str:
        """Show the lines that contain some text.

        Args:
            query: Plain text, not a pattern.
        """
        return self._command("SEARCH", query=query)

    def flag_vulnerability(self, path: str, line: int, category: str = "") -> str:
        """Add a finding to the report.

        Args:
            path: The file.
            line: The line, counted from 1.
            category: One of the task's categories.
        """
        return self._command("FLAG_VULNERABILITY", path=path, line=line, category=category)

    def submit_report(self) -> str:
        """End the audit."""
        return self._command("SUBMIT_REPORT")

    def _command(self, name: str, line: int = 0, **fields: Any) -> str:
        command = f"AUDIT_COMMAND_{name}"
        return self._act(lambda: AuditAction(command=command, line=int(line), **fields))


class Refactor(Player):
    _kind = "refactor"

    def transform(
        self,
        transform: Literal[
            "rename_variable",
            "remove_dead_code",
            "simplify_loop",
            "optimize_condition",
            "inline_function",
        ],
    ) -> str:
        """Apply a built-in transform.

        Args:
            transform: Its name.
        """
        return self._act(lambda: RefactorAction(transform=_enum("TRANSFORM", transform)))

    def rewrite(self, code: str) -> str:
        """Replace the program.

        Args:
            code: The whole program.
        """
        return self._act(lambda: RefactorAction(code=code))

    def submit(self) -> str:
        """End the episode with the code as it stands."""
        return self._act(lambda: RefactorAction(submit=True))


class Custom(Player):
    _kind = "custom"

    def answer(self, text: str) -> str:
        """Take the next step.

        Args:
            text: The answer or command, as the task asks for it.
        """
        return self._act(lambda: Action(text="" if text is None else text))


TOOLS: dict[str, type[Player]] = {"review": Review, "audit": Audit, "refactor": Refactor}


def _enum(prefix: str, name: object) -> str:
    return f"{prefix}_{str(name).strip().upper().removeprefix(prefix + '_')}"
